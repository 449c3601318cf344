#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "greeting.h"
#include "tests/testing.h"

/* The values of the thesis's appendix B. */
static const char THESIS[] = "{\n"
                             "\"LOG_LEVEL\": \"NOTICE\",\n"
                             "\"GENERATOR\": {\n"
                             "  \"MEAN\": \"200\", \"STD_DEV\": \"20\",\n"
                             "  \"FREQUENCY\": \"40000000\"},\n"
                             "\"GENERAL\": {\n"
                             "  \"MAX_FRAGMENT_SIZE\": \"240\", \"BULKED_EVENTS\": \"600\",\n"
                             "  \"CREDITS\": \"20\"},\n"
                             "\"ENDPOINTS\": {\n"
                             "  \"node001\": {\"HOST\": \"192.168.1.1\", \"PORT\": \"7000\"},\n"
                             "  \"node002\": {\"HOST\": \"192.168.1.2\", \"PORT\": \"7000\"}}\n"
                             "}\n";

static char path[32];
static Options options;
static Problem problem;

static void save(const char *bytes, size_t size)
{
    static int file = -1;
    if (file < 0)
        file = memfd_create("config", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    assert_int_equal(ftruncate(file, 0), 0);
    assert_int_equal(pwrite(file, bytes, size, 0), size);
}

static bool parse_with(const char *original, const char *replacement)
{
    char text[2000];
    const char *at = strstr(THESIS, original);
    assert_non_null(at);
    save(text, (size_t)snprintf(text, sizeof text, "%.*s%s%s", (int)(at - THESIS), THESIS, replacement, at + strlen(original)));
    return options_parse(&options, COMMAND_LINE("--config", path, "--node", "node002"), &problem);
}

static void reads_the_thesis_file_however_it_is_saved(void **state)
{
    static const char *const edits[][2] = {
        {"", ""},
        {"", "\xEF\xBB\xBF"},
        {"\n", "\r\n\r\n\t"},
        {"\"40000000\"", "4e7"},
        {"\"600\"", "600.0"},
        {"\"600\"", "\" 600 \""},
        {"\"LOG_LEVEL\": \"NOTICE\",", ""},
    };
    for (size_t i = 0; i < COUNT(edits); i++) {
        if (!parse_with(edits[i][0], edits[i][1]))
            fail_msg("%s", problem.text);
        const Config *config = &options.config;
        assert_true(config->mean == 200 && config->deviation == 20 && config->frequency == 4e7);
        assert_true(config->max_payload == 240 && config->schedule.bulk_events == 600 && config->credits == 20);
        assert_true(config->log_level == LOG_NOTICE && config->schedule.nodes == 2 && options.self == 1);
        assert_string_equal(config->endpoints[1].host, "192.168.1.2");
        assert_int_equal(config->endpoints[1].port, 7000);
        assert_int_equal(options.counters.port, 4851);
    }
}

static void names_the_line_and_the_cause_of_a_mistake(void **state)
{
    static const char *const mistakes[][3] = {
        {"\"20\"}", "\"20\",}", ":8: string or '}' expected near '}'; JSON needs"},
        {"\"GENERAL\"", "// sizes\n\"GENERAL\"", ":6: string or '}' expected near '/'; JSON needs"},
        {"}}\n}", "}}\n", "the file ends too soon"},
        {"node002", "node001", ":11: duplicate object key near '\"node001\"'; remove or rename"},
        {"node001", "n\xF6ud", "save the file as UTF-8"},
        {"NOTICE", "LOUD", ":2: LOG_LEVEL must be DEBUG, INFO, NOTICE, WARNING or ERROR, not \"LOUD\""},
        {"\"ENDPOINTS", "\"NETWORK\": {\"IFACE\": \"ib0\"}, \"ENDPOINTS", ":9: NETWORK belongs to another of LSEB's layouts"},
        {"\"GENERAL", "\"RU\": {}, \"GENERAL",
         ":6: RU belongs to another of LSEB's layouts. Rewrite the file in the layout of appendix B.1"},
        {"\"GENERAL", "\"BU\": {}, \"GENERAL", "BULKED_EVENTS, CREDITS} and ENDPOINTS {NAME: {HOST, PORT}, ...}"},
        {"\"node001", "__ENDPOINTS__\"", ":10: this is a template from LSEB's repository"},
        {"STD_DEV", "std_dev", ":4: GENERATOR.std_dev is unknown; the keys here are MEAN, STD_DEV, FREQUENCY"},
        {"\"STD_DEV\": \"20\",", "", ":3: GENERATOR.STD_DEV is missing; add it, as a number from 0 to 1048576"},
        {"40000000", "40 MHz", ":5: GENERATOR.FREQUENCY must be a number from 0 to 1000000000, not \"40 MHz\""},
        {"40000000", "40,000", ":5: GENERATOR.FREQUENCY must be a number"},
        {"\"200\"", "-1", ":4: GENERATOR.MEAN must be a number from 0 to 1048576, not -1"},
        {"\"200\"", "241", ":4: GENERATOR.MEAN is above GENERAL.MAX_FRAGMENT_SIZE"},
        {"\"20\"}", "0}", ":8: GENERAL.CREDITS must be a whole number from 1 to 256, not 0"},
        {"\"600\"", "1.5", ":7: GENERAL.BULKED_EVENTS must be a whole number"},
        {"\"600\"", "1000000", ":6: GENERAL makes bulks of 245 MiB, and the limit is 64"},
        {"600\",\n  \"CREDITS\": \"20", "200000\", \"CREDITS\": \"256", "MiB on each node, and the limit is 16384"},
        {"7000\"}}", "70000\"}}", ":11: ENDPOINTS.node002.PORT must be a whole number from 1 to 65535"},
        {"168.1.2", "168.1.1", ":11: ENDPOINTS.node002.PORT is taken by node001"},
        {"\"192.168.1.2\"", "null", ":11: ENDPOINTS.node002.HOST must be a host name or an IP address"},
        {"168.1.2", "168.1.2:7000", ":11: ENDPOINTS.node002.HOST must be a host name or an IP address"},
        {"node001", "node 1", ":10: ENDPOINTS.node 1 needs a name of"},
        {"node002", "node003", "has no node 'node002'; give --node one of node001, node003"},
    };
    for (size_t i = 0; i < COUNT(mistakes); i++) {
        assert_false(parse_with(mistakes[i][0], mistakes[i][1]));
        assert_contains(problem.text, path);
        assert_contains(problem.text, mistakes[i][2]);
    }
}

static void refuses_what_is_no_configuration(void **state)
{
    static char nested[1024 * 1024 + 1];
    memset(nested, '[', sizeof nested);
    const struct {
        const char *bytes;
        size_t size;
        const char *message;
    } files[] = {
        {"", 0, "ends too soon"},
        {"[]", 2, "the file must be an object"},
        {"{}", 2, "GENERATOR is missing"},
        {"\xFF\xFE{\0}\0", 6, "UTF-16"},
        {nested, sizeof nested - 1, "maximum parsing depth"},
        {nested, sizeof nested, "larger than the limit"},
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        save(files[i].bytes, files[i].size);
        assert_false(config_read(&options.config, path, &problem));
        assert_contains(problem.text, files[i].message);
    }
    assert_false(config_read(&options.config, "/", &problem));
    assert_contains(problem.text, "cannot read /: Is a directory");
}

static Verdict verdict_on(Greeting greeting)
{
    unsigned from = 0;
    assert_true(parse_with("", ""));
    options.self = 0;
    return greeting_judge(&options, &greeting, sizeof greeting, &from);
}

static void welcomes_only_nodes_of_the_same_run(void **state)
{
    assert_true(parse_with("192.168.1.2", "0.0.0.0"));
    assert_int_equal(verdict_on(greeting_for(&options, 0)), WELCOME);
    assert_true(parse_with("600", "601"));
    assert_int_equal(verdict_on(greeting_for(&options, 0)), OTHER_CONFIG);
    assert_true(parse_with("node001", "node000"));
    assert_int_equal(verdict_on(greeting_for(&options, 0)), OTHER_CONFIG);
    assert_int_equal(verdict_on(greeting_for(&options, 0)), OTHER_NODE); /* from itself */
    assert_int_equal(verdict_on((Greeting){0}), OTHER_PROTOCOL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_the_thesis_file_however_it_is_saved),
        cmocka_unit_test(names_the_line_and_the_cause_of_a_mistake),
        cmocka_unit_test(refuses_what_is_no_configuration),
        cmocka_unit_test(welcomes_only_nodes_of_the_same_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
