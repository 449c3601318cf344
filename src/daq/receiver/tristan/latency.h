/* The library's latencies are since the start. A shift crew needs those of the last second. */
#pragma once

#include <stdio.h>

#include <scits/receiver.h>

#define LATENCY_KINDS 2
#define MAX_LATENCY_BUCKETS 2048 /* 32 for each power of two */

typedef struct {
    struct {
        uint64_t nanoseconds, count;
    } rising[MAX_LATENCY_BUCKETS];
    size_t count;
} LatencyBuckets;

typedef struct {
    double p50, p99, max;
} Percentiles;

void latency_read(const ScitsRx *receiver, unsigned worker, ScitsRxLatencyKind kind, LatencyBuckets *buckets);

/* Of what was measured between two readings. All zero if nothing was. */
Percentiles latency_between(const LatencyBuckets *earlier, const LatencyBuckets *later);

/* Writes latency-stats.csv. */
void latency_dump(const ScitsRx *receiver, unsigned workers, FILE *csv);
