#include "random.h"
#include "search.h"
#include "tests/testing.h"

#include <sys/param.h>

/* It loses packets above its capacity. */
typedef struct {
    double capacity, sender_limit;
    bool is_broken;
    int trials;
    double highest_tried;
} Link;

static Outcome try_rate(void *context, double rate)
{
    Link *link = context;
    double sent = rate > 0 ? MIN(rate, link->sender_limit) : link->sender_limit;
    link->trials++;
    link->highest_tried = MAX(link->highest_tried, sent);
    return (Outcome){sent, sent <= link->capacity, link->is_broken};
}

static Bounds search_on(Link *link, double max_rate)
{
    return search_rate(&(Search){try_rate, link, max_rate, 0.02});
}

static void the_capacity_lies_between_two_close_rates(void **state)
{
    uint64_t random = 1;
    for (int i = 0; i < 1000; i++) {
        Link link = {.capacity = 2000 + random_below(&random, 997000), .sender_limit = 1e6};
        Bounds bounds = search_on(&link, 0);
        assert_true(bounds.highest_lossless <= link.capacity && link.capacity < bounds.lowest_lossy);
        assert_true(bounds.highest_lossless >= 0.98 * link.capacity);
        assert_in_range(link.trials, 2, 17);
    }
}

static void a_sender_that_is_too_slow_gives_only_a_lower_bound(void **state)
{
    Link link = {.capacity = 2e6, .sender_limit = 1e6};
    Bounds bounds = search_on(&link, 0);
    assert_true(bounds.highest_lossless == 1e6 && bounds.lowest_lossy == 0);
}

static void no_trial_exceeds_the_max_rate(void **state)
{
    Link link = {.capacity = 3e4, .sender_limit = 1e6};
    search_on(&link, 5e4);
    assert_true(link.highest_tried == 5e4);
}

static void a_link_that_always_loses_has_no_rate(void **state)
{
    Link lossy = {.sender_limit = 1e6}, broken = {.sender_limit = 1e6, .is_broken = true};
    assert_true(search_on(&lossy, 0).highest_lossless == 0);
    assert_int_equal(lossy.trials, 11);
    assert_true(search_on(&broken, 0).highest_lossless == 0);
    assert_int_equal(broken.trials, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_capacity_lies_between_two_close_rates),
        cmocka_unit_test(a_sender_that_is_too_slow_gives_only_a_lower_bound),
        cmocka_unit_test(no_trial_exceeds_the_max_rate),
        cmocka_unit_test(a_link_that_always_loses_has_no_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
