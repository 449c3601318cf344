#include "arguments.h"
#include "testing.h"

static struct {
    bool quick, quiet;
    const char *name;
    int64_t count, size;
    double share;
    Range ports;
    int colour;
} given;

static Problem problem;

static bool parse(int argc, char **argv)
{
    static const char *const colours[] = {"red", "green", "blue", NULL};
    const Option known[] = {
        {.help = "Heading"},
        {"-q, --quick", "", .flag = &given.quick},
        {"-Q, --quiet", "", .flag = &given.quiet},
        {"-n, --name TEXT", "", .text = &given.name},
        {"-c, --count N", "", .number = &given.count, .min = 1, .max = 100},
        {"--size SIZE", "", .bytes = &given.size, .min = 1024, .max = 1e18},
        {"--share X", "", .real = &given.share, .max = 1},
        {"--ports LO-HI", "", .range = &given.ports, .min = 1, .max = 65535},
        {"--colour NAME", "", .choice = &given.colour, .choices = colours},
    };
    memset(&given, 0, sizeof given);
    return arguments_parse("Usage", known, COUNT(known), argc, argv, &problem);
}

static void refused(const char *why, int argc, char **argv)
{
    assert_false(parse(argc, argv));
    assert_contains(problem.text, why);
}

static void every_kind_of_value_is_stored(void **state)
{
    assert_true(parse(
        COMMAND_LINE("--name", "a b", "--count=7", "--size", "3G", "--share", "0.25", "--ports", "5-9", "--colour", "blue")));
    assert_string_equal(given.name, "a b");
    assert_int_equal(given.count, 7);
    assert_int_equal(given.size, INT64_C(3) << 30);
    assert_true(given.share == 0.25);
    assert_int_equal(given.ports.first, 5);
    assert_int_equal(given.ports.last, 9);
    assert_int_equal(given.colour, 2);
}

static void letters_may_be_joined_as_getopt_allows(void **state)
{
    assert_true(parse(COMMAND_LINE("-qQc12", "-n", "x")));
    assert_true(given.quick && given.quiet);
    assert_int_equal(given.count, 12);
}

static void a_bad_value_is_refused_with_what_is_allowed(void **state)
{
    refused("--count takes a whole number from 1 to 100, not '101'", COMMAND_LINE("-c", "101"));
    refused("not '5x'", COMMAND_LINE("-c", "5x"));
    refused("not '-5'", COMMAND_LINE("-c", "-5"));
    refused("--count takes", COMMAND_LINE("-c", "99999999999999999999"));
    refused("--size takes", COMMAND_LINE("--size", "999999999999T"));
    refused("--size takes", COMMAND_LINE("--size", "4KK"));
    refused("--size takes", COMMAND_LINE("--size", "12"));
    refused("--share takes a number from 0 to 1, not 'nan'", COMMAND_LINE("--share", "nan"));
    refused("--ports takes N or N-M", COMMAND_LINE("--ports", "9-5"));
    refused("--ports takes N or N-M", COMMAND_LINE("--ports", "5-"));
    refused("--colour takes red, green or blue, not 'pink'", COMMAND_LINE("--colour", "pink"));
}

static void a_malformed_command_line_names_the_word_at_fault(void **state)
{
    refused("--count needs a value", COMMAND_LINE("-c"));
    refused("--share needs a value", COMMAND_LINE("--share"));
    refused("--name needs a value", COMMAND_LINE("--name", "--quick"));
    refused("--quick takes no value", COMMAND_LINE("--quick=1"));
    refused("unknown option '-z'", COMMAND_LINE("-qz"));
    refused("unknown option '--nmae'", COMMAND_LINE("--nmae", "x"));
    refused("'stray' belongs to no option", COMMAND_LINE("stray", "-q"));
}

static void a_list_takes_numbers_and_ranges(void **state)
{
    unsigned numbers[4];
    assert_int_equal(arguments_list("9,2-4", 10, numbers, COUNT(numbers)), 4);
    assert_memory_equal(numbers, ((unsigned[]){9, 2, 3, 4}), sizeof numbers);
    const char *bad[] = {"", "1,", ",1", "1;2", "0-4", "11", "3-1"};
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_int_equal(arguments_list(bad[i], 10, numbers, COUNT(numbers)), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_value_is_stored),
        cmocka_unit_test(letters_may_be_joined_as_getopt_allows),
        cmocka_unit_test(a_bad_value_is_refused_with_what_is_allowed),
        cmocka_unit_test(a_malformed_command_line_names_the_word_at_fault),
        cmocka_unit_test(a_list_takes_numbers_and_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
