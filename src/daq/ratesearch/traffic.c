#include "traffic.h"

#include <arpa/inet.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>

#define FLOWS_ON_FREE_PORTS 16
#define LARGEST_BURST 16
#define IP_AND_UDP_HEADERS 28

/* A slow stream goes in smaller bursts, so that there are this many a second. */
#define BURSTS_PER_SECOND 10000

/* A sleep may last this much longer than was asked. */
#define SLEEP_SLACK_NS 200000

typedef struct {
    pthread_t thread;
    const Traffic *traffic;
    Load load; /* its share */
    struct iovec payload;
    size_t first_socket;
    int64_t start;
    uint64_t sent;
    int error;
} Sender;

void traffic_open(Traffic *traffic, struct sockaddr_in target, Range source_ports, size_t threads)
{
    size_t count = source_ports.first ? range_size(source_ports) : MAX(threads, FLOWS_ON_FREE_PORTS);
    if (threads > count)
        die(EXIT_BAD_INPUT, "each of --threads needs a source port; give the other end more than %zu --source-ports", count);
    *traffic = (Traffic){.target = target, .socket_count = count, .threads = threads};
    bool is_local = ntohl(target.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    for (size_t i = 0; i < count; i++) {
        int port = source_ports.first ? (int)source_ports.first + (int)i : 0;
        struct sockaddr_in source = {.sin_family = AF_INET,
                                     .sin_port = htons((uint16_t)port),
                                     .sin_addr.s_addr = htonl(is_local ? INADDR_LOOPBACK : INADDR_ANY)};
        int made = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
        if (made < 0 || bind(made, (struct sockaddr *)&source, sizeof source) != 0)
            die(EXIT_FAILED, "cannot send from UDP port %d: %s; give the other end other --source-ports", port, strerror(errno));
        /* A payload that the MTU cannot hold is then an error, and not two packets. */
        setsockopt(made, IPPROTO_IP, IP_MTU_DISCOVER, &(int){IP_PMTUDISC_DO}, sizeof(int));
        traffic->sockets[i] = made;
    }
}

static void wait_until(int64_t due)
{
    int64_t wake = due - SLEEP_SLACK_NS;
    if (wake > monotonic_ns())
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){wake / NS_PER_SECOND, wake % NS_PER_SECOND}, NULL);
    while (monotonic_ns() < due) {
    }
}

static void *send_share(void *argument)
{
    Sender *sender = argument;
    const Traffic *traffic = sender->traffic;
    const double rate = sender->load.rate;
    const unsigned burst = rate > 0 ? (unsigned)MIN(1 + rate / BURSTS_PER_SECOND, LARGEST_BURST) : LARGEST_BURST;
    struct sockaddr_in target = traffic->target;
    struct mmsghdr packets[LARGEST_BURST];
    for (size_t i = 0; i < COUNT(packets); i++)
        packets[i].msg_hdr =
            (struct msghdr){.msg_name = &target, .msg_namelen = sizeof target, .msg_iov = &sender->payload, .msg_iovlen = 1};

    const int64_t end = sender->start + (int64_t)(sender->load.seconds * NS_PER_SECOND);
    size_t flow = sender->first_socket;
    while (sender->sent == 0 || monotonic_ns() < end) {
        int count = sendmmsg(traffic->sockets[flow], packets, burst, 0);
        if (count < 0 && errno != EINTR) {
            sender->error = errno;
            break;
        }
        sender->sent += (unsigned)MAX(count, 0);
        flow = flow + traffic->threads < traffic->socket_count ? flow + traffic->threads : sender->first_socket;
        if (rate > 0)
            wait_until(MIN(sender->start + (int64_t)((double)sender->sent / rate * NS_PER_SECOND), end));
    }
    return NULL;
}

static void check_error(const Sender *sender)
{
    if (sender->error == EMSGSIZE)
        die(EXIT_FAILED, "payloads of %zu bytes need an MTU of %zu on the whole way; raise it, or lower --payload-size",
            sender->load.payload, sender->load.payload + IP_AND_UDP_HEADERS);
    if (sender->error)
        die(EXIT_FAILED, "cannot send to %s: %s", inet_ntoa(sender->traffic->target.sin_addr), strerror(sender->error));
}

Sent traffic_send(const Traffic *traffic, Load load)
{
    uint8_t *payload = calloc(1, load.payload);
    if (!payload)
        die(EXIT_FAILED, "no memory for a packet");
    uint64_t stamp = htole64(load.stamp);
    memcpy(payload, &stamp, sizeof stamp);
    load.rate /= (double)traffic->threads;

    Sender senders[MAX_FLOWS];
    const int64_t start = monotonic_ns();
    for (size_t i = 0; i < traffic->threads; i++) {
        senders[i] =
            (Sender){.traffic = traffic, .load = load, .payload = {payload, load.payload}, .first_socket = i, .start = start};
        int error = pthread_create(&senders[i].thread, NULL, send_share, &senders[i]);
        if (error)
            die(EXIT_FAILED, "cannot start a thread: %s; lower --threads", strerror(error));
    }
    Sent sent = {0};
    for (size_t i = 0; i < traffic->threads; i++) {
        pthread_join(senders[i].thread, NULL);
        sent.packets += senders[i].sent;
    }
    sent.seconds = (double)(monotonic_ns() - start) / NS_PER_SECOND;
    free(payload);
    for (size_t i = 0; i < traffic->threads; i++)
        check_error(&senders[i]);
    return sent;
}
