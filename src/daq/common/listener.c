#include "listener.h"

#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

int bind_tcp(const char *host, int port, Problem *problem)
{
    char service[12];
    snprintf(service, sizeof service, "%d", port);
    struct addrinfo *addresses = NULL;
    int error = getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &addresses);
    if (error != 0) {
        refuse(problem, "cannot listen on %s: %s", host, gai_strerror(error));
        errno = EADDRNOTAVAIL;
        return -1;
    }
    int bound = socket(addresses->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (bound < 0 || setsockopt(bound, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(bound, addresses->ai_addr, addresses->ai_addrlen) != 0) {
        error = errno;
        refuse(problem, "cannot listen on %s port %d: %s", host, port, strerror(error));
        if (bound >= 0)
            close(bound);
        bound = -1;
    }
    freeaddrinfo(addresses);
    errno = error;
    return bound;
}
