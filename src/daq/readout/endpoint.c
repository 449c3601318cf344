#include "endpoint.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "problem.h"

#define BATCH 32
#define WANTED_SOCKET_ROOM (4 << 20) /* the kernel grants no more than net.core.rmem_max */

/* An answer must come from the address that was asked, also on a machine that has several. */
typedef struct {
    struct sockaddr_in peer;
    alignas(struct cmsghdr) char own_address[CMSG_SPACE(sizeof(struct in_pktinfo))];
} Route;

typedef struct {
    Message messages[BATCH];
    Route routes[BATCH];
    struct iovec vectors[BATCH];
    struct mmsghdr headers[BATCH];
    unsigned count;
} Batch;

struct Endpoint {
    int socket;
    bool listens;
    unsigned taken; /* of those received */
    Batch received, outgoing;
};

static struct sockaddr_in resolve(const char *option, const char *host, int port)
{
    struct addrinfo *found = NULL;
    int error = getaddrinfo(host, NULL, &(struct addrinfo){.ai_family = AF_INET, .ai_socktype = SOCK_DGRAM}, &found);
    if (error != 0)
        die(EXIT_BAD_INPUT, "%s %s: %s; give an IPv4 address", option, host, gai_strerror(error));
    struct sockaddr_in address = *(struct sockaddr_in *)found->ai_addr;
    address.sin_port = htons((uint16_t)port);
    freeaddrinfo(found);
    return address;
}

static Endpoint *endpoint_new(bool listens)
{
    Endpoint *endpoint = calloc(1, sizeof *endpoint);
    int udp = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (!endpoint || udp < 0 || setsockopt(udp, SOL_SOCKET, SO_RCVBUF, &(int){WANTED_SOCKET_ROOM}, sizeof(int)) != 0 ||
        setsockopt(udp, IPPROTO_IP, IP_PKTINFO, &(int){listens}, sizeof(int)) != 0)
        die(EXIT_FAILED, "cannot open a UDP socket: %s", strerror(errno));
    endpoint->socket = udp;
    endpoint->listens = listens;
    return endpoint;
}

Endpoint *endpoint_listen(const char *host, int port)
{
    struct sockaddr_in address = resolve("--host", host, port);
    Endpoint *endpoint = endpoint_new(true);
    if (bind(endpoint->socket, (struct sockaddr *)&address, sizeof address) != 0)
        die(EXIT_FAILED, "cannot listen on %s, UDP port %d: %s; choose another %s", host, port, strerror(errno),
            errno == EADDRNOTAVAIL ? "--host" : "--port");
    return endpoint;
}

Endpoint *endpoint_connect(const char *host, int port)
{
    struct sockaddr_in address = resolve("--to", host, port);
    Endpoint *endpoint = endpoint_new(false);
    if (connect(endpoint->socket, (struct sockaddr *)&address, sizeof address) != 0)
        die(EXIT_FAILED, "cannot send to %s: %s; check --to and the route there", host, strerror(errno));
    return endpoint;
}

void endpoint_close(Endpoint *endpoint)
{
    close(endpoint->socket);
    free(endpoint);
}

int endpoint_port(const Endpoint *endpoint)
{
    struct sockaddr_in address = {0};
    getsockname(endpoint->socket, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    return ntohs(address.sin_port);
}

size_t endpoint_socket_room(const Endpoint *endpoint)
{
    int room = 0;
    getsockopt(endpoint->socket, SOL_SOCKET, SO_RCVBUF, &room, &(socklen_t){sizeof room});
    return (size_t)room;
}

static void describe(Batch *batch, unsigned index, size_t size, bool routed)
{
    Route *route = &batch->routes[index];
    struct msghdr *header = &batch->headers[index].msg_hdr;
    batch->vectors[index] = (struct iovec){message_datagram(&batch->messages[index]), size};
    *header = (struct msghdr){.msg_iov = &batch->vectors[index], .msg_iovlen = 1};
    if (routed) {
        header->msg_name = &route->peer;
        header->msg_namelen = sizeof route->peer;
        header->msg_control = route->own_address;
        header->msg_controllen = sizeof route->own_address;
    }
}

bool endpoint_wait(Endpoint *endpoint, int stop, int64_t nanoseconds)
{
    Batch *batch = &endpoint->received;
    endpoint->taken = batch->count = 0;
    struct pollfd watched[] = {{.fd = stop, .events = POLLIN}, {.fd = endpoint->socket, .events = POLLIN}};
    ppoll(watched, COUNT(watched), &(struct timespec){nanoseconds / NS_PER_SECOND, nanoseconds % NS_PER_SECOND}, NULL);
    if (watched[0].revents || !watched[1].revents)
        return !watched[0].revents;

    for (unsigned i = 0; i < BATCH; i++)
        describe(batch, i, MAX_DATAGRAM, endpoint->listens);
    /* MSG_TRUNC gives an overlong datagram its true size. An error says only that nobody listens, which retries deal with. */
    int count = recvmmsg(endpoint->socket, batch->headers, BATCH, MSG_DONTWAIT | MSG_TRUNC, NULL);
    for (; (int)batch->count < count; batch->count++)
        batch->messages[batch->count].size = batch->headers[batch->count].msg_len;
    return true;
}

const Message *endpoint_next(Endpoint *endpoint)
{
    return endpoint->taken < endpoint->received.count ? &endpoint->received.messages[endpoint->taken++] : NULL;
}

static Message *next_outgoing(void *context)
{
    Endpoint *endpoint = context;
    Batch *batch = &endpoint->outgoing;
    if (batch->count == BATCH)
        endpoint_flush(endpoint);
    if (endpoint->listens) {
        Route *route = &batch->routes[batch->count];
        *route = endpoint->received.routes[endpoint->taken - 1];
        /* The address stays, but the way back may lead through another interface. */
        memset(route->own_address + CMSG_LEN(offsetof(struct in_pktinfo, ipi_ifindex)), 0, sizeof(int));
    }
    return &batch->messages[batch->count++];
}

Outbox endpoint_outbox(Endpoint *endpoint)
{
    return (Outbox){next_outgoing, endpoint};
}

/* A datagram that the kernel refuses is lost like any other. */
void endpoint_flush(Endpoint *endpoint)
{
    Batch *batch = &endpoint->outgoing;
    for (unsigned i = 0; i < batch->count; i++)
        describe(batch, i, batch->messages[i].size, endpoint->listens);
    for (unsigned done = 0; done < batch->count;) {
        int sent = sendmmsg(endpoint->socket, batch->headers + done, batch->count - done, 0);
        done += sent > 0 ? (unsigned)sent : 1;
    }
    batch->count = 0;
}
