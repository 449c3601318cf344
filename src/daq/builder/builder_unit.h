/* Holds each source's bulks until a round is complete, validates their fragments, and joins them into events. */
#pragma once

#include "fabric.h"
#include "options.h"
#include "roster.h"
#include "sink.h"

typedef struct {
    uint64_t built_events, incomplete_events;
    uint64_t lost_fragments; /* that the incomplete events lack */
    uint64_t bad_fragments;  /* those of them that arrived, but were wrong */
} Tally;

typedef struct {
    const Options *options;
    Sink sink;
    Schedule schedule;
    unsigned place;
    uint64_t round; /* the next to build */
    Tally tally;
    uint64_t arrived[MAX_NODES]; /* bulks from each source */
    Buffer **held;               /* for each credit, a bulk from each source */
} BuilderUnit;

void builder_unit_init(BuilderUnit *unit, const Options *options, Sink sink);
void builder_unit_free(BuilderUnit *unit);

/* Lets go of any bulk that a dead node sent for events after the last stretch's end. */
void builder_unit_begin_stretch(BuilderUnit *unit, const Roster *roster);

/* Holds the source's next bulk. Returns false if the source has no credit left. */
bool builder_unit_take(BuilderUnit *unit, unsigned source, Buffer *bulk);

/* Whether every source has either sent its bulk of the next round, or is gone. */
bool builder_unit_can_build(const BuilderUnit *unit, const Roster *roster);

/* Hands the round's events to the sink. `used` gets each source's buffer, which is free again, or NULL. */
void builder_unit_build(BuilderUnit *unit, Buffer **used);
