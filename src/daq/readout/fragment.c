#include "fragment.h"

#include "basics.h"

/* Both are odd, so a word differs from every other word of its fragment, and from the same word of other fragments. */
#define FRAGMENT_STEP UINT32_C(0x9e3779b1)
#define WORD_STEP UINT32_C(0x85ebca6b)

void fragment_write(Fragment fragment, uint32_t offset, uint32_t size, uint32_t *words)
{
    const uint32_t header[] = {(uint32_t)fragment.id, (uint32_t)(fragment.id >> 32), fragment.link, fragment.size};
    const uint32_t first = offset / WORD, count = size / WORD;
    uint32_t word = (uint32_t)(fragment.id * LINKS + fragment.link) * FRAGMENT_STEP + first * WORD_STEP;
    for (uint32_t i = 0; i < count; i++, word += WORD_STEP)
        words[i] = word;
    for (uint32_t i = 0; i < count && first + i < COUNT(header); i++)
        words[i] = header[first + i];
}
