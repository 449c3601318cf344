/* Builds Ethernet frames for the veth pair of tests/lib/veth.sh, sharing no code with the library. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DETECTOR_ADDRESS 0xc0000202
#define DESTINATION_PORT 7000

typedef struct {
    uint16_t source_port;
    size_t payload; /* bytes, as fill_payload writes them */
    uint32_t sequence;
    unsigned vlan_tags, option_words;
} FrameShape;

typedef struct {
    uint8_t bytes[4200];
    size_t size, ip, udp; /* the last two are offsets */
} Frame;

Frame build_frame(FrameShape shape);

/* Sets 16 bits of the IP header and mends its checksum. */
void set_ip_field(Frame *frame, size_t offset, unsigned value);

void put_big_endian(uint8_t *place, unsigned value);

/* The sequence number, then bytes that depend on it. */
void fill_payload(uint8_t *payload, size_t size, uint32_t sequence);

/* RFC 1071, a byte at a time and in network order. */
uint16_t reference_sum(const uint8_t *data, size_t size, uint32_t sum);

uint64_t next_random(uint64_t *state);
