#include "builder_unit.h"

#include <stdlib.h>
#include <string.h>

/* Walks through one source's bulk. */
typedef struct {
    Fragment next;
    unsigned left; /* 0 for a bulk that never came, or whose payloads cannot be told apart */
    bool arrived;
    bool flawless; /* no fragment needs another look */
} Cursor;

void builder_unit_init(BuilderUnit *unit, const Options *options, Sink sink)
{
    const Config *config = &options->config;
    *unit = (BuilderUnit){
        .options = options, .sink = sink, .held = calloc((size_t)config->credits * config->schedule.nodes, sizeof(Buffer *))};
    if (!unit->held)
        die(EXIT_FAILED, "no memory for the builder unit");
}

void builder_unit_free(BuilderUnit *unit)
{
    free(unit->held);
}

void builder_unit_begin_stretch(BuilderUnit *unit, const Roster *roster)
{
    unit->schedule = roster->schedule;
    unit->place = roster->members[roster->self].place;
    unit->round = 0;
    memset(unit->arrived, 0, sizeof unit->arrived);
}

static Buffer **bulks_of(const BuilderUnit *unit, uint64_t round)
{
    const Config *config = &unit->options->config;
    return unit->held + round % config->credits * config->schedule.nodes;
}

bool builder_unit_take(BuilderUnit *unit, unsigned source, Buffer *bulk)
{
    if (unit->arrived[source] >= unit->round + unit->options->config.credits)
        return false;
    bulks_of(unit, unit->arrived[source]++)[source] = bulk;
    return true;
}

bool builder_unit_can_build(const BuilderUnit *unit, const Roster *roster)
{
    for (unsigned source = 0; source < roster->nodes; source++)
        if (unit->arrived[source] <= unit->round && roster_is_living(roster, source))
            return false;
    return true;
}

static bool header_is_right(const FragmentHeader *header, uint64_t event, unsigned source, uint32_t max_payload)
{
    return header->event == event && header->source == source && header->flags == 0 && header->length <= max_payload;
}

static Cursor open_bulk(const Options *options, const Buffer *buffer, uint64_t first, unsigned source)
{
    Bulk *bulk = buffer->data;
    const unsigned events = bulk->header.events, max_payload = options->config.max_payload;
    if (sizeof(Bulk) + events * sizeof(FragmentHeader) > buffer->size)
        return (Cursor){.arrived = true};
    size_t words = 0;
    bool flawless = options->headers_only;
    for (unsigned i = 0; i < events; i++) {
        words += payload_words(bulk->fragments[i].length);
        if (!header_is_right(&bulk->fragments[i], first + i, source, max_payload))
            flawless = false;
    }
    if (sizeof(Bulk) + events * sizeof(FragmentHeader) + 8 * words != buffer->size)
        return (Cursor){.arrived = true};
    return (Cursor){{bulk->fragments, bulk_payloads(bulk)}, events, true, flawless};
}

static Fragment next_fragment(const Options *options, Cursor *cursor, uint64_t event, unsigned source)
{
    if (cursor->left == 0)
        return (Fragment){0};
    const Fragment fragment = cursor->next;
    cursor->next = (Fragment){fragment.header + 1, fragment.payload + payload_words(fragment.header->length)};
    cursor->left--;
    bool right = cursor->flawless || (header_is_right(fragment.header, event, source, options->config.max_payload) &&
                                      (options->headers_only || payload_is_right(fragment)));
    return right ? fragment : (Fragment){0};
}

static void build_event(BuilderUnit *unit, Cursor *cursors, uint64_t id)
{
    Fragment fragments[MAX_NODES];
    Event event = {id, unit->options->config.schedule.nodes, 0, fragments};
    for (unsigned source = 0; source < event.sources; source++) {
        fragments[source] = next_fragment(unit->options, &cursors[source], id, source);
        event.missing += !fragments[source].header;
        unit->tally.bad_fragments += !fragments[source].header && cursors[source].arrived;
    }
    unit->tally.built_events += event.missing == 0;
    unit->tally.incomplete_events += event.missing > 0;
    unit->tally.lost_fragments += event.missing;
    if (unit->sink.take)
        unit->sink.take(unit->sink.context, &event);
}

void builder_unit_build(BuilderUnit *unit, Buffer **used)
{
    const Options *options = unit->options;
    Buffer **bulks = bulks_of(unit, unit->round);
    const uint64_t first = first_event(unit->schedule, unit->round, unit->place);
    const unsigned events = ((const Header *)bulks[options->self]->data)->events;

    Cursor cursors[MAX_NODES];
    bool all_whole = true;
    for (unsigned source = 0; source < options->config.schedule.nodes; source++) {
        used[source] = unit->arrived[source] > unit->round ? bulks[source] : NULL;
        cursors[source] = used[source] ? open_bulk(options, used[source], first, source) : (Cursor){0};
        all_whole &= cursors[source].flawless && cursors[source].left >= events;
    }
    if (all_whole && !unit->sink.take)
        unit->tally.built_events += events;
    else
        for (uint64_t id = first; id < first + events; id++)
            build_event(unit, cursors, id);
    unit->round++;
}
