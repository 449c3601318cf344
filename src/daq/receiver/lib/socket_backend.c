/* recvmmsg on ordinary UDP sockets: one for each worker and destination port. */
#include "backend.h"
#include "udp_socket.h"

#include <linux/sock_diag.h>
#include <poll.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What the kernel writes about one datagram. */
typedef struct {
    struct sockaddr_in source;
    struct iovec buffer;
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct timespec))];
} Slot;

typedef struct {
    struct pollfd *sockets; /* one for each port, then room for the alarm */
    struct mmsghdr *messages;
    Slot *slots;
    uint32_t kernel_drops; /* as last read; the kernel's count wraps */
    uint64_t drops;
} Reader;

typedef struct {
    RxBackend base;
    const ScitsRxOptions *options;
    unsigned ports;
    bool stopped;
    uint8_t *buffers;
    size_t buffers_size;
    Reader readers[];
} Sockets;

static uint64_t arrival(const struct msghdr *message)
{
    const struct cmsghdr *header = CMSG_FIRSTHDR(message);
    struct timespec time = {0};
    if (header && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_TIMESTAMPNS)
        memcpy(&time, CMSG_DATA(header), sizeof time);
    return rx_nanoseconds(time);
}

static unsigned receive_from(const Reader *reader, int socket, uint16_t port, RxBatch *batch)
{
    const ScitsRxOptions *options = batch->options;
    /* With MSG_TRUNC, msg_len is the datagram's length even if that is more than the buffer's. */
    int count = recvmmsg(socket, reader->messages, options->batch, MSG_DONTWAIT | MSG_TRUNC, NULL);
    for (int i = 0; i < count; i++) {
        const Slot *slot = &reader->slots[i];
        struct mmsghdr *message = &reader->messages[i];
        uint16_t source = ntohs(slot->source.sin_port);
        batch->payloads[batch->count] = (ScitsRxPayload){.data = slot->buffer.iov_base,
                                                         .size = message->msg_len,
                                                         .source_address = ntohl(slot->source.sin_addr.s_addr),
                                                         .source_port = source,
                                                         .destination_port = port};
        if (options->measure_latency) {
            batch->arrivals[batch->count] = arrival(&message->msg_hdr);
            message->msg_hdr.msg_controllen = sizeof slot->control;
        }
        bool foreign = options->last_source_port && (source < options->first_source_port || source > options->last_source_port);
        rx_batch_judge(batch, foreign ? PACKET_FOREIGN : rx_judge_size(message->msg_len, options));
    }
    rx_batch_deliver(batch, CLOCK_REALTIME);
    return count < 0 ? 0 : (unsigned)count;
}

static unsigned receive(RxBackend *base, RxBatch *batch)
{
    const Sockets *self = (Sockets *)base;
    const Reader *reader = &self->readers[batch->worker];
    unsigned most = 0;
    for (unsigned i = 0; i < self->ports; i++) {
        unsigned count = receive_from(reader, reader->sockets[i].fd, (uint16_t)(base->port + i), batch);
        most = count > most ? count : most;
    }
    return most;
}

static void wait_for_packet(RxBackend *base, unsigned worker, int alarm)
{
    Sockets *self = (Sockets *)base;
    struct pollfd *sockets = self->readers[worker].sockets;
    sockets[self->ports] = (struct pollfd){.fd = alarm, .events = POLLIN};
    poll(sockets, self->ports + 1, -1);
}

static void add_counters(RxBackend *base, unsigned worker, ScitsRxCounters *counters)
{
    Sockets *self = (Sockets *)base;
    Reader *reader = &self->readers[worker];
    uint32_t kernel_drops = 0;
    for (unsigned i = 0; i < self->ports; i++) {
        uint32_t memory[SK_MEMINFO_VARS] = {0};
        getsockopt(reader->sockets[i].fd, SOL_SOCKET, SO_MEMINFO, memory, &(socklen_t){sizeof memory});
        kernel_drops += memory[SK_MEMINFO_DROPS];
        counters->ring_used += memory[SK_MEMINFO_RMEM_ALLOC];
        counters->ring_capacity += memory[SK_MEMINFO_RCVBUF];
    }
    /* What comes after the stop is turned away, and the kernel counts that as a drop too. */
    if (!self->stopped)
        reader->drops += kernel_drops - reader->kernel_drops;
    reader->kernel_drops = kernel_drops;
    counters->socket_drops += reader->drops;
}

static void stop_intake(RxBackend *base)
{
    Sockets *self = (Sockets *)base;
    for (unsigned worker = 0; worker < self->options->queue_count; worker++) {
        add_counters(base, worker, &(ScitsRxCounters){0});
        for (unsigned i = 0; i < self->ports; i++)
            rx_udp_refuse_all(self->readers[worker].sockets[i].fd);
    }
    self->stopped = true;
}

static void close_all(RxBackend *base)
{
    Sockets *self = (Sockets *)base;
    for (unsigned worker = 0; worker < self->options->queue_count; worker++) {
        Reader *reader = &self->readers[worker];
        for (unsigned i = 0; reader->sockets && i < self->ports; i++)
            if (reader->sockets[i].events)
                close(reader->sockets[i].fd);
        free(reader->sockets);
        free(reader->messages);
        free(reader->slots);
    }
    scits_rx_release(self->buffers, self->buffers_size);
    free(self);
}

static bool allocate(Sockets *self)
{
    const ScitsRxOptions *options = self->options;
    size_t stride = ((size_t)options->max_payload + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    self->buffers_size = stride * options->batch * options->queue_count;
    uint8_t *next = self->buffers = scits_rx_allocate(options, self->buffers_size);
    for (unsigned worker = 0; worker < options->queue_count; worker++) {
        Reader *reader = &self->readers[worker];
        reader->sockets = calloc(self->ports + 1, sizeof *reader->sockets);
        reader->messages = calloc(options->batch, sizeof *reader->messages);
        reader->slots = calloc(options->batch, sizeof *reader->slots);
        if (!next || !reader->sockets || !reader->messages || !reader->slots)
            return false;
        for (unsigned i = 0; i < options->batch; i++, next += stride) {
            Slot *slot = &reader->slots[i];
            slot->buffer = (struct iovec){next, options->max_payload};
            reader->messages[i].msg_hdr = (struct msghdr){.msg_name = &slot->source,
                                                          .msg_namelen = sizeof slot->source,
                                                          .msg_iov = &slot->buffer,
                                                          .msg_iovlen = 1,
                                                          .msg_control = slot->control,
                                                          .msg_controllen = options->measure_latency ? sizeof slot->control : 0};
        }
    }
    return true;
}

static bool open_ports(Sockets *self, const RxSettings *settings, RxError *error)
{
    for (unsigned i = 0; i < self->ports; i++) {
        int sockets[MAX_WORKERS];
        uint16_t port = (uint16_t)(self->options->first_port + i);
        if (!rx_udp_open_group(settings, &port, sockets, error))
            return false;
        if (i == 0)
            self->base.port = port;
        for (unsigned worker = 0; worker < self->options->queue_count; worker++)
            self->readers[worker].sockets[i] = (struct pollfd){.fd = sockets[worker], .events = POLLIN};
    }
    return true;
}

RxBackend *rx_open_sockets(const RxSettings *settings, RxError *error)
{
    const ScitsRxOptions *options = &settings->options;
    Sockets *self = calloc(1, sizeof *self + options->queue_count * sizeof(Reader));
    if (!self) {
        rx_fail(error, "out of memory");
        return NULL;
    }
    self->base = (RxBackend){SCITS_RX_SOCKET, 0, receive, wait_for_packet, add_counters, stop_intake, close_all};
    self->options = options;
    self->ports = options->last_port - options->first_port + 1U;
    if (!allocate(self))
        rx_fail(error, "no memory for %zu bytes of buffers; lower the batch size or the largest payload", self->buffers_size);
    else if (open_ports(self, settings, error))
        return &self->base;
    close_all(&self->base);
    return NULL;
}
