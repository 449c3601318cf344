/* Sequence gaps and latency percentiles. */
#include "latency.h"
#include "sequence.h"
#include "tests/testing.h"

static Sequences sequences;
static Figures figures;

static int forget(void **state)
{
    sequences = (Sequences){0};
    figures = (Figures){0};
    return 0;
}

/* The packet of this number in a sender's stream of 212 events each. */
static void arrives(uint32_t address, uint16_t port, unsigned packet)
{
    sequence_follow(&sequences, (PacketIds){address, port, (uint16_t)(packet * 212), (uint16_t)(packet * 212 + 211)}, &figures);
}

static void expect(uint64_t gaps, uint64_t missing, uint64_t out_of_order)
{
    assert_int_equal(figures.of[SEQUENCE_GAPS], gaps);
    assert_int_equal(figures.of[SEQUENCE_MISSING_EVENTS], missing);
    assert_int_equal(figures.of[SEQUENCE_OUT_OF_ORDER], out_of_order);
}

static void senders_start_anywhere_interleave_and_wrap_without_a_gap(void **state)
{
    for (unsigned packet = 0; packet < 1000; packet++) {
        arrives(0, 0, packet);
        arrives(0, 1, packet + 77);
        arrives(1, 1, packet + 200);
    }
    expect(0, 0, 0);
    assert_int_equal(figures.of[SENDERS], 3);
}

static void a_gap_of_more_than_half_the_ids_is_still_a_gap(void **state)
{
    arrives(1, 1, 300);
    arrives(1, 1, 551);
    arrives(1, 1, 552);
    expect(1, 250 * 212, 0);
}

static void a_late_or_repeated_packet_opens_no_second_gap(void **state)
{
    const unsigned order[] = {0, 2, 1, 3, 3, 4};
    for (size_t i = 0; i < sizeof order / sizeof *order; i++)
        arrives(1, 1, order[i]);
    expect(1, 212, 2);
}

static void senders_past_the_limit_do_not_disturb_the_first(void **state)
{
    for (uint16_t port = 0; port < 5 * MAX_SENDERS; port++)
        arrives(1, port, 0);
    arrives(1, 0, 2);
    assert_int_equal(figures.of[SENDERS], MAX_SENDERS);
    expect(1, 212, 0);
}

static void percentiles_cover_only_the_time_between_two_readings(void **state)
{
    static const LatencyBuckets earlier = {{{10, 5000}, {900, 3}}, 2};
    static const LatencyBuckets later = {{{10, 5001}, {20, 60}, {30, 38}, {40, 1}, {900, 3}}, 5};
    Percentiles recent = latency_between(&earlier, &later);
    assert_true(recent.p50 == 20 && recent.p99 == 30 && recent.max == 40);
    assert_true(latency_between(&later, &later).max == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(senders_start_anywhere_interleave_and_wrap_without_a_gap, forget),
        cmocka_unit_test_setup(a_gap_of_more_than_half_the_ids_is_still_a_gap, forget),
        cmocka_unit_test_setup(a_late_or_repeated_packet_opens_no_second_gap, forget),
        cmocka_unit_test_setup(senders_past_the_limit_do_not_disturb_the_first, forget),
        cmocka_unit_test(percentiles_cover_only_the_time_between_two_readings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
