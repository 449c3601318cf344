/* Who builds what. Events are cut into bulks, and in each round every builder gets one bulk: the one in place i the i-th. */
#pragma once

#include <stdint.h>
#include <sys/param.h>

typedef struct {
    unsigned nodes, bulk_events;
    uint64_t start; /* the first event of round 0 */
} Schedule;

static inline uint64_t first_event(Schedule schedule, uint64_t round, unsigned place)
{
    return schedule.start + (round * schedule.nodes + place) * schedule.bulk_events;
}

/* How many of the events before `end` belong to the builder in this place. */
static inline uint64_t events_of(Schedule schedule, unsigned place, uint64_t end)
{
    uint64_t rounds = (MAX(end, schedule.start) - schedule.start) / ((uint64_t)schedule.nodes * schedule.bulk_events);
    uint64_t first = first_event(schedule, rounds, place);
    return rounds * schedule.bulk_events + (end > first ? MIN(end - first, schedule.bulk_events) : 0);
}

/* Each readout unit begins a round at its neighbour and ends it at home, so no two send to one builder at once. */
static inline unsigned destination(Schedule schedule, unsigned source, unsigned step)
{
    return (source + 1 + step) % schedule.nodes;
}
