/* Where built events go. */
#pragma once

#include "fragment.h"
#include "problem.h"

typedef struct {
    uint64_t id;
    unsigned sources, missing; /* the event is whole if none is missing */
    const Fragment *fragments; /* by source; one that is missing has no header */
} Event;

/* Both functions are optional, and run on the node's own thread: a slow sink holds the whole run back. */
typedef struct {
    void *context;
    /* Gets the node's events in order. The fragments are only valid during the call. */
    void (*take)(void *context, const Event *event);
    /* Follows each bulk. Only if it returns true are the other nodes told that those events were built. */
    bool (*commit)(void *context, Problem *problem);
} Sink;
