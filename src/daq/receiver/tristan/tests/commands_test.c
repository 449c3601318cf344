#include "commands.h"
#include "tests/testing.h"

/* A bar divides one read from the next. */
static void expect(const char *reads, size_t queries, bool close)
{
    CommandParser parser = {0};
    Commands all = {0};
    for (const char *read = reads; read && !all.close;) {
        const char *end = strchrnul(read, '|');
        Commands found = commands_parse(&parser, read, (size_t)(end - read));
        all = (Commands){all.queries + found.queries, found.close};
        read = *end ? end + 1 : NULL;
    }
    if (all.queries != queries || all.close != close)
        fail_msg("'%s' gave %zu queries and close = %d", reads, all.queries, all.close);
}

static void a_terminator_is_optional(void **state)
{
    expect("QUERY", 1, false);
    expect("QUERY\n|QUERY\r\n|QUERY|CLOSE", 3, true);
}

static void split_and_merged_commands_all_count(void **state)
{
    expect("Q|U|ER|Y|\nCL|OSE", 1, true);
    expect("QUERYQUERY\nQUERY CLOSE\n", 3, true);
    expect("QUERYQU|ERYC|LOSE", 2, true);
}

static void a_command_is_matched_as_a_prefix(void **state)
{
    expect("QUERY_STATE\nCLOSE now", 1, true);
}

static void unknown_text_closes_nothing(void **state)
{
    expect("DO NOT CLOSE\n", 0, false);
    expect("DISCLOSE|close|CLOS\nE|CCLOSE", 0, false);
}

static void unknown_text_does_not_swallow_the_next_command(void **state)
{
    expect("HELLO\nQUERY", 1, false);
    expect("HELLO|QUERY|QUE|CLOSE", 1, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_terminator_is_optional),
        cmocka_unit_test(split_and_merged_commands_all_count),
        cmocka_unit_test(a_command_is_matched_as_a_prefix),
        cmocka_unit_test(unknown_text_closes_nothing),
        cmocka_unit_test(unknown_text_does_not_swallow_the_next_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
