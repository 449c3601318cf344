/* For libFuzzer: the parser must stay inside any frame, and accept only what the reference checksum does. */
#include "../packet.h"
#include "frames.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check(const uint8_t *frame, size_t size)
{
    static const ScitsRxOptions limits = {.min_payload = 2, .max_payload = 400};
    ScitsRxPayload payload;
    if (rx_packet_parse(frame, size, &limits, &payload) != PACKET_VALID)
        return;
    if (payload.data < frame + 42 || payload.data + payload.size > frame + size || payload.size < limits.min_payload ||
        payload.size > limits.max_payload)
        abort();
    const uint8_t *udp = payload.data - 8, *ip = frame + 14;
    while (ip[-2] != 0x08)
        ip += 4;
    bool unchecked = udp[6] == 0 && udp[7] == 0;
    if (reference_sum(ip, (size_t)(udp - ip), 0) != 0xffff ||
        (!unchecked && reference_sum(udp, payload.size + 8, reference_sum(ip + 12, 8, 17 + payload.size + 8)) != 0xffff))
        abort();
}

/* Random bytes hardly ever pass a checksum, so they also choose a good frame, a change to it and its length. */
static void check_near_miss(const uint8_t *choice)
{
    Frame frame = build_frame((FrameShape){5000, choice[0] * 2U + choice[1] % 2, choice[1], choice[2] % 4, choice[3] % 11});
    size_t offset = choice[4] % 40 * 2U, size = frame.size + 8 - choice[7] % frame.size;
    set_ip_field(&frame, offset, (unsigned)choice[5] << 8 | choice[6]);
    uint8_t *exact = malloc(size);
    check(memcpy(exact, frame.bytes, size), size);
    free(exact);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check(data, size);
    if (size >= 8)
        check_near_miss(data);
    return 0;
}
