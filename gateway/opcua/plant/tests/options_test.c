#include "harness.h"
#include "options.h"

static Options options;
static Problem problem;

static bool parse(const char *const *arguments)
{
    const char *argv[16] = {"scits-plant"};
    int argc = 1;
    while (*arguments)
        argv[argc++] = *arguments++;
    return options_parse(&options, argc, (char **)argv, NULL, &problem);
}

static void refused(const char *const *arguments, const char *why)
{
    assert_false(parse(arguments));
    if (!strstr(problem.text, why))
        fail_msg("expected '%s' in: %s", why, problem.text);
}

static void the_default_is_the_experiment_on_loopback(void **state)
{
    assert_true(parse(ARGUMENTS(NULL)));
    assert_string_equal(options.host, "127.0.0.1");
    assert_int_equal(options.port, 4840);
    assert_int_equal(options.load, 0);
}

static void the_rate_becomes_whole_microseconds(void **state)
{
    assert_true(parse(ARGUMENTS("--load", "5", "--rate", "15")));
    assert_int_equal(options.load_period, 66667);
    assert_true(parse(ARGUMENTS("--rate", "0.5", "--load", "5")));
    assert_int_equal(options.load_period, 2000000);
    assert_true(parse(ARGUMENTS("--load", "5")));
    assert_int_equal(options.load_period, 1000000);
}

static void a_bad_value_is_refused_with_the_range(void **state)
{
    refused(ARGUMENTS("--port", "65536"), "--port takes a whole number from 1 to 65535, not '65536'");
    refused(ARGUMENTS("--port", "80x"), "not '80x'");
    refused(ARGUMENTS("--seed", "99999999999999999999"), "--seed takes");
    refused(ARGUMENTS("--history-since", "-1"), "--history-since takes");
    refused(ARGUMENTS("--load", "1048577"), "from 1 to 1048576");
    refused(ARGUMENTS("--load", "1", "--rate", "nan"), "--rate takes");
    refused(ARGUMENTS("--load", "1", "--rate", "0"), "--rate takes");
    refused(ARGUMENTS("--advertise", "http://127.0.0.1"), "opc.tcp://");
    refused(ARGUMENTS("--port"), "--port needs a value");
    refused(ARGUMENTS("--host", ""), "--host needs a value");
    refused(ARGUMENTS("--user", "--oddities"), "--user needs a value");
    refused(ARGUMENTS("--prot", "1"), "unknown option '--prot'");
}

static void an_option_that_would_do_nothing_is_refused(void **state)
{
    refused(ARGUMENTS("--rate", "10"), "needs --load");
    refused(ARGUMENTS("--load", "1", "--excursion"), "--excursion");
    refused(ARGUMENTS("--excursion-at", "0"), "needs --excursion");
    refused(ARGUMENTS("--no-history", "--history-since", "0"), "contradict");
    refused(ARGUMENTS("--key", "k"), "need each other");
    refused(ARGUMENTS("--trust", "t"), "--trust needs");
    refused(ARGUMENTS("--secure-only"), "--secure-only needs");
    refused(ARGUMENTS("--certificate", "c", "--key", "k", "--no-subscriptions"), "only without --certificate");
    refused(ARGUMENTS("--user", "ada"), "$SCITS_PLANT_PASSWORD");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_is_the_experiment_on_loopback),
        cmocka_unit_test(the_rate_becomes_whole_microseconds),
        cmocka_unit_test(a_bad_value_is_refused_with_the_range),
        cmocka_unit_test(an_option_that_would_do_nothing_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
