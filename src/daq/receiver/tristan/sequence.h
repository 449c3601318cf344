/* Finds loss that no counter of this machine sees, from the ids that each sender gives its events. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

#include "basics.h"
#include "figures.h"

#define MAX_SENDERS 1024
#define MAX_HOLES 64

/* How long a hole waits for a late packet before it counts as loss. Counters never fall, so it cannot count sooner. */
#define HOLE_PATIENCE_NS (2 * NS_PER_SECOND)

/* A position is an id that does not wrap. */
typedef struct {
    uint64_t start, end;
    int64_t opened; /* monotonic nanoseconds */
} Hole;

typedef struct {
    uint64_t position;  /* of the next id */
    uint64_t timestamp; /* of the newest packet */
    unsigned distrust;  /* packets until the timestamps are believed again */
    size_t hole_count;
    Hole holes[MAX_HOLES]; /* the oldest first */
} Sequence;

/* One worker's. Start with zeros, and set the first field. */
typedef struct {
    size_t events_per_packet;

    struct {
        uint64_t sender; /* 0 in a free slot */
        Sequence *sequence;
    } slots[2 * MAX_SENDERS];
    Sequence all[MAX_SENDERS];
    atomic_size_t count;

    pthread_mutex_t lock; /* of the holes. A packet in order never takes it */
    _Atomic uint64_t gaps, missing_events;
} Sequences;

typedef struct {
    uint32_t address;
    uint16_t port;
    uint16_t first_id, last_id;
    uint64_t timestamp; /* of the first event; 0 in a waveform, which has none */
    int64_t arrived;    /* monotonic nanoseconds */
} PacketIds;

/* Only the worker may call it. Senders after the first MAX_SENDERS are not followed. */
void sequence_follow(Sequences *sequences, PacketIds packet, Figures *figures);

/* Counts the holes that were opened before this time as loss. Any thread may call it. */
void sequence_settle(Sequences *sequences, int64_t opened_before);
