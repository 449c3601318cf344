#include "commands.h"
#include "tests/testing.h"

/* A bar divides one read from the next. Each command is expected as its first letter, and an unknown one as ?. */
static void expect(const char *reads, const char *expected)
{
    CommandParser parser = {0};
    char letters[64] = "";
    for (const char *read = reads; read;) {
        const char *end = strchrnul(read, '|');
        Command found[64];
        size_t count = commands_parse(&parser, read, (size_t)(end - read), found);
        for (size_t i = 0; i < count; i++)
            letters[strlen(letters)] = "QSC?"[found[i]];
        read = *end ? end + 1 : NULL;
    }
    assert_string_equal(letters, expected);
}

static void a_terminator_is_optional(void **state)
{
    expect("QUERY", "Q");
    expect("QUERY\n|QUERY\r\n|QUERY|SNAPSHOT|CLOSE", "QQQSC");
}

static void split_and_merged_commands_all_count(void **state)
{
    expect("Q|U|ER|Y|\nCL|OSE", "QC");
    expect("QUERYQUERY\nQUERY CLOSE\n", "QQQC");
    expect("QUERYQU|ERYC|LOSE", "QQC");
}

static void a_command_is_matched_as_a_prefix(void **state)
{
    expect("QUERY_STATE\nCLOSE now", "QC");
}

static void unknown_text_closes_nothing(void **state)
{
    expect("DO NOT CLOSE\n", "?");
    expect("DISCLOSE|close|CLOS\nE|CCLOSE", "?????");
}

static void each_unknown_line_is_one_command_and_a_blank_line_none(void **state)
{
    expect("STATUS please\r\n\r\n \nQUERY\nhelp", "?Q?");
}

static void unknown_text_does_not_swallow_the_next_command(void **state)
{
    expect("HELLO\nQUERY", "?Q");
    expect("HELLO|QUERY|QUE|CLOSE", "?Q?C");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_terminator_is_optional),
        cmocka_unit_test(split_and_merged_commands_all_count),
        cmocka_unit_test(a_command_is_matched_as_a_prefix),
        cmocka_unit_test(unknown_text_closes_nothing),
        cmocka_unit_test(each_unknown_line_is_one_command_and_a_blank_line_none),
        cmocka_unit_test(unknown_text_does_not_swallow_the_next_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
