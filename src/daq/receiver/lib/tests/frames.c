#include "frames.h"

#include <string.h>

uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 32;
}

uint16_t reference_sum(const uint8_t *data, size_t size, uint32_t sum)
{
    for (size_t i = 0; i < size; i++) {
        sum += i % 2 ? data[i] : (uint32_t)data[i] << 8;
        sum = (sum >> 16) + (sum & 0xffff);
    }
    return (uint16_t)((sum >> 16) + sum);
}

void fill_payload(uint8_t *payload, size_t size, uint32_t sequence)
{
    uint64_t state = sequence;
    for (size_t i = 0; i < size; i++)
        payload[i] = (uint8_t)next_random(&state);
    memcpy(payload, &sequence, size < sizeof sequence ? size : sizeof sequence);
}

void put_big_endian(uint8_t *place, unsigned value)
{
    place[0] = (uint8_t)(value >> 8);
    place[1] = (uint8_t)value;
}

void set_ip_field(Frame *frame, size_t offset, unsigned value)
{
    uint8_t *ip = frame->bytes + frame->ip;
    put_big_endian(ip + offset, value);
    put_big_endian(ip + 10, 0);
    put_big_endian(ip + 10, ~reference_sum(ip, frame->udp - frame->ip, 0));
}

Frame build_frame(FrameShape shape)
{
    static const uint8_t addresses[] = {192, 0, 2, 2, 192, 0, 2, 1};
    Frame frame = {.bytes = {2, 0, 0, 0, 0, 1, 2, 0, 0, 0, 0, 2}, .ip = 14 + 4 * shape.vlan_tags};
    unsigned length = 8 + (unsigned)shape.payload;
    frame.udp = frame.ip + 20 + 4 * shape.option_words;
    frame.size = frame.udp + length;
    uint8_t *ip = frame.bytes + frame.ip, *udp = frame.bytes + frame.udp;

    for (unsigned tag = 0; tag < shape.vlan_tags; tag++) {
        put_big_endian(frame.bytes + 12 + 4 * tag, tag + 1 < shape.vlan_tags ? 0x88a8 : 0x8100);
        put_big_endian(frame.bytes + 14 + 4 * tag, 42);
    }
    put_big_endian(ip - 2, 0x0800);

    ip[0] = (uint8_t)(0x45 + shape.option_words);
    ip[8] = 64;
    ip[9] = 17;
    memcpy(ip + 12, addresses, sizeof addresses);
    memset(ip + 20, 1, 4 * shape.option_words); /* "no operation" */
    set_ip_field(&frame, 2, (unsigned)(frame.size - frame.ip));

    put_big_endian(udp, shape.source_port);
    put_big_endian(udp + 2, DESTINATION_PORT);
    put_big_endian(udp + 4, length);
    fill_payload(udp + 8, shape.payload, shape.sequence);
    uint16_t checksum = ~reference_sum(udp, length, reference_sum(addresses, sizeof addresses, 17 + length));
    put_big_endian(udp + 6, checksum ? checksum : 0xffff);
    return frame;
}
