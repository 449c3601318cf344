/* AF_XDP: finds the best mode that the driver allows, and joins the queues to the eBPF program. */
#include "busy_poll.h"
#include "filter_loader.h"
#include "xdp_queue.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define FEWEST_FRAMES 64
#define WAITS_BEFORE_SHRINKING 5
#define WAIT_US 100000

typedef struct {
    RxBackend base;
    const RxSettings *settings;
    RxFilter filter;
    uint8_t *memory;
    size_t memory_size;
    unsigned frame_count, queue_count;
    RxQueue queues[];
} Xdp;

static unsigned receive(RxBackend *base, RxBatch *batch)
{
    return rx_queue_receive(&((Xdp *)base)->queues[batch->worker], batch);
}

static void wait_for_packet(RxBackend *base, unsigned worker, int alarm)
{
    struct pollfd sources[] = {{.fd = xsk_socket__fd(((Xdp *)base)->queues[worker].socket), .events = POLLIN},
                               {.fd = alarm, .events = POLLIN}};
    poll(sources, 2, -1);
}

static void add_counters(RxBackend *base, unsigned worker, ScitsRxCounters *counters)
{
    const Xdp *self = (Xdp *)base;
    rx_queue_add_counters(&self->queues[worker], counters);
    FilterRefusals refused = rx_filter_refusals(&self->filter, self->settings->queues[worker]);
    counters->fragmented += refused.fragmented;
    counters->oversized += refused.oversized;
    if (worker > 0)
        return;
    counters->unbound_queue += rx_filter_refusals(&self->filter, FILTER_UNBOUND).unbound;
    FilterClues clues = rx_filter_clues(&self->filter);
    counters->foreign += clues.foreign;
    counters->foreign_port = clues.foreign_port;
    counters->oversized_payload = clues.oversized_payload;
    counters->fragmented_payload = clues.fragmented_payload;
    counters->unbound_queue_number = clues.unbound_queue;
}

static void stop_intake(RxBackend *base)
{
    rx_filter_detach(&((Xdp *)base)->filter);
}

static void close_queues(Xdp *self)
{
    for (unsigned i = 0; i < self->queue_count; i++)
        rx_queue_close(&self->queues[i]);
}

static void close_all(RxBackend *base)
{
    Xdp *self = (Xdp *)base;
    rx_filter_unload(&self->filter);
    close_queues(self);
    scits_rx_release(self->memory, self->memory_size);
    free(self);
}

static const char *advice(int cause, const char *otherwise)
{
    switch (cause) {
    case EPERM:
        return "XDP needs root, or CAP_BPF, CAP_NET_ADMIN and CAP_NET_RAW";
    case EBUSY:
    case EEXIST:
        return "stop the other receiver or XDP program that uses it";
    case ENOBUFS:
        return "grant CAP_IPC_LOCK or raise `ulimit -l`";
    case EOPNOTSUPP:
        return "its driver lacks this mode";
    default:
        return otherwise;
    }
}

/* Returns 0 or errno. */
static int open_queues(Xdp *self, bool zero_copy, RxError *error)
{
    const ScitsRxOptions *options = &self->settings->options;
    for (unsigned i = 0; i < self->queue_count; i++) {
        unsigned number = self->settings->queues[i];
        RxFrames frames = {self->memory + self->memory_size / self->queue_count * i, self->frame_count};
        if (!rx_queue_open(&self->queues[i], options, number, frames, zero_copy)) {
            int cause = errno;
            rx_fail(error, "cannot open queue %u of %s for %s: %m; %s", number, options->interface,
                    zero_copy ? "zero-copy" : "AF_XDP", advice(cause, "`ethtool -l` shows how many queues it has"));
            close_queues(self);
            return cause;
        }
    }
    return 0;
}

static bool over_lock_limit(const Xdp *self)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_MEMLOCK, &limit) == 0 && (rlim_t)self->queue_count * self->frame_count * FRAME_SIZE > limit.rlim_cur;
}

/* The kernel counts the frames against the user's limit on locked memory, those of a closed socket for a moment longer. */
static bool open_queues_within_limit(Xdp *self, bool zero_copy, RxError *error)
{
    int cause, waits = 0;
    while ((cause = open_queues(self, zero_copy, error)) == ENOBUFS) {
        if (!over_lock_limit(self) && ++waits % WAITS_BEFORE_SHRINKING != 0)
            usleep(WAIT_US);
        else if (self->frame_count > FEWEST_FRAMES)
            self->frame_count /= 2;
        else
            break;
    }
    for (unsigned i = 0; cause == 0 && i < self->queue_count; i++)
        if (!rx_filter_add_socket(&self->filter, self->settings->queues[i], xsk_socket__fd(self->queues[i].socket), error))
            return false;
    return cause == 0;
}

static bool attach(Xdp *self, ScitsRxMode mode, RxError *error)
{
    self->base.mode = mode;
    return rx_filter_attach(&self->filter, self->settings->interface_index, mode == SCITS_RX_GENERIC) ||
           rx_fail(error, "cannot attach to %s in %s mode: %m; %s", self->settings->interface, scits_rx_mode_name(mode),
                   advice(errno, "most drivers need an MTU of 3498 or less, veth at both ends"));
}

/* The program comes last, so that no packet finds its queue without a socket. */
static bool open_best_mode(Xdp *self, RxError *error)
{
    const ScitsRxOptions *options = &self->settings->options;
    if (options->mode > SCITS_RX_XDP)
        return open_queues_within_limit(self, options->mode == SCITS_RX_ZERO_COPY, error) && attach(self, options->mode, error);

    if (open_queues_within_limit(self, true, error) && attach(self, SCITS_RX_ZERO_COPY, error))
        return true;
    close_queues(self);
    if (!open_queues_within_limit(self, false, error))
        return false;
    RxError native;
    if (attach(self, SCITS_RX_NATIVE_COPY, &native))
        return true;
    if (!attach(self, SCITS_RX_GENERIC, error))
        return false;
    rx_warn(options, "%s. Using the slower generic mode", native.text);
    return true;
}

static bool set_up(Xdp *self, RxError *error)
{
    const ScitsRxOptions *options = &self->settings->options;
    FilterSettings wanted = {.first_source_port = options->first_source_port,
                             .last_source_port = options->last_source_port,
                             .max_payload = (uint16_t)options->max_payload,
                             .stamp = options->measure_latency};
    if (!rx_filter_load(&self->filter, wanted, error))
        return false;
    self->memory_size = (size_t)self->queue_count * self->frame_count * FRAME_SIZE;
    self->memory = scits_rx_allocate(options, self->memory_size);
    if (!self->memory)
        return rx_fail(error, "no memory for %zu bytes of frames; lower the ring size", self->memory_size);
    if (!open_best_mode(self, error))
        return false;

    if (self->frame_count < options->ring_size)
        rx_warn(options, "the rings hold %u packets instead of %u, so bursts may be lost; %s", self->frame_count,
                options->ring_size, advice(ENOBUFS, ""));
    for (unsigned i = 0; i < self->queue_count; i++)
        rx_busy_poll(xsk_socket__fd(self->queues[i].socket), options, i == 0);
    return true;
}

RxBackend *rx_open_xdp(const RxSettings *settings, RxError *error)
{
    if (!rx_settings_suit_xdp(settings, error))
        return NULL;
    const ScitsRxOptions *options = &settings->options;
    size_t size = sizeof(Xdp) + options->queue_count * sizeof(RxQueue);
    Xdp *self = aligned_alloc(alignof(Xdp), size);
    if (!self) {
        rx_fail(error, "out of memory");
        return NULL;
    }
    memset(self, 0, size);
    self->base = (RxBackend){SCITS_RX_XDP, 0, receive, wait_for_packet, add_counters, stop_intake, close_all};
    self->settings = settings;
    self->queue_count = options->queue_count;
    self->frame_count = options->ring_size;
    if (set_up(self, error))
        return &self->base;
    close_all(&self->base);
    return NULL;
}
