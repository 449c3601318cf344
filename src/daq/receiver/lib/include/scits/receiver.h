/*
 * Receives a detector's IPv4/UDP packets over AF_XDP or ordinary sockets, and hands their payloads to your function.
 *
 * A struct that begins with `size` may grow at its end: set `size` to its sizeof, and leave the fields that you do not
 * need zero, which means their default.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ScitsRx ScitsRx;

/* The values suit a program's exit code. */
typedef enum { SCITS_RX_OK = 0, SCITS_RX_FAILED = 1, SCITS_RX_BAD_OPTIONS = 2 } ScitsRxStatus;

typedef enum {
    SCITS_RX_AUTO,        /* XDP if there is an interface and it works there, else sockets, unless XDP is in use there */
    SCITS_RX_XDP,         /* the first of the next three that works */
    SCITS_RX_ZERO_COPY,   /* the NIC writes to the receiver's memory */
    SCITS_RX_NATIVE_COPY, /* the program runs in the driver, and the kernel copies each packet once */
    SCITS_RX_GENERIC,     /* works with any driver */
    SCITS_RX_SOCKET       /* recvmmsg; needs no privileges */
} ScitsRxMode;

/* Where a queue's interrupt runs, relative to its worker. */
typedef enum { SCITS_RX_IRQ_OWN_CORE, SCITS_RX_IRQ_SAME_CORE, SCITS_RX_IRQ_SIBLING_THREAD } ScitsRxIrqPlacement;

typedef struct {
    const uint8_t *data; /* valid until your function returns; not aligned */
    uint32_t size;
    uint32_t source_address; /* in host byte order, like the ports */
    uint16_t source_port, destination_port;
    uint32_t reserved;
} ScitsRxPayload;

typedef struct {
    size_t size;

    /* Required. Runs on the thread of `worker` (0 to queue_count - 1) with 1 to `batch` valid payloads in order of arrival. */
    void (*on_batch)(void *context, unsigned worker, const ScitsRxPayload *payloads, size_t count);
    /* Runs once on each worker's pinned thread, before any packet is taken. Returning false fails the start. */
    bool (*on_worker_start)(void *context, unsigned worker);
    /* Told of each fallback, on the thread that called the library. Default: a line on stderr. */
    void (*on_warning)(void *context, const char *text);
    void *context;

    ScitsRxMode mode;
    const char *interface;                        /* required for XDP; sockets take packets only from it, if given */
    uint16_t first_source_port, last_source_port; /* the detector's. Required for XDP; sockets default to any */
    const char *address;                          /* sockets only. Default: 127.0.0.1, or any with an `interface` */
    uint16_t first_port, last_port;               /* sockets only: destination ports. Default: see scits_rx_port */
    /* A last port of 0 means the first alone. */

    /* One worker for each NIC queue. With sockets, a packet goes to worker (source port % queue_count). */
    unsigned queue_count;   /* default 1 */
    const unsigned *queues; /* default 0, 1, 2... */

    unsigned batch;       /* default 64 */
    unsigned min_payload; /* bytes; less counts as too_short. Default 0 */
    unsigned max_payload; /* bytes; more counts as oversized. Default 3798, which is also XDP's limit */
    unsigned ring_size;   /* packets that can wait for each worker; a power of two. Default 4096 */
    unsigned gather_us;   /* the pause after a batch that was not full, so that the next is fuller. Default 100 */

    bool need_wakeup;     /* XDP only: let the driver sleep when it has no frames to fill */
    bool busy_poll;       /* never pause or sleep, and run the driver on the worker's thread */
    bool huge_pages;      /* from the reserved pool, else transparent ones */
    bool measure_latency; /* see ScitsRxLatencyKind */

    bool pin_workers;     /* to allowed CPUs, those of the NIC's NUMA node first. Implied by `cpus` and `irqs` */
    const unsigned *cpus; /* queue_count CPUs for the workers, instead of the library's choice */
    const unsigned *irqs; /* queue_count interrupts to pin; scits_rx_stop puts them back */
    ScitsRxIrqPlacement irq_placement;
    bool find_irqs; /* without `irqs`: with XDP, pin those that the NIC's driver has named after the queues */
} ScitsRxOptions;

/*
 * Once stopped, the detector's packets that reached the program or the sockets number exactly packets + invalid + lost.
 * What the NIC or the link drops is not seen here. With sockets, the kernel reassembles fragments and discards malformed
 * packets itself, and socket_drops cannot tell the detector's packets from foreign ones.
 */
typedef struct {
    size_t size;
    uint64_t packets, bytes; /* payloads handed to on_batch */

    uint64_t invalid;       /* the sum of the next five */
    uint64_t too_short;     /* shorter than min_payload, or than its own headers say */
    uint64_t oversized;     /* longer than max_payload */
    uint64_t fragmented;    /* one for each datagram */
    uint64_t bad_ip_header; /* wrong version, length or checksum */
    uint64_t bad_checksum;  /* UDP's */

    uint64_t lost;          /* the sum of the next four */
    uint64_t rx_dropped;    /* XDP_STATISTICS: no free frame */
    uint64_t rx_ring_full;  /* XDP_STATISTICS */
    uint64_t unbound_queue; /* dropped by the program on queues that have no worker; worker 0 reports them */
    uint64_t socket_drops;  /* a socket's buffer was full */

    /* Not losses. */
    uint64_t rx_invalid_descs, rx_fill_ring_empty_descs; /* XDP_STATISTICS; the second rises along with rx_dropped */
    uint64_t foreign;                                    /* datagrams from other source ports; XDP: only of max_payload */
    uint64_t batches, empty_polls;
    uint64_t ring_used, ring_capacity; /* now: packets with XDP, bytes of kernel memory with sockets */

    /* Not counts, but what a recent packet of each kind was like. Only those of SCITS_RX_ALL are complete. */
    uint64_t oversized_payload, fragmented_payload; /* bytes */
    uint64_t foreign_port, unbound_queue_number;
} ScitsRxCounters;

typedef enum {
    /*
     * For each payload, the time until on_batch is called with it: from the run of the eBPF program with XDP, from the
     * kernel's software receive timestamp with sockets. Neither includes the time in the NIC.
     */
    SCITS_RX_DISPATCH,
    /* For each batch, the time that on_batch took. */
    SCITS_RX_PROCESSING
} ScitsRxLatencyKind;

/* Since the start, in nanoseconds. A percentile is at most 1/32 too high. All zero without measure_latency. */
typedef struct {
    size_t size;
    uint64_t count, min, mean, max, p50, p90, p99, p999;
} ScitsRxLatency;

/* In place of a worker's index: all workers together. */
#define SCITS_RX_ALL (~0U)

/* Returns once packets are being taken. On failure, *receiver is NULL and `error` says why. The options are copied. */
ScitsRxStatus scits_rx_start(const ScitsRxOptions *options, ScitsRx **receiver, char *error, size_t error_size);

/* Stops taking packets, hands over those that wait, and ends the workers. May be repeated, but not from a callback. */
void scits_rx_stop(ScitsRx *receiver);

/* Stops the receiver if need be. NULL is ignored. */
void scits_rx_free(ScitsRx *receiver);

/* Any thread may call the next six until scits_rx_free, also during and after a stop. They never hold up a worker. */

/* The mode that it got: never SCITS_RX_AUTO or SCITS_RX_XDP. */
ScitsRxMode scits_rx_mode(const ScitsRx *receiver);

/* "auto", "xdp", "zero-copy", "native-copy", "generic" or "socket"; NULL for what is no mode. */
const char *scits_rx_mode_name(ScitsRxMode mode);

/* The sockets' first port: a free one, if SCITS_RX_SOCKET or no interface was asked for with no port. 0 with XDP. */
uint16_t scits_rx_port(const ScitsRx *receiver);

/* These two return false if there is no such worker or `size` is not set. */
bool scits_rx_counters(const ScitsRx *receiver, unsigned worker, ScitsRxCounters *counters);
bool scits_rx_latency(const ScitsRx *receiver, unsigned worker, ScitsRxLatencyKind kind, ScitsRxLatency *latency);

/* Calls `visit` with the upper bound and the count of each bucket that is not empty, in rising order. */
void scits_rx_latency_buckets(const ScitsRx *receiver, unsigned worker, ScitsRxLatencyKind kind,
                              void (*visit)(void *context, uint64_t nanoseconds, uint64_t count), void *context);

/*
 * Memory for your results, like the receiver's own: zeroed, already touched, locked, on the NUMA node of the options'
 * interface, and on huge pages if they ask for them. Warns of what it cannot have. NULL, with errno, if there is none.
 */
void *scits_rx_allocate(const ScitsRxOptions *options, size_t size);
void scits_rx_release(void *memory, size_t size);

#ifdef __cplusplus
}
#endif
