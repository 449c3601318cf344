/* The energy histograms: channels x classes x bins of 32 bits. */
#pragma once

#include <stdatomic.h>
#include <stdio.h>

#include "figures.h"
#include "format.h"

/* Each stands for 2^32 events, so this many last 150 days at the full detector's rate. */
#define MAX_CARRIES (1 << 20)

typedef struct {
    Format format;
    bool shared; /* between workers, which then increment atomically */
    uint32_t *bins;

    /* The index of a bin, for each time that it wrapped. So the file's counts are exact beyond 32 bits. */
    size_t *carries;
    atomic_size_t carry_count;
} Histogram;

typedef struct {
    const uint8_t *first;
    size_t count;
} Events;

size_t histogram_bytes(const Format *format);

/* `bins` are histogram_bytes() of zeros, and stay the caller's. */
void histogram_init(Histogram *histogram, const Format *format, uint32_t *bins, bool shared);
void histogram_free(Histogram *histogram);

/* Events that fit no bin are added to `figures`. The more events one call gets, the better it can prefetch. */
void histogram_fill(Histogram *histogram, const Events *lists, size_t list_count, Figures *figures);

/* Call it after the last fill. Returns false with errno set. */
bool histogram_write(Histogram *histogram, FILE *csv);
