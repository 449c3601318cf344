#include <inttypes.h>
#include <stdio.h>

#include "harness.h"
#include "history_range.h"

/* Values at 100, 110, 120 and 130. */
static const Archive ARCHIVE = {.period = 10, .oldest = 10, .newest = 13};

/* Reads in pages of every size, resuming as a continuation point does. A missing bound is written as "?TIME". */
static void expect(int64_t start, int64_t end, bool bounds, const char *expected)
{
    HistoryQuery query = {start, end, bounds};
    for (int64_t limit = 1; limit <= 7; limit++) {
        char times[128] = "";
        size_t length = 0;
        TickRange rest = history_range(ARCHIVE, query);
        while (rest.count > 0) {
            int64_t next = rest.first;
            rest = history_range(ARCHIVE, query);
            assert_true(range_resume(&rest, next));
            TickRange page = range_take(&rest, limit);
            assert_in_range(page.count, 1, limit);
            for (int64_t i = 0, tick = page.first; i < page.count; i++, tick += page.step)
                length += (size_t)snprintf(times + length, sizeof times - length, "%s%s%" PRId64, length > 0 ? " " : "",
                                           tick < ARCHIVE.oldest || tick > ARCHIVE.newest ? "?" : "",
                                           history_time(ARCHIVE, query, tick));
        }
        assert_string_equal(times, expected);
    }
}

static void the_start_is_included_and_the_end_is_not(void **state)
{
    expect(100, 130, false, "100 110 120");
    expect(101, 131, false, "110 120 130");
    expect(130, 100, false, "130 120 110");
    expect(129, 99, false, "120 110 100");
    expect(111, 119, false, "");
}

static void equal_times_give_the_value_at_that_time(void **state)
{
    expect(110, 110, false, "110");
    expect(111, 111, false, "");
    expect(110, 110, true, "110 120");
    expect(111, 111, true, "110 120");
}

static void an_open_side_reaches_the_edge_of_the_archive(void **state)
{
    expect(110, UNSPECIFIED, false, "110 120 130");
    expect(UNSPECIFIED, 120, false, "120 110 100");
    expect(115, UNSPECIFIED, true, "110 120 130 ?140");
    expect(UNSPECIFIED, 115, true, "120 110 100 ?90");
}

static void nothing_comes_from_outside_the_archive(void **state)
{
    expect(-INT64_MAX / 2, INT64_MAX / 2, false, "100 110 120 130");
    expect(-15, 100, false, "");
    expect(131, 500, false, "");
}

static void bounds_are_the_nearest_values_at_or_beyond_the_times(void **state)
{
    expect(110, 120, true, "110 120");
    expect(105, 125, true, "100 110 120 130");
    expect(125, 105, true, "130 120 110 100");
    expect(5, 505, true, "?5 100 110 120 130 ?505");
    expect(5, 15, true, "?5 100");
    expect(505, 405, true, "?505 130");
}

static void a_tick_of_another_range_does_not_resume(void **state)
{
    const int64_t strangers[] = {INT64_MIN, 10, 13, INT64_MAX};
    for (size_t i = 0; i < COUNT(strangers); i++) {
        TickRange range = history_range(ARCHIVE, (HistoryQuery){110, 130, false});
        assert_false(range_resume(&range, strangers[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_start_is_included_and_the_end_is_not),
        cmocka_unit_test(equal_times_give_the_value_at_that_time),
        cmocka_unit_test(an_open_side_reaches_the_edge_of_the_archive),
        cmocka_unit_test(nothing_comes_from_outside_the_archive),
        cmocka_unit_test(bounds_are_the_nearest_values_at_or_beyond_the_times),
        cmocka_unit_test(a_tick_of_another_range_does_not_resume),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
