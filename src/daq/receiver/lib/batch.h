/* The payloads that a worker has gathered for the caller's function, and the count of all that it has seen. */
#pragma once

#include "latency.h"
#include "packet.h"

#include <time.h>

typedef struct {
    const ScitsRxOptions *options;
    unsigned worker, count;
    ScitsRxPayload *payloads; /* a back end writes the next one at [count] */
    uint64_t *arrivals;       /* when each payload came, or 0 if the kernel did not say */
    uint64_t pending_bytes;

    Tally verdicts[PACKET_VERDICTS], bytes, batches, empty_polls;
    Tally oversized_payload, foreign_port; /* of the last such packet */
    RxHistogram latency[SCITS_RX_PROCESSING + 1];
} RxBatch;

/* Keeps the payload at [count] if it is valid, and else counts it by its cause. */
static inline void rx_batch_judge(RxBatch *batch, RxVerdict verdict)
{
    if (verdict == PACKET_VALID) {
        batch->pending_bytes += batch->payloads[batch->count++].size;
        return;
    }
    if (verdict == PACKET_OVERSIZED)
        tally_set(&batch->oversized_payload, batch->payloads[batch->count].size);
    if (verdict == PACKET_FOREIGN)
        tally_set(&batch->foreign_port, batch->payloads[batch->count].source_port);
    tally_add(&batch->verdicts[verdict], 1);
}

/* Calls on_batch, unless nothing was valid. `clock` is the one of the arrivals. */
void rx_batch_deliver(RxBatch *batch, clockid_t clock);

static inline uint64_t rx_nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static inline uint64_t rx_now(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return rx_nanoseconds(time);
}
