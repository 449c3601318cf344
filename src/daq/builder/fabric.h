/* The transport: a libfabric message endpoint to each other node, and one registered region cut into equal buffers.
 * One thread uses it. The handlers run only inside fabric_poll, fabric_wait and fabric_call. */
#pragma once

#include <stddef.h>

#include "config.h"

typedef struct {
    void *data;
    size_t size;   /* of the message in it */
    unsigned link; /* the node that it came from, or goes to */
    bool busy;     /* from a send until it may be written again */
} Buffer;

typedef struct {
    void *context;
    /* Returns the link to accept the caller on, or -1 and a reason to give it. */
    int (*called)(void *context, const void *greeting, size_t size, uint8_t *refusal);
    void (*connected)(void *context, unsigned link);
    /* The link is closed by now. `refusal` is the other side's reason for turning a call down, or 0. */
    void (*lost)(void *context, unsigned link, const char *cause, uint8_t refusal);
    /* The buffer is the handler's until fabric_recycle. */
    void (*received)(void *context, Buffer *buffer);
} FabricHandlers;

typedef struct {
    const char *provider;
    const Endpoint *endpoints;
    unsigned nodes, self;
    size_t buffer_size, send_buffers;
    unsigned depth; /* receives posted on each link, and the most sends that may be under way on it */
    FabricHandlers handlers;
} FabricSetup;

typedef struct Fabric Fabric;

/* Listens on this node's endpoint, or returns NULL. */
Fabric *fabric_open(const FabricSetup *setup, Problem *problem);
void fabric_close(Fabric *fabric);

/* Hands out an array of the send buffers. */
Buffer *fabric_take_buffers(Fabric *fabric, size_t count);

/* These three report a failure through `lost`. */
void fabric_call(Fabric *fabric, unsigned link, const void *greeting, size_t size);
void fabric_send(Fabric *fabric, unsigned link, Buffer *buffer);
void fabric_recycle(Fabric *fabric, Buffer *received);

bool fabric_is_open(const Fabric *fabric, unsigned link);
void fabric_hang_up(Fabric *fabric, unsigned link);

/* Moves data, without waiting. Returns whether any transfer ended. Afterwards, no closed link holds a buffer. */
bool fabric_poll(Fabric *fabric);

/* Sleeps until there is something to poll for, and looks after the connections. Returns whether `other` is readable. */
bool fabric_wait(Fabric *fabric, int64_t nanoseconds, int other);
