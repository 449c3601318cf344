#include "ledger.h"

#include "cluster.h"
#include "event_file.h"

typedef struct {
    uint64_t whole, incomplete, missing, remote_bytes;
} Contents;

typedef struct {
    Ledger ledger;
    unsigned mortal; /* a bit for each node that died at some time */
    bool *seen;      /* by event id */
} Audit;

static uint64_t figure(const json_t *report, const char *key)
{
    assert_true(json_is_integer(json_object_get(report, key)));
    return (uint64_t)json_integer_value(json_object_get(report, key));
}

/* Returns a bit for each source that is there. */
static unsigned check_fragments(const Record *record, const uint8_t *bytes, unsigned builder, Contents *contents)
{
    unsigned sources = 0;
    const uint8_t *end = bytes + record->size;
    for (unsigned i = 0; i < record->fragments; i++) {
        const FragmentHeader *fragment = (const FragmentHeader *)bytes;
        assert_int_equal(fragment->event, record->event);
        assert_true(1U << fragment->source > sources);
        assert_true(payload_is_right((Fragment){fragment, (const uint64_t *)(fragment + 1)}));
        sources |= 1U << fragment->source;
        contents->remote_bytes += fragment->source == builder ? 0 : fragment_size(fragment->length);
        bytes += fragment_size(fragment->length);
    }
    assert_ptr_equal(bytes, end);
    assert_int_equal(record->fragments + record->missing, cluster.nodes);
    return sources;
}

/* No event may be in two files, or in one twice. */
static Contents read_events(Audit *audit, const char *path, unsigned node)
{
    Contents contents = {0};
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    FileHeader header;
    assert_int_equal(fread(&header, sizeof header, 1, file), 1);
    assert_true(header.nodes == cluster.nodes && header.builder == node);
    Record record;
    uint64_t bytes[64];
    for (uint64_t earliest = 0; fread(&record, sizeof record, 1, file) == 1; earliest = record.event + 1) {
        assert_in_range(record.event, earliest, audit->ledger.triggers - 1);
        assert_true(audit->mortal || record.event / BULK % cluster.nodes == node);
        assert_in_range(record.size, 1, sizeof bytes);
        if (fread(bytes, record.size, 1, file) != 1)
            break;
        assert_false(audit->seen[record.event]);
        audit->seen[record.event] = true;
        unsigned absent = ((1U << cluster.nodes) - 1) ^ check_fragments(&record, (const uint8_t *)bytes, node, &contents);
        assert_int_equal(absent & ~audit->mortal, 0);
        contents.whole += absent == 0;
        contents.incomplete += absent != 0;
        contents.missing += record.missing;
    }
    fclose(file);
    return contents;
}

static uint64_t count_events(Audit *audit, const char *path, unsigned node)
{
    Contents contents = read_events(audit, path, node);
    return contents.whole + contents.incomplete;
}

static void audit_deaths(Audit *audit, const json_t *entry, unsigned gone)
{
    const unsigned node = (unsigned)(json_string_value(json_object_get(entry, "node"))[1] - '0');
    const bool is_gone = gone >> node & 1;
    const uint64_t deaths = figure(entry, "deaths"), confirmed = figure(entry, "confirmed_events");
    assert_int_equal(deaths, cluster.restarts[node] + is_gone);
    assert_int_equal(json_is_true(json_object_get(entry, "rejoined")), !is_gone);
    uint64_t written = 0;
    for (unsigned life = 0; life < cluster.restarts[node]; life++)
        written += count_events(audit, cluster_earlier_file(node, life), node);
    if (is_gone && cluster_written(node) > 0)
        written += count_events(audit, cluster_file(node, "events"), node);
    assert_in_range(written, confirmed, confirmed + deaths * CREDITS * BULK);
    audit->ledger.confirmed += confirmed;
    audit->ledger.lost += figure(entry, "lost_events");
}

static void audit_survivor(Audit *audit, unsigned node, const json_t *dead_nodes)
{
    const json_t *report = cluster_report(node);
    Contents contents = read_events(audit, cluster_file(node, "events"), node);
    assert_int_equal(figure(report, "first_event") + figure(report, "triggers"), audit->ledger.triggers);
    assert_int_equal(figure(report, "built_events"), contents.whole);
    assert_int_equal(figure(report, "incomplete_events"), contents.incomplete);
    assert_int_equal(figure(report, "lost_fragments"), contents.missing);
    assert_int_equal(figure(report, "bad_fragments"), 0);
    assert_int_equal(figure(report, "first_event") > 0, cluster.restarts[node] > 0);
    assert_in_range(figure(report, "lost_events"), cluster.restarts[node] > 0 ? 0 : audit->ledger.lost, audit->ledger.lost);
    assert_true(json_equal(json_object_get(report, "dead_nodes"), dead_nodes));
    if (!audit->mortal)
        assert_int_equal(figure(report, "received_bytes"), contents.remote_bytes);
    audit->ledger.whole += contents.whole;
    audit->ledger.incomplete += contents.incomplete;
}

Ledger ledger_audit(unsigned gone)
{
    json_t *witness = json_deep_copy(cluster_report((unsigned)__builtin_ctz(~gone)));
    const json_t *dead_nodes = json_object_get(witness, "dead_nodes");
    Audit audit = {.ledger.triggers = figure(witness, "first_event") + figure(witness, "triggers"), .mortal = gone};
    audit.seen = test_calloc(audit.ledger.triggers, sizeof(bool));
    for (unsigned node = 0; node < cluster.nodes; node++)
        audit.mortal |= (unsigned)(cluster.restarts[node] > 0) << node;
    assert_int_equal(json_array_size(dead_nodes), __builtin_popcount(audit.mortal));
    for (size_t i = 0; i < json_array_size(dead_nodes); i++)
        audit_deaths(&audit, json_array_get(dead_nodes, i), gone);
    for (unsigned node = 0; node < cluster.nodes; node++)
        if (!(gone >> node & 1))
            audit_survivor(&audit, node, dead_nodes);
    test_free(audit.seen);
    json_decref(witness);
    const Ledger ledger = audit.ledger;
    assert_int_equal(ledger.whole + ledger.incomplete + ledger.confirmed + ledger.lost, ledger.triggers);
    return ledger;
}
