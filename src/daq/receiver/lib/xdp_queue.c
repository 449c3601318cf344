#include "xdp_queue.h"
#include "filter.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* The kernel frees the queue of a closed socket in the background, so a quick restart finds it busy. */
#define BUSY_ATTEMPTS 100
#define BUSY_PAUSE_US 20000

#define PREFETCH_BYTES 2048
#define PREFETCH_STEP 64

static int bind_socket(RxQueue *queue, const ScitsRxOptions *options, unsigned number, RxFrames frames, bool zero_copy)
{
    struct xsk_umem_config memory = {.fill_size = frames.count, .comp_size = 1, .frame_size = FRAME_SIZE};
    struct xsk_socket_config socket = {
        .rx_size = frames.count,
        .libxdp_flags = XSK_LIBXDP_FLAGS__INHIBIT_PROG_LOAD,
        .bind_flags = (zero_copy ? XDP_ZEROCOPY : XDP_COPY) | (options->need_wakeup ? XDP_USE_NEED_WAKEUP : 0),
    };
    int status = xsk_umem__create(&queue->umem, frames.memory, (uint64_t)frames.count * FRAME_SIZE, &queue->fill,
                                  &queue->completed, &memory);
    if (status != 0)
        return -status;
    /* A program that the caller starts must not keep the queue busy. */
    fcntl(xsk_umem__fd(queue->umem), F_SETFD, FD_CLOEXEC);

    uint32_t slot = 0;
    xsk_ring_prod__reserve(&queue->fill, frames.count, &slot);
    for (unsigned i = 0; i < frames.count; i++)
        *xsk_ring_prod__fill_addr(&queue->fill, slot + i) = (uint64_t)i * FRAME_SIZE;
    xsk_ring_prod__submit(&queue->fill, frames.count);
    return -xsk_socket__create(&queue->socket, options->interface, number, queue->umem, &queue->received, NULL, &socket);
}

bool rx_queue_open(RxQueue *queue, const ScitsRxOptions *options, unsigned number, RxFrames frames, bool zero_copy)
{
    for (int attempt = 1;; attempt++) {
        *queue = (RxQueue){.frames = frames.memory};
        int cause = bind_socket(queue, options, number, frames, zero_copy);
        if (cause == 0)
            return true;
        rx_queue_close(queue);
        errno = cause;
        if (cause != EBUSY || attempt == BUSY_ATTEMPTS)
            return false;
        usleep(BUSY_PAUSE_US);
    }
}

void rx_queue_close(RxQueue *queue)
{
    xsk_socket__delete(queue->socket);
    xsk_umem__delete(queue->umem);
    *queue = (RxQueue){0};
}

/* There are as many places in the fill ring as frames, so those that came out always fit back in. */
static void return_frames(RxQueue *queue, uint32_t first, unsigned count)
{
    uint32_t slot = 0;
    /* The kernel may publish a received frame a moment before the place that it took it from. */
    while (xsk_ring_prod__reserve(&queue->fill, count, &slot) != count)
        sched_yield();
    for (unsigned i = 0; i < count; i++)
        *xsk_ring_prod__fill_addr(&queue->fill, slot + i) =
            xsk_ring_cons__rx_desc(&queue->received, first + i)->addr & ~(uint64_t)(FRAME_SIZE - 1);
    xsk_ring_cons__release(&queue->received, count);
    xsk_ring_prod__submit(&queue->fill, count);
}

/* Another CPU or the NIC wrote the packet, and the hardware would not fetch ahead from one frame's page into the next. */
static unsigned prefetch(const RxQueue *queue, uint32_t place)
{
    const struct xdp_desc *descriptor = xsk_ring_cons__rx_desc(&queue->received, place);
    for (uint32_t at = 0; at < descriptor->len; at += PREFETCH_STEP)
        __builtin_prefetch(queue->frames + descriptor->addr + at);
    return descriptor->len;
}

unsigned rx_queue_receive(RxQueue *queue, RxBatch *batch)
{
    const ScitsRxOptions *options = batch->options;
    if (options->busy_poll || (options->need_wakeup && xsk_ring_prod__needs_wakeup(&queue->fill)))
        recvfrom(xsk_socket__fd(queue->socket), NULL, 0, MSG_DONTWAIT, NULL, NULL);

    uint32_t first = 0;
    unsigned count = xsk_ring_cons__peek(&queue->received, options->batch, &first);
    if (count == 0)
        return 0;
    for (unsigned i = 0, fetched = 0, bytes_ahead = 0; i < count; i++) {
        const struct xdp_desc *descriptor = xsk_ring_cons__rx_desc(&queue->received, first + i);
        while (fetched < count && bytes_ahead < descriptor->len + PREFETCH_BYTES)
            bytes_ahead += prefetch(queue, first + fetched++);
        bytes_ahead -= descriptor->len;
        const uint8_t *frame = queue->frames + descriptor->addr;
        if (options->measure_latency)
            memcpy(&batch->arrivals[batch->count], frame, sizeof *batch->arrivals);
        rx_batch_judge(batch, rx_packet_parse(frame, descriptor->len, options, &batch->payloads[batch->count]));
    }
    rx_batch_deliver(batch, CLOCK_MONOTONIC);
    return_frames(queue, first, count);
    return count;
}

void rx_queue_add_counters(const RxQueue *queue, ScitsRxCounters *counters)
{
    struct xdp_statistics kernel = {0};
    getsockopt(xsk_socket__fd(queue->socket), SOL_XDP, XDP_STATISTICS, &kernel, &(socklen_t){sizeof kernel});
    counters->rx_dropped += kernel.rx_dropped;
    counters->rx_ring_full += kernel.rx_ring_full;
    counters->rx_invalid_descs += kernel.rx_invalid_descs;
    counters->rx_fill_ring_empty_descs += kernel.rx_fill_ring_empty_descs;

    /* The consumer first, so that it cannot be ahead of the producer. */
    uint32_t consumed = __atomic_load_n(queue->received.consumer, __ATOMIC_ACQUIRE);
    uint32_t used = __atomic_load_n(queue->received.producer, __ATOMIC_ACQUIRE) - consumed;
    counters->ring_used += used < queue->received.size ? used : queue->received.size;
    counters->ring_capacity += queue->received.size;
}
