/* Stands in for the readout board: a ring of bulks, laid out in advance with fragments of Gaussian sizes. */
#pragma once

#include "fabric.h"
#include "message.h"
#include "options.h"

typedef struct {
    Buffer *ring;
    size_t ring_size;
    unsigned bulk_events;
    bool renews_payloads;
    uint64_t start; /* the first event of bulk 0 */
} Generator;

Generator generator_new(const Options *options, Buffer *ring, size_t ring_size);

static inline Buffer *generator_buffer(const Generator *generator, uint64_t bulk)
{
    return &generator->ring[bulk % generator->ring_size];
}

/* Turns the bulk's buffer into a message with this header. Only the last bulk of a run may have fewer events than fit. */
Buffer *generator_make(const Generator *generator, uint64_t number, Header header);
