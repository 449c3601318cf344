#include "latency.h"

#include <inttypes.h>

static void add_bucket(void *context, uint64_t nanoseconds, uint64_t count)
{
    LatencyBuckets *buckets = context;
    if (buckets->count < MAX_LATENCY_BUCKETS) {
        buckets->rising[buckets->count].nanoseconds = nanoseconds;
        buckets->rising[buckets->count++].count = count;
    }
}

void latency_read(const ScitsRx *receiver, unsigned worker, ScitsRxLatencyKind kind, LatencyBuckets *buckets)
{
    buckets->count = 0;
    scits_rx_latency_buckets(receiver, worker, kind, add_bucket, buckets);
}

static uint64_t total_of(const LatencyBuckets *buckets)
{
    uint64_t total = 0;
    for (size_t i = 0; i < buckets->count; i++)
        total += buckets->rising[i].count;
    return total;
}

/* Buckets only grow, so each of the earlier ones is among the later. */
static double percentile(const LatencyBuckets *earlier, const LatencyBuckets *later, uint64_t percent)
{
    const uint64_t total = total_of(later) - total_of(earlier);
    uint64_t below = 0;
    for (size_t old = 0, i = 0; total > 0 && i < later->count; i++) {
        below += later->rising[i].count;
        if (old < earlier->count && earlier->rising[old].nanoseconds == later->rising[i].nanoseconds)
            below -= earlier->rising[old++].count;
        if (below * 100 >= total * percent)
            return (double)later->rising[i].nanoseconds;
    }
    return 0;
}

Percentiles latency_between(const LatencyBuckets *earlier, const LatencyBuckets *later)
{
    return (Percentiles){percentile(earlier, later, 50), percentile(earlier, later, 99), percentile(earlier, later, 100)};
}

void latency_dump(const ScitsRx *receiver, unsigned workers, FILE *csv)
{
    static const char *const types[LATENCY_KINDS] = {[SCITS_RX_DISPATCH] = "Queuing", [SCITS_RX_PROCESSING] = "Processing"};
    fputs("Worker,Type,Value,Count\n", csv);
    for (unsigned worker = 0; worker < workers; worker++) {
        for (ScitsRxLatencyKind kind = 0; kind < LATENCY_KINDS; kind++) {
            LatencyBuckets buckets;
            latency_read(receiver, worker, kind, &buckets);
            for (size_t i = 0; i < buckets.count; i++)
                fprintf(csv, "%u,%s,%" PRIu64 ",%" PRIu64 "\n", worker, types[kind], buckets.rising[i].nanoseconds,
                        buckets.rising[i].count);
        }
    }
}
