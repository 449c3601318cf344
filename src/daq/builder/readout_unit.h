/* Takes events from the generator at the set rate, and pushes them in bulks to their builders. */
#pragma once

#include "builder_unit.h"
#include "generator.h"
#include "peers.h"

typedef struct {
    const Options *options;
    Peers *peers;
    BuilderUnit *local;
    Generator generator;

    uint64_t triggers;
    uint64_t released_bulks; /* of this stretch; the ring holds the events from here to `triggers` */
    uint64_t round;          /* with `step`, the next bulk to dispatch */
    unsigned step;

    bool held_back;               /* events are due, but the ring is full */
    int64_t clock, back_pressure; /* nanoseconds of the run, and those of them spent held back */
} ReadoutUnit;

ReadoutUnit readout_unit_new(const Options *options, Peers *peers, BuilderUnit *local);

/* Call it once every bulk of the last stretch has been built, or its builder buried. */
void readout_unit_begin_stretch(ReadoutUnit *unit);

/* The rate controller: takes in the events that are due so long into the run, as far as the ring has room. */
void readout_unit_acquire(ReadoutUnit *unit, int64_t clock);

/* Sends what it can of the current round. Returns whether there was anything. */
bool readout_unit_dispatch(ReadoutUnit *unit);

/* Nanoseconds until the rate fills another bulk, or INT64_MAX if it is not the rate that the unit waits for. */
int64_t readout_unit_patience(const ReadoutUnit *unit);

/* In percent. */
double readout_unit_occupancy(const ReadoutUnit *unit);
