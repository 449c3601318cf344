/* The Internet checksum's one's complement sum (RFC 1071), which comes out the same in either byte order. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Adds up to 1 MiB to `sum`. Data that holds its own correct checksum gives 0xffff. */
uint16_t rx_checksum(const uint8_t *data, size_t size, uint32_t sum);
uint16_t rx_checksum_scalar(const uint8_t *data, size_t size, uint32_t sum);

typedef struct {
    const char *name;
    uint16_t (*add)(const uint8_t *data, size_t size, uint32_t sum);
} RxChecksum;

/* Those that this CPU can run, from the one that rx_checksum uses to the scalar one. An entry without a name ends them. */
const RxChecksum *rx_checksums(void);
