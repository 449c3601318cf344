#include "batch.h"

static void deliver_timed(RxBatch *batch, clockid_t clock)
{
    uint64_t start = rx_now(CLOCK_MONOTONIC), dispatched = clock == CLOCK_MONOTONIC ? start : rx_now(clock);
    batch->options->on_batch(batch->options->context, batch->worker, batch->payloads, batch->count);
    rx_histogram_record(&batch->latency[SCITS_RX_PROCESSING], rx_now(CLOCK_MONOTONIC) - start);
    for (unsigned i = 0; i < batch->count; i++)
        /* The sockets' clock can be set back. */
        if (batch->arrivals[i] != 0 && batch->arrivals[i] <= dispatched)
            rx_histogram_record(&batch->latency[SCITS_RX_DISPATCH], dispatched - batch->arrivals[i]);
}

void rx_batch_deliver(RxBatch *batch, clockid_t clock)
{
    if (batch->count == 0)
        return;
    if (batch->options->measure_latency)
        deliver_timed(batch, clock);
    else
        batch->options->on_batch(batch->options->context, batch->worker, batch->payloads, batch->count);
    tally_add(&batch->verdicts[PACKET_VALID], batch->count);
    tally_add(&batch->bytes, batch->pending_bytes);
    tally_add(&batch->batches, 1);
    batch->count = 0;
    batch->pending_bytes = 0;
}
