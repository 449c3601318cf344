/* A UDP socket that receives and sends in batches. */
#pragma once

#include "message.h"

typedef struct Endpoint Endpoint;

/* Both end the program if they fail. Port 0 is any free one. */
Endpoint *endpoint_listen(const char *host, int port);
Endpoint *endpoint_connect(const char *host, int port);
void endpoint_close(Endpoint *endpoint);

int endpoint_port(const Endpoint *endpoint);
size_t endpoint_socket_room(const Endpoint *endpoint);

/* Returns false once `stop` is readable. Otherwise it has taken in a batch of messages, if any came in time. */
bool endpoint_wait(Endpoint *endpoint, int stop, int64_t nanoseconds);

/* The next of that batch, or NULL. */
const Message *endpoint_next(Endpoint *endpoint);

/* It leads to the connected peer, or else to the sender of the message that endpoint_next gave last. */
Outbox endpoint_outbox(Endpoint *endpoint);
void endpoint_flush(Endpoint *endpoint);
