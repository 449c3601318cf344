#include "builder_unit.h"

#include <stdlib.h>

/* What is left of a bulk. Both are NULL if it never came. */
typedef struct {
    const uint8_t *next, *end;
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
    for (unsigned source = 0; source < roster->schedule.nodes; source++)
        if (unit->arrived[source] <= unit->round && !roster->members[source].dead)
            return false;
    return true;
}

/* Returns NULL for a fragment with a wrong header. Past a wrong length the rest of the bulk cannot be found. */
static const Fragment *next_fragment(Cursor *cursor, uint64_t event, unsigned source, uint32_t max_payload)
{
    const Fragment *fragment = (const Fragment *)cursor->next;
    const size_t left = (size_t)(cursor->end - cursor->next);
    if (left < sizeof *fragment || fragment->length > max_payload || fragment_size(fragment->length) > left)
        return NULL;
    cursor->next += fragment_size(fragment->length);
    return fragment->event == event && fragment->source == source && fragment->flags == 0 ? fragment : NULL;
}

void builder_unit_build(BuilderUnit *unit, Buffer **used)
{
    const Options *options = unit->options;
    const unsigned sources = options->config.schedule.nodes, max_payload = options->config.max_payload;
    const bool checks_payloads = !options->headers_only;
    Buffer **bulks = bulks_of(unit, unit->round);
    const uint64_t first = first_event(options->config.schedule, unit->round, options->self);
    const uint64_t end = first + ((const Header *)bulks[options->self]->data)->events;

    Cursor cursors[MAX_NODES];
    for (unsigned source = 0; source < sources; source++) {
        used[source] = unit->arrived[source] > unit->round ? bulks[source] : NULL;
        const uint8_t *data = used[source] ? used[source]->data : NULL;
        cursors[source] = data ? (Cursor){data + sizeof(Header), data + used[source]->size} : (Cursor){0};
    }
    const Fragment *fragments[MAX_NODES];
    for (uint64_t id = first; id < end; id++) {
        unsigned missing = 0;
        for (unsigned source = 0; source < sources; source++) {
            fragments[source] = next_fragment(&cursors[source], id, source, max_payload);
            if (!fragments[source] || (checks_payloads && !payload_is_right(fragments[source]))) {
                fragments[source] = NULL;
                missing++;
                unit->tally.bad_fragments += used[source] != NULL;
            }
        }
        unit->tally.built_events += missing == 0;
        unit->tally.incomplete_events += missing > 0;
        unit->tally.lost_fragments += missing;
        if (unit->sink.take)
            unit->sink.take(unit->sink.context, &(Event){id, sources, missing, fragments});
    }
    unit->round++;
}
