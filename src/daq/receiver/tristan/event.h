/* Reads the fields of an energy event. A waveform begins with the same id and channel. */
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint16_t id, channel;
    uint32_t energy;
} EventHead;

/* Reads the first eight bytes. */
static inline EventHead event_head(const uint8_t *event, bool big_endian)
{
    uint64_t bits;
    memcpy(&bits, event, sizeof bits);
    if (big_endian) {
        bits = be64toh(bits);
        return (EventHead){(uint16_t)(bits >> 48), (uint16_t)(bits >> 32), (uint32_t)(bits >> 8) & 0xffffff};
    }
    bits = le64toh(bits);
    return (EventHead){(uint16_t)bits, (uint16_t)(bits >> 16), (uint32_t)(bits >> 32) & 0xffffff};
}

static inline unsigned event_class(const uint8_t *event, unsigned mask)
{
    return event[8] & mask;
}

static inline uint64_t event_timestamp(const uint8_t *event, bool big_endian)
{
    uint64_t bits;
    memcpy(&bits, event + 8, sizeof bits);
    return big_endian ? be64toh(bits) & 0xffffffffffff : le64toh(bits) >> 16;
}
