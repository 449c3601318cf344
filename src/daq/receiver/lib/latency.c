#include "latency.h"

#define STEPS (1U << LATENCY_PRECISION_BITS)

static unsigned bucket_of(uint64_t value)
{
    unsigned shift = 63 - LATENCY_PRECISION_BITS - (unsigned)__builtin_clzll(value | STEPS);
    return shift * STEPS + (unsigned)(value >> shift);
}

uint64_t rx_bucket_limit(unsigned bucket)
{
    unsigned shift = bucket < STEPS ? 0 : bucket / STEPS - 1;
    return ((uint64_t)(bucket - shift * STEPS + 1) << shift) - 1;
}

static void raise_to(Tally *tally, uint64_t value)
{
    if (value > tally_read(tally))
        tally_set(tally, value);
}

void rx_histogram_record(RxHistogram *histogram, uint64_t nanoseconds)
{
    raise_to(&histogram->max, nanoseconds);
    raise_to(&histogram->inverted_min, ~nanoseconds);
    tally_add(&histogram->sum, nanoseconds);
    /* A reader that sees the count must see the minimum and maximum that go with it. */
    atomic_thread_fence(memory_order_release);
    tally_add(&histogram->buckets[bucket_of(nanoseconds)], 1);
}

void rx_histogram_add(RxHistogram *total, const RxHistogram *part)
{
    for (unsigned bucket = 0; bucket < LATENCY_BUCKETS; bucket++)
        tally_add(&total->buckets[bucket], tally_read(&part->buckets[bucket]));
    atomic_thread_fence(memory_order_acquire);
    tally_add(&total->sum, tally_read(&part->sum));
    raise_to(&total->max, tally_read(&part->max));
    raise_to(&total->inverted_min, tally_read(&part->inverted_min));
}

static uint64_t percentile(const RxHistogram *histogram, uint64_t count, unsigned per_mille)
{
    uint64_t rank = (count * per_mille + 999) / 1000, seen = 0;
    unsigned bucket = 0;
    while ((seen += tally_read(&histogram->buckets[bucket])) < rank)
        bucket++;
    uint64_t limit = rx_bucket_limit(bucket), max = tally_read(&histogram->max);
    return limit < max ? limit : max;
}

ScitsRxLatency rx_histogram_summary(const RxHistogram *histogram)
{
    uint64_t count = 0;
    for (unsigned bucket = 0; bucket < LATENCY_BUCKETS; bucket++)
        count += tally_read(&histogram->buckets[bucket]);
    if (count == 0)
        return (ScitsRxLatency){0};
    return (ScitsRxLatency){.count = count,
                            .min = ~tally_read(&histogram->inverted_min),
                            .mean = tally_read(&histogram->sum) / count,
                            .max = tally_read(&histogram->max),
                            .p50 = percentile(histogram, count, 500),
                            .p90 = percentile(histogram, count, 900),
                            .p99 = percentile(histogram, count, 990),
                            .p999 = percentile(histogram, count, 999)};
}
