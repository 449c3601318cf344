// The gateway's requests. A thread of its own reads them, so that the gateway's end is noticed even while
// the main thread is stuck in a name lookup or a handshake.
#pragma once

#include <open62541/plugin/eventloop.h>
#include <sys/queue.h>

typedef struct Request {
    STAILQ_ENTRY(Request) link;
    size_t size;
    uint8_t bytes[];
} Request;

// From now on, each request and the end of the input wake the loop.
void inbox_open(UA_EventLoop *loop);

// The oldest request, which the caller frees, or NULL.
Request *inbox_take(void);

// Whether the input has ended and all its requests are taken.
bool inbox_finished(void);
