/* Sets up the UDP sockets that share a port. */
#pragma once

#include "settings.h"

/* Opens one socket for each worker. A port of 0 is replaced with a free one. */
bool rx_udp_open_group(const RxSettings *settings, uint16_t *port, int *sockets, RxError *error);

/* Lets no further datagram in. Those that wait can still be read. */
void rx_udp_refuse_all(int socket);
