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

void readout_unit_begin_stretch(ReadoutUnit *unit)
{
    const Roster *roster = &unit->peers->roster;
    unit->generator.start = roster->schedule.start;
    unit->triggers = roster->schedule.start;
    unit->clock = roster->clock;
    unit->released_bulks = 0;
    unit->round = 0;
    unit->step = 0;
    /* A send to a dead node never completes. */
    for (size_t slot = 0; slot < unit->generator.ring_size; slot++)
        unit->generator.ring[slot].busy = false;
}

/* The first event of a bulk of this stretch. */
static uint64_t start_of(const ReadoutUnit *unit, uint64_t bulk)
{
    return unit->generator.start + bulk * unit->generator.bulk_events;
}

static uint64_t events_due(const ReadoutUnit *unit)
{
    const Options *options = unit->options;
    if (unit->peers->roster.phase >= STOPPING)
        return unit->peers->roster.plan.end;
    if (options->config.frequency == 0)
        return unit->peers->roster.event_limit;
    return MIN((uint64_t)(options->config.frequency * (double)unit->clock / NS_PER_SECOND), unit->peers->roster.event_limit);
}

static bool can_release(const ReadoutUnit *unit, uint64_t bulk)
{
    const Roster *roster = &unit->peers->roster;
    const unsigned nodes = roster->schedule.nodes, place = bulk % nodes;
    const unsigned step = (place + nodes - roster->members[roster->self].place - 1) % nodes;
    bool dispatched = bulk / nodes * nodes + step < unit->round * nodes + unit->step;
    return dispatched && (!generator_buffer(&unit->generator, bulk)->busy || roster->members[roster->node_in_place[place]].dead);
}

void readout_unit_acquire(ReadoutUnit *unit, int64_t clock)
{
    if (unit->held_back)
        unit->back_pressure += clock - unit->clock;
    unit->clock = clock;
    while (can_release(unit, unit->released_bulks))
        unit->released_bulks++;
    uint64_t due = events_due(unit), room = start_of(unit, unit->released_bulks + unit->generator.ring_size);
    /* A stretch ends with a whole bulk, so the next may begin ahead of the rate. */
    unit->triggers = MAX(unit->triggers, MIN(due, room));
    unit->held_back = due > room;
}

/* Returns false if the bulk must wait for its events or for a credit. */
static bool dispatch_to(ReadoutUnit *unit, unsigned place)
{
    const Roster *roster = &unit->peers->roster;
    const unsigned builder = roster->node_in_place[place];
    const Member *member = &roster->members[builder];
    const uint64_t first = first_event(roster->schedule, unit->round, place);
    const uint64_t end = MIN(first + roster->schedule.bulk_events, roster->plan_is_final ? roster->plan.end : UINT64_MAX);
    if (unit->triggers < end)
        return false;
    if (end <= first || member->dead)
        return true;
    if (unit->round >= member->built_rounds + unit->options->config.credits)
        return false;

    Header header = roster_header(roster, (uint32_t)(end - first));
    Buffer *bulk = generator_make(&unit->generator, unit->round * roster->schedule.nodes + place, header);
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
        if (!dispatch_to(unit, destination(roster->schedule, roster->members[roster->self].place, unit->step)))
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
    uint64_t full = MIN(roundup(unit->triggers + 1, unit->generator.bulk_events), unit->peers->roster.event_limit);
    return (int64_t)fmin(ceil((double)full / frequency * NS_PER_SECOND) - (double)unit->clock, NS_PER_SECOND);
}

double readout_unit_occupancy(const ReadoutUnit *unit)
{
    uint64_t released = MIN(start_of(unit, unit->released_bulks), unit->triggers);
    return 100 * (double)(unit->triggers - released) / (double)(unit->generator.ring_size * unit->generator.bulk_events);
}
