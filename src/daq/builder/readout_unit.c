#include "readout_unit.h"

#include <math.h>

ReadoutUnit readout_unit_new(const Options *options, Peers *peers, BuilderUnit *local)
{
    size_t ring_size = (size_t)options->config.schedule.nodes * options->config.credits;
    return (ReadoutUnit){.options = options,
                         .peers = peers,
                         .local = local,
                         .generator = generator_new(options, fabric_take_buffers(peers->fabric, ring_size), ring_size)};
}

static uint64_t event_limit(const Options *options)
{
    return options->events ? (uint64_t)options->events : UINT64_MAX;
}

static uint64_t events_due(const ReadoutUnit *unit)
{
    const Options *options = unit->options;
    if (unit->peers->roster.phase >= STOPPING)
        return unit->peers->roster.end;
    if (options->config.frequency == 0)
        return event_limit(options);
    return MIN((uint64_t)(options->config.frequency * (double)unit->clock / NS_PER_SECOND), event_limit(options));
}

static bool can_release(const ReadoutUnit *unit, uint64_t bulk)
{
    const Roster *roster = &unit->peers->roster;
    const unsigned nodes = roster->schedule.nodes, builder = bulk % nodes, step = (builder + nodes - roster->self - 1) % nodes;
    bool dispatched = bulk / nodes * nodes + step < unit->round * nodes + unit->step;
    return dispatched && (!generator_buffer(&unit->generator, bulk)->busy || roster->members[builder].dead);
}

void readout_unit_acquire(ReadoutUnit *unit, int64_t clock)
{
    if (unit->held_back)
        unit->back_pressure += clock - unit->clock;
    unit->clock = clock;
    while (can_release(unit, unit->released_bulks))
        unit->released_bulks++;
    uint64_t due = events_due(unit), room = (unit->released_bulks + unit->generator.ring_size) * unit->generator.bulk_events;
    unit->triggers = MIN(due, room);
    unit->held_back = due > room;
}

/* Returns false if the bulk must wait for its events or for a credit. */
static bool dispatch_to(ReadoutUnit *unit, unsigned builder)
{
    const Roster *roster = &unit->peers->roster;
    const Member *member = &roster->members[builder];
    const uint64_t first = first_event(roster->schedule, unit->round, builder);
    const uint64_t end = MIN(first + roster->schedule.bulk_events, roster->end_is_final ? roster->end : UINT64_MAX);
    if (unit->triggers < end)
        return false;
    if (end <= first || member->dead)
        return true;
    if (unit->round >= member->built_rounds + unit->options->config.credits)
        return false;

    Header header = roster_header(roster, (uint32_t)(end - first));
    Buffer *bulk = generator_make(&unit->generator, unit->round * roster->schedule.nodes + builder, header);
    if (builder == roster->self) {
        bulk->busy = true;
        builder_unit_take(unit->local, builder, bulk);
    } else {
        peers_send_bulk(unit->peers, builder, bulk);
    }
    return true;
}

bool readout_unit_dispatch(ReadoutUnit *unit)
{
    const Roster *roster = &unit->peers->roster;
    const unsigned first_step = unit->step;
    if (first_event(roster->schedule, unit->round, 0) >= unit->triggers)
        return false;
    for (; unit->step < roster->schedule.nodes; unit->step++)
        if (!dispatch_to(unit, destination(roster->schedule, roster->self, unit->step)))
            return unit->step > first_step;
    unit->round++;
    unit->step = 0;
    return true;
}

int64_t readout_unit_patience(const ReadoutUnit *unit)
{
    const double frequency = unit->options->config.frequency;
    if (unit->held_back || frequency == 0 || unit->peers->roster.phase != RUNNING)
        return INT64_MAX;
    uint64_t full = MIN(roundup(unit->triggers + 1, unit->generator.bulk_events), event_limit(unit->options));
    return (int64_t)fmin(ceil((double)full / frequency * NS_PER_SECOND) - (double)unit->clock, NS_PER_SECOND);
}

double readout_unit_occupancy(const ReadoutUnit *unit)
{
    uint64_t released = MIN(unit->released_bulks * unit->generator.bulk_events, unit->triggers);
    return 100 * (double)(unit->triggers - released) / (double)(unit->generator.ring_size * unit->generator.bulk_events);
}
