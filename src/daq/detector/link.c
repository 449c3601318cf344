#include "link.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <string.h>

static struct sockaddr_in resolve(const Options *options)
{
    struct addrinfo *found = NULL;
    int error = getaddrinfo(options->host, NULL, &(struct addrinfo){.ai_family = AF_INET, .ai_socktype = SOCK_DGRAM}, &found);
    if (error != 0)
        die(EXIT_BAD_INPUT, "--to %s: %s; give the receiver's IPv4 address", options->host, gai_strerror(error));
    struct sockaddr_in address;
    memcpy(&address, found->ai_addr, sizeof address);
    freeaddrinfo(found);
    address.sin_port = htons((uint16_t)options->port);
    return address;
}

/* The sockets are not connected, so that, like a detector, they send whether or not anyone listens. */
void link_open(Link *link, const Options *options)
{
    link->receiver = resolve(options);
    bool is_local = ntohl(link->receiver.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    for (int tile = 0; tile < options->tiles; tile++) {
        int port = options->source_ports.first ? (int)options->source_ports.first + tile : 0;
        struct sockaddr_in source = {.sin_family = AF_INET,
                                     .sin_port = htons((uint16_t)port),
                                     .sin_addr.s_addr = htonl(is_local ? INADDR_LOOPBACK : INADDR_ANY)};
        link->sockets[tile] = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
        if (link->sockets[tile] < 0 || bind(link->sockets[tile], (struct sockaddr *)&source, sizeof source) != 0)
            die(EXIT_FAILED, "cannot send from UDP port %d: %s; choose other --source-ports", port, strerror(errno));
    }
}

void link_send(Link *link, int tile, struct iovec *payloads, size_t count)
{
    struct mmsghdr messages[MAX_BATCH];
    for (size_t i = 0; i < count; i++)
        messages[i].msg_hdr = (struct msghdr){
            .msg_name = &link->receiver, .msg_namelen = sizeof link->receiver, .msg_iov = &payloads[i], .msg_iovlen = 1};
    for (size_t done = 0; done < count;) {
        int sent = sendmmsg(link->sockets[tile], messages + done, (unsigned)(count - done), 0);
        if (sent < 0 && errno != EINTR)
            die(EXIT_FAILED, "cannot send to %s: %s; check --to and the route there", inet_ntoa(link->receiver.sin_addr),
                strerror(errno));
        done += sent > 0 ? (size_t)sent : 0;
    }
}
