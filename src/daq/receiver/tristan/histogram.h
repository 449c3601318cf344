/* The energy histograms: channels x classes x bins of 32 bits. */
#pragma once

#include <stdatomic.h>
#include <stdio.h>

#include "figures.h"
#include "format.h"

/* The most bins that one call reads. */
#define BLOCK_BINS 4096

typedef struct {
    Format format;
    bool shared; /* between workers, which then increment atomically */
    uint32_t *bins;

    /* How often each bin has wrapped, so that counts are exact beyond 32 bits. It takes memory only where one has. */
    _Atomic uint32_t *carries;
    atomic_size_t carry_count;
} Histogram;

typedef struct {
    const uint8_t *first;
    size_t count;
} Events;

/* In bins, and in bytes. */
size_t histogram_size(const Format *format);
size_t histogram_bytes(const Format *format);

/* `bins` are histogram_bytes() of zeros, and stay the caller's. */
void histogram_init(Histogram *histogram, const Format *format, uint32_t *bins, bool shared);
void histogram_free(Histogram *histogram);

/* Events that fit no bin are added to `figures`. The more events one call gets, the better it can prefetch. */
void histogram_fill(Histogram *histogram, const Events *lists, size_t list_count, Figures *figures);

/* Only while no worker fills it. */
void histogram_add(Histogram *histogram, size_t index, uint64_t count);

/* Any thread may call it during fills. Returns false, and leaves `counts` unset, if it finds the bins empty. */
bool histogram_read(const Histogram *histogram, size_t first, size_t size, uint64_t *counts);
