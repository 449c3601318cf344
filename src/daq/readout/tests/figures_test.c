#include <stdlib.h>

#include "page.h"
#include "tests/testing.h"

static Options options;
static Measurements measurements = {.options = &options};

/* An event takes 2 us, and a request a further 1 us for each 50 bytes of a fragment, or twice that unbundled. */
static int invent_measurements(void **state)
{
    Problem problem;
    assert_true(options_parse(&options, COMMAND_LINE("sweep", "--sizes", "2000,200,1000"), &problem));
    for (size_t size = 0; size < options.sizes.count; size++)
        for (int mode = 0; mode < MODES; mode++)
            for (size_t step = 0; step < options.percents.count; step++)
                measurements.level1[size][mode][step] =
                    1e6 / (2 + options.percents.values[step] / 100.0 * options.sizes.values[size] / 50 * (mode + 1));
    return 0;
}

static void assert_csv(int number, const char *expected)
{
    char text[1000];
    FILE *file = fmemopen(text, sizeof text, "w");
    const Figure figure = figure_of(&measurements, number);
    figure_write_csv(&figure, file);
    fclose(file);
    assert_contains(text, expected);
}

static void figures_2_and_3_give_rate_and_throughput_at_23_and_100_percent(void **state)
{
    assert_csv(2, "fragment_bytes,bundled_level1_khz,unbundled_level1_khz,bundled_mb_per_s,unbundled_mb_per_s\n200,");
    assert_csv(2, "\n1000,151.515,89.286,104.545,61.607\n");
    assert_csv(3, "\n200,166.667,100.000,100.000,60.000\n");
}

/* Of the 10 us of an event, 8 are left for requests. */
static void figure_4_finds_the_request_rate_between_the_measured_shares(void **state)
{
    assert_csv(4, "fragment_bytes,bundled_request_khz,unbundled_request_khz\n"
                  "200,100.000,100.000\n1000,40.000,20.000\n2000,20.000,10.000\n");
}

static void a_level_1_rate_that_is_out_of_reach_leaves_no_requests(void **state)
{
    assert_float_equal(request_rate_at(500001, &options.percents, measurements.level1[0][BUNDLED]), 0, 1e-9);
}

static void the_page_draws_the_figures_to_scale(void **state)
{
    static char text[50000];
    FILE *file = fmemopen(text, sizeof text, "w");
    page_write(&measurements, file);
    fclose(file);
    const char *figure_4 = strstr(text, "<h2>Figure 4");
    assert_non_null(figure_4);
    /* 2000 bytes span x = 55 to 455, and 100 kHz span y = 265 to 35. */
    assert_contains(figure_4, "<g class=\"bundled\"><polyline points=\"95.0,35.0 255.0,173.0 455.0,219.0 \"");
    assert_contains(figure_4, "       1000       40.0       20.0\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_2_and_3_give_rate_and_throughput_at_23_and_100_percent),
        cmocka_unit_test(figure_4_finds_the_request_rate_between_the_measured_shares),
        cmocka_unit_test(a_level_1_rate_that_is_out_of_reach_leaves_no_requests),
        cmocka_unit_test(the_page_draws_the_figures_to_scale),
    };
    return cmocka_run_group_tests(tests, invent_measurements, NULL);
}
