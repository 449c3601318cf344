#include "../latency.h"
#include "frames.h"
#include "unit.h"

#include <stdlib.h>

#define SAMPLES 2000

static int ascending(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void assert_close_above(uint64_t reported, uint64_t exact)
{
    assert_in_range(reported, exact, exact + exact / 32);
}

static void merged_histograms_agree_with_sorting(void **state)
{
    uint64_t random = 1, values[SAMPLES];
    for (unsigned bits = 1; bits < 52; bits++) {
        RxHistogram halves[2] = {0}, total = {0};
        uint64_t sum = 0;
        for (size_t i = 0; i < SAMPLES; i++) {
            sum += values[i] = next_random(&random) << 32 >> (64 - bits);
            rx_histogram_record(&halves[i % 2], values[i]);
        }
        rx_histogram_add(&total, &halves[0]);
        rx_histogram_add(&total, &halves[1]);
        qsort(values, SAMPLES, sizeof *values, ascending);

        ScitsRxLatency summary = rx_histogram_summary(&total);
        assert_int_equal(summary.count, SAMPLES);
        assert_int_equal(summary.min, values[0]);
        assert_int_equal(summary.max, values[SAMPLES - 1]);
        assert_int_equal(summary.mean, sum / SAMPLES);
        assert_close_above(summary.p50, values[999]);
        assert_close_above(summary.p90, values[1799]);
        assert_close_above(summary.p99, values[1979]);
        assert_close_above(summary.p999, values[1997]);
    }
}

static void the_extremes_fit(void **state)
{
    RxHistogram histogram = {0};
    assert_int_equal(rx_histogram_summary(&histogram).min, 0);
    rx_histogram_record(&histogram, 0);
    rx_histogram_record(&histogram, UINT64_MAX);
    assert_int_equal(rx_histogram_summary(&histogram).p50, 0);
    assert_int_equal(rx_histogram_summary(&histogram).p99, UINT64_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(merged_histograms_agree_with_sorting),
                                       cmocka_unit_test(the_extremes_fit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
