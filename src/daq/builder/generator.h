/* Stands in for the readout board: a ring of bulks, laid out in advance with fragments of Gaussian sizes. */
#pragma once

#include "fabric.h"
#include "options.h"

typedef struct {
    Buffer *ring;
    size_t ring_size;
    unsigned bulk_events;
    bool renews_payloads;
    uint32_t *offsets; /* for each bulk, where its fragments begin and the last one ends */
} Generator;

Generator generator_new(const Options *options, Buffer *ring, size_t ring_size);
void generator_free(Generator *generator);

static inline Buffer *generator_buffer(const Generator *generator, uint64_t bulk)
{
    return &generator->ring[bulk % generator->ring_size];
}

/* Gives the bulk's buffer the fragments of its first `events` events, after room for a Header. */
Buffer *generator_make(const Generator *generator, uint64_t bulk, unsigned events);
