/* Every constant, field and function of scits/receiver.h. The offsets are those of a 64-bit machine. */
#include <scits/receiver.h>
#include <string.h>

#define CONSTANT(name, value) _Static_assert((name) == (value), #name)
#define FIELD(owner, name, offset, type)                                                                                         \
    _Static_assert(offsetof(owner, name) == (offset) && __builtin_types_compatible_p(__typeof__((owner){0}.name), type), #name)
/* The pointer checks the type, and makes the linker find the function. */
#define FUNCTION(result, name, ...) result (*const kept_##name)(__VA_ARGS__) = name

CONSTANT(SCITS_RX_OK, 0);
CONSTANT(SCITS_RX_FAILED, 1);
CONSTANT(SCITS_RX_BAD_OPTIONS, 2);
CONSTANT(SCITS_RX_AUTO, 0);
CONSTANT(SCITS_RX_XDP, 1);
CONSTANT(SCITS_RX_ZERO_COPY, 2);
CONSTANT(SCITS_RX_NATIVE_COPY, 3);
CONSTANT(SCITS_RX_GENERIC, 4);
CONSTANT(SCITS_RX_SOCKET, 5);
CONSTANT(SCITS_RX_IRQ_OWN_CORE, 0);
CONSTANT(SCITS_RX_IRQ_SAME_CORE, 1);
CONSTANT(SCITS_RX_IRQ_SIBLING_THREAD, 2);
CONSTANT(SCITS_RX_DISPATCH, 0);
CONSTANT(SCITS_RX_PROCESSING, 1);
CONSTANT(SCITS_RX_ALL, ~0U);

FIELD(ScitsRxPayload, data, 0, const uint8_t *);
FIELD(ScitsRxPayload, size, 8, uint32_t);
FIELD(ScitsRxPayload, source_address, 12, uint32_t);
FIELD(ScitsRxPayload, source_port, 16, uint16_t);
FIELD(ScitsRxPayload, destination_port, 18, uint16_t);
FIELD(ScitsRxPayload, reserved, 20, uint32_t);

FIELD(ScitsRxOptions, size, 0, size_t);
FIELD(ScitsRxOptions, on_batch, 8, void (*)(void *, unsigned, const ScitsRxPayload *, size_t));
FIELD(ScitsRxOptions, on_worker_start, 16, bool (*)(void *, unsigned));
FIELD(ScitsRxOptions, on_warning, 24, void (*)(void *, const char *));
FIELD(ScitsRxOptions, context, 32, void *);
FIELD(ScitsRxOptions, mode, 40, ScitsRxMode);
FIELD(ScitsRxOptions, interface, 48, const char *);
FIELD(ScitsRxOptions, first_source_port, 56, uint16_t);
FIELD(ScitsRxOptions, last_source_port, 58, uint16_t);
FIELD(ScitsRxOptions, address, 64, const char *);
FIELD(ScitsRxOptions, first_port, 72, uint16_t);
FIELD(ScitsRxOptions, last_port, 74, uint16_t);
FIELD(ScitsRxOptions, queue_count, 76, unsigned);
FIELD(ScitsRxOptions, queues, 80, const unsigned *);
FIELD(ScitsRxOptions, batch, 88, unsigned);
FIELD(ScitsRxOptions, min_payload, 92, unsigned);
FIELD(ScitsRxOptions, max_payload, 96, unsigned);
FIELD(ScitsRxOptions, ring_size, 100, unsigned);
FIELD(ScitsRxOptions, gather_us, 104, unsigned);
FIELD(ScitsRxOptions, need_wakeup, 108, bool);
FIELD(ScitsRxOptions, busy_poll, 109, bool);
FIELD(ScitsRxOptions, huge_pages, 110, bool);
FIELD(ScitsRxOptions, measure_latency, 111, bool);
FIELD(ScitsRxOptions, pin_workers, 112, bool);
FIELD(ScitsRxOptions, cpus, 120, const unsigned *);
FIELD(ScitsRxOptions, irqs, 128, const unsigned *);
FIELD(ScitsRxOptions, irq_placement, 136, ScitsRxIrqPlacement);

FIELD(ScitsRxCounters, size, 0, size_t);
FIELD(ScitsRxCounters, packets, 8, uint64_t);
FIELD(ScitsRxCounters, bytes, 16, uint64_t);
FIELD(ScitsRxCounters, invalid, 24, uint64_t);
FIELD(ScitsRxCounters, too_short, 32, uint64_t);
FIELD(ScitsRxCounters, oversized, 40, uint64_t);
FIELD(ScitsRxCounters, fragmented, 48, uint64_t);
FIELD(ScitsRxCounters, bad_ip_header, 56, uint64_t);
FIELD(ScitsRxCounters, bad_checksum, 64, uint64_t);
FIELD(ScitsRxCounters, lost, 72, uint64_t);
FIELD(ScitsRxCounters, rx_dropped, 80, uint64_t);
FIELD(ScitsRxCounters, rx_ring_full, 88, uint64_t);
FIELD(ScitsRxCounters, unbound_queue, 96, uint64_t);
FIELD(ScitsRxCounters, socket_drops, 104, uint64_t);
FIELD(ScitsRxCounters, rx_invalid_descs, 112, uint64_t);
FIELD(ScitsRxCounters, rx_fill_ring_empty_descs, 120, uint64_t);
FIELD(ScitsRxCounters, foreign, 128, uint64_t);
FIELD(ScitsRxCounters, batches, 136, uint64_t);
FIELD(ScitsRxCounters, empty_polls, 144, uint64_t);
FIELD(ScitsRxCounters, ring_used, 152, uint64_t);
FIELD(ScitsRxCounters, ring_capacity, 160, uint64_t);

FIELD(ScitsRxLatency, size, 0, size_t);
FIELD(ScitsRxLatency, count, 8, uint64_t);
FIELD(ScitsRxLatency, min, 16, uint64_t);
FIELD(ScitsRxLatency, mean, 24, uint64_t);
FIELD(ScitsRxLatency, max, 32, uint64_t);
FIELD(ScitsRxLatency, p50, 40, uint64_t);
FIELD(ScitsRxLatency, p90, 48, uint64_t);
FIELD(ScitsRxLatency, p99, 56, uint64_t);
FIELD(ScitsRxLatency, p999, 64, uint64_t);

/* Payloads come in an array, so this struct alone cannot grow. */
CONSTANT(sizeof(ScitsRxPayload), 24);

FUNCTION(ScitsRxStatus, scits_rx_start, const ScitsRxOptions *, ScitsRx **, char *, size_t);
FUNCTION(void, scits_rx_stop, ScitsRx *);
FUNCTION(void, scits_rx_free, ScitsRx *);
FUNCTION(ScitsRxMode, scits_rx_mode, const ScitsRx *);
FUNCTION(const char *, scits_rx_mode_name, ScitsRxMode);
FUNCTION(uint16_t, scits_rx_port, const ScitsRx *);
FUNCTION(bool, scits_rx_counters, const ScitsRx *, unsigned, ScitsRxCounters *);
FUNCTION(bool, scits_rx_latency, const ScitsRx *, unsigned, ScitsRxLatencyKind, ScitsRxLatency *);
FUNCTION(void, scits_rx_latency_buckets, const ScitsRx *, unsigned, ScitsRxLatencyKind, void (*)(void *, uint64_t, uint64_t),
         void *);
FUNCTION(void *, scits_rx_allocate, const ScitsRxOptions *, size_t);
FUNCTION(void, scits_rx_release, void *, size_t);

static void ignore(void *context, unsigned worker, const ScitsRxPayload *payloads, size_t count)
{
}

/* The sizes are those that the structs had in the release, as in a program that was compiled then. */
int main(void)
{
    ScitsRxOptions options = {.size = 144, .on_batch = ignore};
    ScitsRxCounters counters = {.size = 168};
    ScitsRxLatency latency = {.size = 72};
    ScitsRx *receiver = NULL;
    char error[200];
    if (scits_rx_start(&options, &receiver, error, sizeof error) != SCITS_RX_OK)
        return 1;
    bool works = strcmp(scits_rx_mode_name(scits_rx_mode(receiver)), "socket") == 0 &&
                 scits_rx_counters(receiver, SCITS_RX_ALL, &counters) &&
                 scits_rx_latency(receiver, 0, SCITS_RX_DISPATCH, &latency);
    scits_rx_free(receiver);
    return works ? 0 : 1;
}
