#include "udp_socket.h"
#include "busy_poll.h"

#include <arpa/inet.h>
#include <errno.h>
#include <limits.h>
#include <linux/filter.h>
#include <unistd.h>

/* Roughly what the kernel charges to a socket's buffer for a datagram, besides its payload. */
#define DATAGRAM_OVERHEAD 1024

static bool set(int socket, int option, int value)
{
    return setsockopt(socket, SOL_SOCKET, option, &value, sizeof value) == 0;
}

static bool attach(int socket, int option, struct sock_filter *code, unsigned short length)
{
    struct sock_fprog program = {length, code};
    return setsockopt(socket, SOL_SOCKET, option, &program, sizeof program) == 0;
}

void rx_udp_refuse_all(int socket)
{
    attach(socket, SO_ATTACH_FILTER, &(struct sock_filter)BPF_STMT(BPF_RET | BPF_K, 0), 1);
}

/* The kernel's own hash could put all of a few tiles on one worker. */
static bool spread_by_source_port(int socket, unsigned workers)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LDX | BPF_B | BPF_MSH, (unsigned)SKF_NET_OFF), /* the IP header's length */
        BPF_STMT(BPF_LD | BPF_H | BPF_IND, (unsigned)SKF_NET_OFF),  /* the source port, which follows it */
        BPF_STMT(BPF_ALU | BPF_MOD | BPF_K, workers),
        BPF_STMT(BPF_RET | BPF_A, 0),
    };
    return attach(socket, SO_ATTACH_REUSEPORT_CBPF, code, sizeof code / sizeof *code);
}

static void size_buffer(int socket, const ScitsRxOptions *options, bool warn)
{
    uint64_t ideal = (uint64_t)options->ring_size * (options->max_payload + DATAGRAM_OVERHEAD);
    /* The kernel doubles what it is asked for. */
    int half = ideal < INT_MAX ? (int)(ideal / 2) : INT_MAX / 2, got = 0;
    if (!set(socket, SO_RCVBUFFORCE, half))
        set(socket, SO_RCVBUF, half);
    getsockopt(socket, SOL_SOCKET, SO_RCVBUF, &got, &(socklen_t){sizeof got});
    if (got / 2 < half && warn)
        rx_warn(options, "a socket buffers %d bytes instead of %d, so bursts may be lost; raise net.core.rmem_max to %d", got,
                2 * half, half);
}

static int open_socket(const RxSettings *settings, uint16_t *port, bool first, RxError *error)
{
    const ScitsRxOptions *options = &settings->options;
    struct sockaddr_in local = {.sin_family = AF_INET, .sin_addr = settings->address, .sin_port = htons(*port)};
    int udp = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (udp < 0) {
        rx_fail(error, "cannot open a UDP socket: %m");
        return -1;
    }
    bool warn = first && *port == options->first_port;
    size_buffer(udp, options, warn);
    rx_busy_poll(udp, options, warn);
    /* The first binds without SO_REUSEPORT: joining the group of another receiver would take half of its packets. */
    if ((!options->interface || set(udp, SO_BINDTOIFINDEX, (int)settings->interface_index)) &&
        set(udp, SO_TIMESTAMPNS, options->measure_latency) && set(udp, SO_REUSEPORT, !first) &&
        bind(udp, (struct sockaddr *)&local, sizeof local) == 0 && set(udp, SO_REUSEPORT, options->queue_count > 1) &&
        getsockname(udp, (struct sockaddr *)&local, &(socklen_t){sizeof local}) == 0) {
        *port = ntohs(local.sin_port);
        return udp;
    }
    char address[INET_ADDRSTRLEN];
    rx_fail(error, "cannot listen on %s, UDP port %u: %m; choose %s",
            inet_ntop(AF_INET, &local.sin_addr, address, sizeof address), *port,
            errno == EADDRNOTAVAIL ? "an address of this machine" : "another port");
    close(udp);
    return -1;
}

bool rx_udp_open_group(const RxSettings *settings, uint16_t *port, int *sockets, RxError *error)
{
    unsigned workers = settings->options.queue_count, opened = 0;
    while (opened < workers && (sockets[opened] = open_socket(settings, port, opened == 0, error)) >= 0)
        opened++;
    if (opened == workers) {
        if (workers > 1 && !spread_by_source_port(sockets[0], workers))
            rx_warn(&settings->options, "cannot spread packets by source port: %m; the kernel's hash chooses the worker");
        return true;
    }
    while (opened > 0)
        close(sockets[--opened]);
    return false;
}
