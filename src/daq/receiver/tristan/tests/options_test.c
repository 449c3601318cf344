#include "capacity.h"
#include "histogram.h"
#include "tests/testing.h"

static const Machine HUNDRED_GIGABITS = {.link_speed = 12.5e9, .memory = 64e9, .free_disk = 1e12};

static Options options;
static Problem problem;

static void refused(const char *why, int argc, char **argv)
{
    assert_false(options_parse(&options, argc, argv, &problem));
    assert_contains(problem.text, why);
}

/* The size of the buffer, or -1 if the run is refused. */
static int64_t planned(int argc, char **argv)
{
    assert_true(options_parse(&options, argc, argv, &problem));
    size_t buffer = 0;
    return capacity_plan(&options, &HUNDRED_GIGABITS, &buffer, &problem) ? (int64_t)buffer : -1;
}

static void a_command_line_of_dqdk_keeps_its_meaning(void **state)
{
    assert_true(options_parse(&options,
                              COMMAND_LINE("-i", "eth9", "-q", "2-4", "-a", "5000-5002", "-I", "3", "-d", "100", "-m", "listwave",
                                           "-s", "1024", "-b", "32", "-P", "data", "-WwBGDlS", "-A", "70,71,72"),
                              &problem));
    assert_string_equal(options.interface, "eth9");
    assert_int_equal(options.queues.count, 3);
    assert_int_equal(options.queues.values[2], 4);
    assert_int_equal(options.irqs.values[2], 72);
    assert_int_equal(options.source_ports.last, 5002);
    assert_int_equal(options.control_port, 9003);
    assert_int_equal(options.duration_ms, 100);
    assert_int_equal(options.format.payload_size, 1024);
    assert_int_equal(options.batch, 32);
    assert_string_equal(options.directory, "data");
    assert_true(is_stripped(&options.format) && options.need_wakeup && options.busy_poll && options.huge_pages &&
                options.latency && options.dump_latency && options.irq_same_core);
    assert_int_equal(options.ports.first, 0);
}

static void the_defaults_are_dqdks_sizes_on_loopback(void **state)
{
    assert_true(options_parse(&options, COMMAND_LINE("-I0"), &problem));
    assert_int_equal(options.format.mode, MODE_WAVEFORM);
    assert_int_equal(histogram_bytes(&options.format), UINT64_C(1512) * 6 * 65536 * 4);
    assert_string_equal(options.control_host, "127.0.0.1");
    assert_string_equal(options.counters.host, "127.0.0.1");
    assert_int_equal(options.counters.port, 4900);
}

static void options_that_do_not_fit_together_are_refused(void **state)
{
    refused("needs --interface", COMMAND_LINE("--backend", "xdp"));
    refused("needs --source-ports", COMMAND_LINE("-i", "eth9"));
    refused("twice", COMMAND_LINE("-q", "0-2,1"));
    refused("up to 64", COMMAND_LINE("-q", "0-64"));
    refused("one interrupt for each queue", COMMAND_LINE("-q", "0-1", "-A", "70"));
    refused("contradict", COMMAND_LINE("-S", "-H"));
    refused("multiple of 16", COMMAND_LINE("-m", "listmode", "-s", "100"));
    refused("16 or more", COMMAND_LINE("-m", "listwave", "-s", "8"));
}

static void the_duration_sizes_the_buffer_within_bounds(void **state)
{
    assert_int_equal(planned(COMMAND_LINE("-d", "1")), 256 << 20);
    assert_int_equal(planned(COMMAND_LINE("-d", "100")), 1250000000);
    assert_int_equal(planned(COMMAND_LINE("-d", "5000")), 8000000000);
    assert_int_equal(planned(COMMAND_LINE("-d", "5000", "--buffer", "1M")), 1 << 20);
}

static void a_run_too_long_for_raw_data_is_refused_or_keeps_only_its_histogram(void **state)
{
    assert_int_equal(planned(COMMAND_LINE("-d", "10000")), -1);
    assert_contains(problem.text, "--raw-limit");
    assert_int_equal(planned(COMMAND_LINE("-d", "10000", "-m", "listmode")), 0);
    assert_true(planned(COMMAND_LINE("-d", "10000", "-m", "listwave", "-W")) > 0);
    assert_true(planned(COMMAND_LINE("-d", "10000", "--raw-limit", "1T")) > 0);
}

static void a_histogram_larger_than_the_memory_is_refused(void **state)
{
    assert_int_equal(planned(COMMAND_LINE("-m", "energy-histo", "--channels", "65536")), -1);
    assert_contains(problem.text, "needs 96.0 GiB of memory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_command_line_of_dqdk_keeps_its_meaning),
        cmocka_unit_test(the_defaults_are_dqdks_sizes_on_loopback),
        cmocka_unit_test(options_that_do_not_fit_together_are_refused),
        cmocka_unit_test(the_duration_sizes_the_buffer_within_bounds),
        cmocka_unit_test(a_run_too_long_for_raw_data_is_refused_or_keeps_only_its_histogram),
        cmocka_unit_test(a_histogram_larger_than_the_memory_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
