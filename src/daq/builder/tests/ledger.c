#include "ledger.h"

#include "cluster.h"
#include "event_file.h"

typedef struct {
    uint64_t whole, incomplete, remote_bytes;
} Contents;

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

/* The file must hold exactly the node's events, in order and from the first on, so none can be in two files or in one twice. */
static Contents read_events(unsigned node, unsigned dead_node)
{
    Contents contents = {0};
    FILE *file = fopen(cluster_file(node, "events"), "r");
    assert_non_null(file);
    FileHeader header;
    assert_int_equal(fread(&header, sizeof header, 1, file), 1);
    assert_true(header.nodes == cluster.nodes && header.builder == node);
    Record record;
    uint64_t bytes[64];
    for (uint64_t count = 0; fread(&record, sizeof record, 1, file) == 1; count++) {
        assert_int_equal(record.event, (count / BULK * cluster.nodes + node) * BULK + count % BULK);
        assert_in_range(record.size, 1, sizeof bytes);
        if (fread(bytes, record.size, 1, file) != 1)
            break;
        unsigned absent = ((1U << cluster.nodes) - 1) ^ check_fragments(&record, (const uint8_t *)bytes, node, &contents);
        /* Only the dead node's fragments may be absent, and they never come back. */
        assert_true(absent ? dead_node != NOBODY && absent == 1U << dead_node : contents.incomplete == 0);
        contents.whole += absent == 0;
        contents.incomplete += absent != 0;
    }
    fclose(file);
    return contents;
}

static void audit_survivor(Ledger *ledger, unsigned node, unsigned dead_node)
{
    const json_t *report = cluster_report(node), *dead = json_object_get(report, "dead_nodes");
    Contents contents = read_events(node, dead_node);
    assert_int_equal(figure(report, "triggers"), ledger->triggers);
    assert_int_equal(figure(report, "built_events"), contents.whole);
    assert_int_equal(figure(report, "incomplete_events"), contents.incomplete);
    assert_int_equal(figure(report, "lost_fragments"), contents.incomplete);
    assert_int_equal(figure(report, "bad_fragments"), 0);
    assert_int_equal(figure(report, "lost_events"), ledger->lost);
    assert_int_equal(json_array_size(dead), dead_node != NOBODY);
    if (dead_node == NOBODY)
        assert_int_equal(figure(report, "received_bytes"), contents.remote_bytes);
    else
        assert_int_equal(figure(json_array_get(dead, 0), "confirmed_events"), ledger->confirmed);
    ledger->whole += contents.whole;
    ledger->incomplete += contents.incomplete;
}

Ledger ledger_audit(unsigned dead_node)
{
    const json_t *witness = cluster_report(dead_node == 0 ? 1 : 0);
    Ledger ledger = {.triggers = figure(witness, "triggers")};
    if (dead_node != NOBODY) {
        const json_t *dead = json_array_get(json_object_get(witness, "dead_nodes"), 0);
        assert_string_equal(json_string_value(json_object_get(dead, "node")), ((char[]){'n', (char)('0' + dead_node), '\0'}));
        ledger.confirmed = figure(dead, "confirmed_events");
        ledger.lost = figure(dead, "lost_events");
    }
    if (dead_node != NOBODY && cluster_written(dead_node) > 0)
        assert_in_range(read_events(dead_node, NOBODY).whole, ledger.confirmed, ledger.confirmed + CREDITS * BULK);
    for (unsigned node = 0; node < cluster.nodes; node++)
        if (node != dead_node)
            audit_survivor(&ledger, node, dead_node);
    assert_int_equal(ledger.whole + ledger.incomplete + ledger.confirmed + ledger.lost, ledger.triggers);
    return ledger;
}
