#include "options.h"
#include "tests/testing.h"

static Options options;
static Problem problem;

static const char *refusal(int argc, char **argv)
{
    return options_parse(&options, argc, argv, &problem) ? "" : problem.text;
}

static void a_buffer_listens_on_loopback_unless_told_otherwise(void **state)
{
    assert_string_equal(refusal(COMMAND_LINE("buffer")), "");
    assert_string_equal(options.host, "127.0.0.1");
    assert_int_equal(options.port, 5100);
    assert_string_equal(options.counters.host, "127.0.0.1");
    assert_int_equal(options.counters.port, 4860);
}

static void a_sweep_always_has_the_shares_that_the_figures_need(void **state)
{
    assert_string_equal(refusal(COMMAND_LINE("sweep", "--percents", "75,23,5-6,75")), "");
    const unsigned expected[] = {0, 5, 6, 23, 75, 100};
    assert_int_equal(options.percents.count, COUNT(expected));
    assert_memory_equal(options.percents.values, expected, sizeof expected);
    assert_null(options.host);
}

static void bad_usage_is_refused_with_its_reason(void **state)
{
    assert_contains(refusal(COMMAND_LINE("serve")), "begin with a command: buffer, request or sweep");
    assert_contains(refusal(COMMAND_LINE("--rate", "5")), "begin with a command");
    assert_contains(refusal(COMMAND_LINE("request", "--rate", "5")), "unknown option '--rate'");
    assert_contains(refusal(COMMAND_LINE("request", "--percent", "101")), "from 0 to 100");
    assert_contains(refusal(COMMAND_LINE("buffer", "--frame-size", "9000")), "from 576 to 6144");
    assert_contains(refusal(COMMAND_LINE("buffer", "--fragment-size", "1001")), "multiple of 4");
    assert_contains(refusal(COMMAND_LINE("buffer", "--page-size", "1001")), "multiple of 4");
    assert_contains(refusal(COMMAND_LINE("buffer", "--memory", "99K")), "100 fragments");
    assert_string_equal(refusal(COMMAND_LINE("buffer", "--memory", "100K")), "");
    assert_contains(refusal(COMMAND_LINE("sweep", "--sizes", "512,1022")), "multiples of 4");
    assert_contains(refusal(COMMAND_LINE("sweep", "--sizes", "512,")), "not '512,'");
    assert_contains(refusal(COMMAND_LINE("sweep", "--percents", "2.5")), "whole numbers");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffer_listens_on_loopback_unless_told_otherwise),
        cmocka_unit_test(a_sweep_always_has_the_shares_that_the_figures_need),
        cmocka_unit_test(bad_usage_is_refused_with_its_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
