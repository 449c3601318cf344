#include "latency.h"
#include "tests/testing.h"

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
        cmocka_unit_test(percentiles_cover_only_the_time_between_two_readings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
