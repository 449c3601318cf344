/* Sends UDP packets at a steady rate, from several ports so that a NIC spreads them over its queues. */
#pragma once

#include <netinet/in.h>

#include "options.h"

typedef struct {
    struct sockaddr_in target;
    int sockets[MAX_FLOWS];
    size_t socket_count, threads;
} Traffic;

typedef struct {
    uint64_t stamp; /* each payload's first bytes */
    size_t payload;
    double rate; /* packets a second, or 0 for as many as it can */
    double seconds;
} Load;

typedef struct {
    uint64_t packets;
    double seconds;
} Sent;

/* Without `source_ports`, it takes free ones. A failure here ends the program. */
void traffic_open(Traffic *traffic, struct sockaddr_in target, Range source_ports, size_t threads);
Sent traffic_send(const Traffic *traffic, Load load);
