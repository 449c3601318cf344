/* One node's part of an event. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "random.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "messages and event files are little-endian");

typedef struct {
    uint64_t event;
    uint32_t length; /* of the payload in bytes, without the padding to a whole word */
    uint16_t source;
    uint16_t flags; /* 0 */
} FragmentHeader;

typedef struct {
    const FragmentHeader *header;
    const uint64_t *payload;
} Fragment;

static inline size_t payload_words(uint32_t length)
{
    return ((size_t)length + 7) / 8;
}

static inline size_t fragment_size(uint32_t length)
{
    return sizeof(FragmentHeader) + 8 * payload_words(length);
}

/* A payload is a function of its header, so a builder can check every byte of it. */
static inline uint64_t payload_seed(const FragmentHeader *header)
{
    uint64_t state = header->event;
    return random_next(&state) ^ ((uint64_t)header->source << 32 | header->length);
}

static inline void payload_fill(const FragmentHeader *header, uint64_t *payload)
{
    uint64_t state = payload_seed(header);
    for (size_t i = 0, words = payload_words(header->length); i < words; i++)
        payload[i] = random_next(&state);
}

static inline bool payload_is_right(Fragment fragment)
{
    uint64_t state = payload_seed(fragment.header), wrong_bits = 0;
    for (size_t i = 0, words = payload_words(fragment.header->length); i < words; i++)
        wrong_bits |= fragment.payload[i] ^ random_next(&state);
    return wrong_bits == 0;
}
