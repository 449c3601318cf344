/* The schedule, the generator, the builder unit and the event file, without a network. */
#include <stdlib.h>
#include <unistd.h>

#include "builder_unit.h"
#include "event_file.h"
#include "generator.h"
#include "tests/testing.h"

#define NODES 3
#define EVENTS 10

static Options options;
static Buffer bulks[NODES];
static BuilderUnit unit;
static Roster roster;
static char pattern[EVENTS + 1]; /* for each event, the digit of the source that it lacks, or a dot */

static void configure(unsigned bulk_events)
{
    options = (Options){
        .config = {.mean = 200, .deviation = 20, .max_payload = 280, .credits = 1, .schedule = {NODES, bulk_events, 0}}};
    roster_init(&roster, options.config.schedule, 0, UINT64_MAX);
}

static void generate(unsigned source)
{
    options.self = source;
    bulks[source].data = realloc(bulks[source].data, buffer_size(&options.config));
    Generator generator = generator_new(&options, &bulks[source], 1);
    generator_make(&generator, 0, (Header){.events = generator.bulk_events});
    options.self = 0;
}

static FragmentHeader *header_at(unsigned source, unsigned index)
{
    return &((Bulk *)bulks[source].data)->fragments[index];
}

static void note(void *context, const Event *event)
{
    pattern[event->id] = '.';
    for (unsigned source = 0; source < event->sources; source++)
        if (!event->fragments[source].header)
            pattern[event->id] = (char)('0' + source);
    assert_int_equal(event->missing, pattern[event->id] != '.');
}

static int hold_two_bulks(void **state)
{
    configure(EVENTS);
    builder_unit_init(&unit, &options, (Sink){.take = note});
    builder_unit_begin_stretch(&unit, &roster);
    for (unsigned source = 0; source < NODES; source++)
        generate(source);
    return !builder_unit_take(&unit, 0, &bulks[0]) || !builder_unit_take(&unit, 1, &bulks[1]);
}

static int free_unit(void **state)
{
    builder_unit_free(&unit);
    return 0;
}

static void assert_builds(const char *expected, uint64_t incomplete, uint64_t bad)
{
    Buffer *used[NODES];
    assert_true(builder_unit_can_build(&unit, &roster));
    builder_unit_build(&unit, used);
    assert_string_equal(pattern, expected);
    assert_memory_equal(&unit.tally, (&(Tally){EVENTS - incomplete, incomplete, incomplete, bad}), sizeof(Tally));
}

static void waits_for_the_living_but_not_for_the_dead(void **state)
{
    roster_bury(&roster, 1); /* whose bulk came in time */
    assert_false(builder_unit_can_build(&unit, &roster));
    roster_bury(&roster, 2);
    assert_builds("2222222222", EVENTS, 0);
}

static void takes_no_bulk_without_a_credit(void **state)
{
    assert_false(builder_unit_take(&unit, 1, &bulks[1]));
    assert_true(builder_unit_take(&unit, 2, &bulks[2]));
    assert_builds("..........", 0, 0);
    assert_true(builder_unit_take(&unit, 1, &bulks[1]));
}

static void leaves_out_fragments_with_a_wrong_header(void **state)
{
    options.headers_only = true;
    header_at(1, 0)->event += UINT64_C(1) << 40;
    header_at(2, 1)->source = 1;
    header_at(0, 2)->flags = 1;
    header_at(1, 8)->length += 160;
    header_at(1, 9)->length -= 160;
    builder_unit_take(&unit, 2, &bulks[2]);
    assert_builds("120.....1.", 4, 4);
}

static void leaves_out_fragments_with_a_wrong_byte(void **state)
{
    bulk_payloads(bulks[1].data)[0] ^= 1;
    ((uint8_t *)bulks[2].data)[bulks[2].size - 8] ^= 0x80;
    builder_unit_take(&unit, 2, &bulks[2]);
    assert_builds("1........2", 2, 2);
}

static void leaves_out_a_bulk_whose_lengths_do_not_add_up(void **state)
{
    header_at(2, 4)->length += 8;
    builder_unit_take(&unit, 2, &bulks[2]);
    assert_builds("2222222222", EVENTS, EVENTS);
}

static void leaves_out_a_bulk_that_claims_too_many_fragments(void **state)
{
    ((Header *)bulks[2].data)->events = UINT32_MAX;
    builder_unit_take(&unit, 2, &bulks[2]);
    assert_builds("2222222222", EVENTS, EVENTS);
}

static void validates_headers_even_if_nobody_takes_the_events(void **state)
{
    options.headers_only = true;
    unit.sink.take = NULL;
    memset(pattern, 0, sizeof pattern);
    header_at(1, 4)->flags = 1;
    builder_unit_take(&unit, 2, &bulks[2]);
    assert_builds("", 1, 1);
}

static void no_two_nodes_send_to_one_builder_at_once(void **state)
{
    const Schedule schedule = {5, 7, 0};
    for (unsigned step = 0; step < schedule.nodes; step++) {
        unsigned builders = 0;
        for (unsigned source = 0; source < schedule.nodes; source++) {
            builders |= 1U << destination(schedule, source, step);
            assert_int_equal(destination(schedule, source, step) == source, step == schedule.nodes - 1);
        }
        assert_int_equal(builders, 0x1F);
    }
    assert_int_equal(destination(schedule, 2, 0), 3);
}

static void sizes_are_gaussian_and_capped(void **state)
{
    enum { SAMPLES = 10000 };
    configure(SAMPLES);
    options.config.max_payload = 240;
    generate(0);
    int below_mean = 0, within_sigma = 0, capped = 0;
    for (const FragmentHeader *fragment = header_at(0, 0); fragment < header_at(0, SAMPLES); fragment++) {
        assert_in_range(fragment->length, 0, 240);
        below_mean += fragment->length < 200;
        within_sigma += fragment->length >= 180 && fragment->length < 220;
        capped += fragment->length == 240;
    }
    assert_in_range(below_mean, 4750, 5050);
    assert_in_range(within_sigma, 6680, 6980);
    assert_in_range(capped, 190, 290);
}

static void the_file_keeps_format_1_and_is_never_overwritten(void **state)
{
    static const char expected[] = "SciTSev\0\1\0\0\0\3\0\2\0"
                                   "\7\1\0\0\0\0\0\0\x28\0\0\0\2\0\1\0"
                                   "\7\1\0\0\0\0\0\0\5\0\0\0\0\0\0\0hello\0\0\0"
                                   "\7\1\0\0\0\0\0\0\0\0\0\0\2\0\0\0";
    static EventFile file;
    char folder[] = "/tmp/scits-builder-XXXXXX", path[64], found[sizeof expected];
    snprintf(path, sizeof path, "%s/events", mkdtemp(folder));
    uint64_t hello = 0;
    memcpy(&hello, "hello", sizeof "hello");
    const Fragment fragments[] = {{&(FragmentHeader){263, 5, 0, 0}, &hello}, {0}, {&(FragmentHeader){263, 0, 2, 0}, &hello}};
    Problem problem;
    assert_true(event_file_open(&file, path, 3, 2, &problem));
    event_file_sink(&file).take(&file, &(Event){263, 3, 1, fragments});
    assert_true(event_file_close(&file, false, &problem));

    assert_false(event_file_open(&file, path, 3, 2, &problem));
    assert_contains(problem.text, "File exists; choose another --output");
    FILE *stream = fopen(path, "r");
    assert_int_equal(fread(found, 1, sizeof found, stream), sizeof expected - 1);
    assert_memory_equal(found, expected, sizeof expected - 1);
    fclose(stream);
    unlink(path);
    rmdir(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(waits_for_the_living_but_not_for_the_dead, hold_two_bulks, free_unit),
        cmocka_unit_test_setup_teardown(takes_no_bulk_without_a_credit, hold_two_bulks, free_unit),
        cmocka_unit_test_setup_teardown(leaves_out_fragments_with_a_wrong_header, hold_two_bulks, free_unit),
        cmocka_unit_test_setup_teardown(leaves_out_fragments_with_a_wrong_byte, hold_two_bulks, free_unit),
        cmocka_unit_test_setup_teardown(leaves_out_a_bulk_whose_lengths_do_not_add_up, hold_two_bulks, free_unit),
        cmocka_unit_test_setup_teardown(leaves_out_a_bulk_that_claims_too_many_fragments, hold_two_bulks, free_unit),
        cmocka_unit_test_setup_teardown(validates_headers_even_if_nobody_takes_the_events, hold_two_bulks, free_unit),
        cmocka_unit_test(no_two_nodes_send_to_one_builder_at_once),
        cmocka_unit_test(sizes_are_gaussian_and_capped),
        cmocka_unit_test(the_file_keeps_format_1_and_is_never_overwritten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
