/* Reads the workers' and the kernel's counts, from any thread. */
#include "state.h"

#include <string.h>

typedef struct {
    unsigned first, end;
} Workers;

/* Empty if there is no such worker. */
static Workers choose(const ScitsRx *receiver, unsigned worker)
{
    unsigned count = receiver->settings.options.queue_count;
    if (worker == SCITS_RX_ALL)
        return (Workers){0, count};
    return worker < count ? (Workers){worker, worker + 1} : (Workers){0, 0};
}

/* Fills a struct that begins with its size, and may be older or newer than ours. */
static bool hand_over(void *theirs, const void *ours, size_t our_size)
{
    size_t size = *(const size_t *)theirs, skip = sizeof size;
    if (size <= skip)
        return false;
    memset((char *)theirs + skip, 0, size - skip);
    memcpy((char *)theirs + skip, (const char *)ours + skip, (size < our_size ? size : our_size) - skip);
    return true;
}

static void add_backend(ScitsRx *receiver, unsigned worker, ScitsRxCounters *total)
{
    pthread_mutex_lock(&receiver->backend_lock);
    if (receiver->backend) {
        receiver->backend->add_counters(receiver->backend, worker, total);
    } else {
        const char *last = (const char *)&receiver->last_counters[worker];
        for (size_t at = offsetof(ScitsRxCounters, packets); at < sizeof *total; at += sizeof(uint64_t))
            *(uint64_t *)((char *)total + at) += *(const uint64_t *)(last + at);
    }
    pthread_mutex_unlock(&receiver->backend_lock);
}

static void add_worker(const RxBatch *batch, ScitsRxCounters *total)
{
    total->packets += tally_read(&batch->verdicts[PACKET_VALID]);
    total->too_short += tally_read(&batch->verdicts[PACKET_TOO_SHORT]);
    total->oversized += tally_read(&batch->verdicts[PACKET_OVERSIZED]);
    total->fragmented += tally_read(&batch->verdicts[PACKET_FRAGMENTED]);
    total->bad_ip_header += tally_read(&batch->verdicts[PACKET_BAD_IP_HEADER]);
    total->bad_checksum += tally_read(&batch->verdicts[PACKET_BAD_CHECKSUM]);
    total->foreign += tally_read(&batch->verdicts[PACKET_FOREIGN]);
    total->bytes += tally_read(&batch->bytes);
    total->batches += tally_read(&batch->batches);
    total->empty_polls += tally_read(&batch->empty_polls);
    if (tally_read(&batch->oversized_payload))
        total->oversized_payload = tally_read(&batch->oversized_payload);
    if (tally_read(&batch->foreign_port))
        total->foreign_port = tally_read(&batch->foreign_port);
}

bool scits_rx_counters(const ScitsRx *receiver, unsigned worker, ScitsRxCounters *counters)
{
    Workers workers = choose(receiver, worker);
    ScitsRxCounters total = {0};
    for (unsigned i = workers.first; i < workers.end; i++) {
        add_backend((ScitsRx *)receiver, i, &total);
        add_worker(&receiver->crew.workers[i].batch, &total);
    }
    total.invalid = total.too_short + total.oversized + total.fragmented + total.bad_ip_header + total.bad_checksum;
    total.lost = total.rx_dropped + total.rx_ring_full + total.unbound_queue + total.socket_drops;
    return workers.end > 0 && hand_over(counters, &total, sizeof total);
}

static bool add_histograms(const ScitsRx *receiver, unsigned worker, ScitsRxLatencyKind kind, RxHistogram *total)
{
    Workers workers = choose(receiver, worker);
    if ((unsigned)kind > SCITS_RX_PROCESSING)
        return false;
    for (unsigned i = workers.first; i < workers.end; i++)
        rx_histogram_add(total, &receiver->crew.workers[i].batch.latency[kind]);
    return workers.end > 0;
}

bool scits_rx_latency(const ScitsRx *receiver, unsigned worker, ScitsRxLatencyKind kind, ScitsRxLatency *latency)
{
    RxHistogram total = {0};
    if (!add_histograms(receiver, worker, kind, &total))
        return false;
    ScitsRxLatency summary = rx_histogram_summary(&total);
    return hand_over(latency, &summary, sizeof summary);
}

void scits_rx_latency_buckets(const ScitsRx *receiver, unsigned worker, ScitsRxLatencyKind kind,
                              void (*visit)(void *context, uint64_t nanoseconds, uint64_t count), void *context)
{
    RxHistogram total = {0};
    add_histograms(receiver, worker, kind, &total);
    for (unsigned bucket = 0; bucket < LATENCY_BUCKETS; bucket++)
        if (tally_read(&total.buckets[bucket]) > 0)
            visit(context, rx_bucket_limit(bucket), tally_read(&total.buckets[bucket]));
}
