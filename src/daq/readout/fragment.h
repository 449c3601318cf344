/* What the generator puts on the input links. Any stretch of it can be made alone, to fill a page or to check a frame. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { LINKS = 3, ALL_LINKS = (1 << LINKS) - 1, WORD = 4, MIN_FRAGMENT = 16, MAX_FRAGMENT = 16384 };

typedef struct {
    uint64_t id;
    uint32_t link, size;
} Fragment;

static inline bool is_fragment_size(uint32_t size)
{
    return size >= MIN_FRAGMENT && size <= MAX_FRAGMENT && size % WORD == 0;
}

/* `offset` and `size` are in bytes, and are whole words. */
void fragment_write(Fragment fragment, uint32_t offset, uint32_t size, uint32_t *words);
