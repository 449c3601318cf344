/* Finds and checks the UDP payload of an Ethernet frame. */
#pragma once

#include <scits/receiver.h>

typedef enum {
    PACKET_VALID,
    PACKET_TOO_SHORT,
    PACKET_OVERSIZED,
    PACKET_FRAGMENTED,
    PACKET_BAD_IP_HEADER,
    PACKET_BAD_CHECKSUM,
    PACKET_FOREIGN, /* only sockets see these */
    PACKET_VERDICTS
} RxVerdict;

/* Takes any bytes. The payload means something only if the packet is valid. */
RxVerdict rx_packet_parse(const uint8_t *frame, size_t size, const ScitsRxOptions *limits, ScitsRxPayload *payload);

static inline RxVerdict rx_judge_size(size_t size, const ScitsRxOptions *limits)
{
    if (size < limits->min_payload)
        return PACKET_TOO_SHORT;
    return size > limits->max_payload ? PACKET_OVERSIZED : PACKET_VALID;
}
