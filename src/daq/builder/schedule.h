/* Who builds what. Events are cut into bulks, and in each round every node builds one bulk: node i the i-th. */
#pragma once

#include <stdint.h>
#include <sys/param.h>

typedef struct {
    unsigned nodes, bulk_events;
} Schedule;

static inline uint64_t first_event(Schedule schedule, uint64_t round, unsigned builder)
{
    return (round * schedule.nodes + builder) * schedule.bulk_events;
}

/* How many of the events before `end` belong to this builder. */
static inline uint64_t events_of(Schedule schedule, unsigned builder, uint64_t end)
{
    uint64_t rounds = end / first_event(schedule, 1, 0), first = first_event(schedule, rounds, builder);
    return rounds * schedule.bulk_events + (end > first ? MIN(end - first, schedule.bulk_events) : 0);
}

/* Each readout unit begins a round at its neighbour and ends it at home, so no two send to one builder at once. */
static inline unsigned destination(Schedule schedule, unsigned source, unsigned step)
{
    return (source + 1 + step) % schedule.nodes;
}
