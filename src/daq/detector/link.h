/* The tiles' sockets. A failure ends the program. */
#pragma once

#include <netinet/in.h>
#include <sys/uio.h>

#include "options.h"

#define MAX_BATCH 64

typedef struct {
    struct sockaddr_in receiver;
    int sockets[MAX_TILES];
} Link;

void link_open(Link *link, const Options *options);

/* Sends up to MAX_BATCH packets. */
void link_send(Link *link, int tile, struct iovec *payloads, size_t count);
