/* Compares the vector, scalar and reference checksums. Without cmocka, so that it can be built for other CPUs too. */
#include "../checksum.h"
#include "frames.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MIB (1 << 20)

/* The data ends where its allocation does, so that a sanitizer sees any read past it. A `fill` of -1 is random. */
static bool agree(size_t size, int fill, uint64_t *random)
{
    size_t misalignment = 1 + next_random(random) % 64;
    uint8_t *memory = malloc(misalignment + size), *data = memory + misalignment;
    if (fill < 0)
        fill_payload(data, size, (uint32_t)next_random(random));
    else
        memset(data, fill, size);
    uint16_t start = fill < 0 ? (uint16_t)next_random(random) : (uint16_t)(fill * 0x101);
    uint16_t expected = htons(reference_sum(data, size, ntohs(start)));
    bool good = true;
    for (const RxChecksum *checksum = rx_checksums(); checksum->name; checksum++) {
        uint16_t found = checksum->add(data, size, start);
        if (found != expected)
            printf("%zu bytes of %d: expected %04x, %s %04x\n", size, fill, expected, checksum->name, found);
        good &= found == expected;
    }
    free(memory);
    return good;
}

/* The argument, if any, names the vector code that must be in use. */
int main(int argc, char **argv)
{
    uint64_t random = 1;
    bool good = argc < 2 || strcmp(argv[1], rx_checksums()->name) == 0;
    for (size_t size = 0; size <= 4200; size++)
        good &= agree(size, -1, &random) && agree(size, 0xff, &random) && agree(size, 0, &random);
    for (int i = 0; i < 100; i++)
        good &= agree(next_random(&random) % 65536, -1, &random);
    for (int i = 0; i < 4; i++)
        good &= agree(MIB, 0xff, &random) && agree(MIB - 1, -1, &random);
    printf("%s: %s\n", rx_checksums()->name, good ? "agrees" : "WRONG");
    return !good;
}
