/* A histogram of nanoseconds, with 32 buckets to each power of two. All zero is an empty one. */
#pragma once

#include "tally.h"

#include <scits/receiver.h>

#define LATENCY_PRECISION_BITS 5
#define LATENCY_BUCKETS ((64 - LATENCY_PRECISION_BITS + 1) << LATENCY_PRECISION_BITS)

typedef struct {
    Tally sum, max, inverted_min;
    Tally buckets[LATENCY_BUCKETS];
} RxHistogram;

void rx_histogram_record(RxHistogram *histogram, uint64_t nanoseconds);

/* `part` may be in use by its worker. */
void rx_histogram_add(RxHistogram *total, const RxHistogram *part);

ScitsRxLatency rx_histogram_summary(const RxHistogram *histogram);

/* The highest value that falls into the bucket. */
uint64_t rx_bucket_limit(unsigned bucket);
