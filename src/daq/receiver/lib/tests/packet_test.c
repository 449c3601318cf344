#include "../packet.h"
#include "frames.h"
#include "unit.h"

#include <stdlib.h>

static const ScitsRxOptions LIMITS = {.max_payload = 3798};

/* From an allocation of the exact size, so that a sanitizer sees any read past it. */
static RxVerdict judge(const Frame *frame)
{
    uint8_t *exact = malloc(frame->size + 1);
    memcpy(exact + 1, frame->bytes, frame->size);
    RxVerdict verdict = rx_packet_parse(exact + 1, frame->size, &LIMITS, &(ScitsRxPayload){0});
    free(exact);
    return verdict;
}

static Frame usual(void)
{
    return build_frame((FrameShape){.source_port = 5000, .payload = 301, .vlan_tags = 1, .option_words = 2});
}

static void the_payload_of_any_good_frame_is_found(void **state)
{
    uint64_t random = 1;
    for (uint32_t i = 0; i < 2000; i++) {
        FrameShape shape = {(uint16_t)next_random(&random), next_random(&random) % 3799, i, i % 3, i % 11};
        Frame frame = build_frame(shape);
        size_t padding = next_random(&random) % 20;
        memset(frame.bytes + frame.size, 0xaa, padding);
        ScitsRxPayload payload;
        assert_int_equal(rx_packet_parse(frame.bytes, frame.size + padding, &LIMITS, &payload), PACKET_VALID);
        assert_ptr_equal(payload.data, frame.bytes + frame.udp + 8);
        assert_int_equal(payload.size, shape.payload);
        assert_int_equal(payload.source_address, DETECTOR_ADDRESS);
        assert_int_equal(payload.source_port, shape.source_port);
        assert_int_equal(payload.destination_port, DESTINATION_PORT);
    }
}

static void every_truncation_is_too_short(void **state)
{
    Frame frame = usual();
    while (frame.size-- > 0)
        assert_int_equal(judge(&frame), PACKET_TOO_SHORT);
}

static void every_flipped_bit_is_caught(void **state)
{
    Frame frame = usual();
    for (size_t bit = 8 * frame.ip; bit < 8 * frame.size; bit++) {
        size_t at = bit / 8;
        frame.bytes[at] ^= 1 << bit % 8;
        if (at == frame.udp + 4 || at == frame.udp + 5)
            assert_int_not_equal(judge(&frame), PACKET_VALID);
        else
            assert_int_equal(judge(&frame), at < frame.udp ? PACKET_BAD_IP_HEADER : PACKET_BAD_CHECKSUM);
        frame.bytes[at] ^= 1 << bit % 8;
    }
}

static void a_checksum_of_zero_is_not_checked(void **state)
{
    Frame frame = usual();
    put_big_endian(frame.bytes + frame.udp + 6, 0);
    assert_int_equal(judge(&frame), PACKET_VALID);
    put_big_endian(frame.bytes + frame.udp + 4, 7);
    assert_int_equal(judge(&frame), PACKET_TOO_SHORT);
}

static void headers_with_a_good_checksum_are_still_judged(void **state)
{
    const struct {
        size_t offset;
        unsigned value;
        RxVerdict verdict;
    } cases[] = {
        {0, 0x6700, PACKET_BAD_IP_HEADER}, {0, 0x4400, PACKET_BAD_IP_HEADER}, {2, 27, PACKET_BAD_IP_HEADER},
        {2, 35, PACKET_TOO_SHORT},         {2, 100, PACKET_TOO_SHORT},        {2, 65535, PACKET_TOO_SHORT},
        {6, 0x2000, PACKET_FRAGMENTED},    {6, 1, PACKET_FRAGMENTED},         {6, 0x4000, PACKET_VALID},
        {8, 0x4006, PACKET_BAD_IP_HEADER},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Frame frame = usual();
        set_ip_field(&frame, cases[i].offset, cases[i].value);
        assert_int_equal(judge(&frame), cases[i].verdict);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_payload_of_any_good_frame_is_found),
        cmocka_unit_test(every_truncation_is_too_short),
        cmocka_unit_test(every_flipped_bit_is_caught),
        cmocka_unit_test(a_checksum_of_zero_is_not_checked),
        cmocka_unit_test(headers_with_a_good_checksum_are_still_judged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
