/* The real program, on loopback. */
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <open62541/client_config_default.h>
#include <open62541/client_highlevel.h>

#include "child.h"
#include "counters.h"
#include "listener.h"
#include "opcua_server.h"

#define PATIENCE (120 * NS_PER_SECOND)
#define BUFFER READOUT "buffer --port 0 --memory 1M "
#define REQUEST READOUT "request --patience 0 "
#define SWEEP READOUT "sweep --patience 0 --percents 23 "

static Child buffer, requester, tool;
static char folder[] = "/tmp/scits-readout-XXXXXX";
static UA_Client *client;

static int make_folder(void **state)
{
    return mkdtemp(folder) ? 0 : -1;
}

static int remove_folder(void **state)
{
    child_start(&tool, "rm -r %s", folder);
    child_finish(&tool, 0);
    return 0;
}

static int start_buffer(const char *options)
{
    child_start(&buffer, BUFFER "--no-opcua %s", options);
    return child_await_port(&buffer);
}

/* Returns the UDP port, and connects the client. */
static int start_buffer_with_counters(const char *options)
{
    Problem problem;
    struct sockaddr_in address = {0};
    const int probe = bind_tcp("127.0.0.1", 0, &problem);
    assert_int_equal(getsockname(probe, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    /* The probe does not listen, so it keeps others off the port until the buffer has it. */
    child_start(&buffer, BUFFER "--opcua-port %d --linger 60 %s", ntohs(address.sin_port), options);
    const int port = child_await_port(&buffer);
    close(probe);

    UA_ClientConfig config = {.logging = opcua_logger(false), .timeout = 60000};
    must(UA_ClientConfig_setDefault(&config), "configure the client");
    client = UA_Client_newWithConfig(&config);
    must(UA_Client_connect(client, opcua_url("127.0.0.1", ntohs(address.sin_port)).text), "connect");
    return port;
}

static double counter(const char *name)
{
    char node[64];
    snprintf(node, sizeof node, "Readout.%s", name);
    UA_Variant variant;
    must(UA_Client_readValueAttribute(client, UA_NODEID_STRING(2, node), &variant), node);
    const double value = *(double *)variant.data;
    UA_Variant_clear(&variant);
    return value;
}

static void await_counter(const char *name, double least)
{
    for (const int64_t end = monotonic_ns() + PATIENCE; counter(name) < least; usleep(20000))
        assert_true(monotonic_ns() < end);
}

static void send_zeros(int port, size_t size)
{
    static const char zeros[9000];
    const struct sockaddr_in to = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}, {0}};
    const int udp = socket(AF_INET, SOCK_DGRAM, 0);
    assert_int_equal(sendto(udp, zeros, size, 0, (const struct sockaddr *)&to, sizeof to), size);
    close(udp);
}

static void a_set_number_of_events_ends_both_and_the_counters_tell_the_story(void **state)
{
    const int port = start_buffer_with_counters("--rate 50000 --events 3000");
    send_zeros(port, 0);
    send_zeros(port, 9000);
    await_counter("BackPressure", 0.001);
    assert_int_equal(counter("State"), 2);
    assert_int_equal(counter("Triggers"), 1024);
    assert_int_equal(counter("BufferOccupancy"), 100);

    child_start(&requester, REQUEST "--port %d", port);
    child_finish(&requester, 0);
    assert_contains(requester.text, "{\"events\":3000,\"requests\":690,\"checked_bytes\":2119680,");
    child_await(&buffer, "}\n");
    await_counter("State", 4);
    assert_int_equal(counter("Triggers"), 3000);
    assert_int_equal(counter("DeletedEvents"), 3000);
    assert_in_range(counter("Requests"), 690, 690 + JSON(&requester, "retries"));
    assert_in_range(counter("SentBytes"), 690 * 3072, counter("Requests") * 3072);
    assert_int_equal(counter("BufferOccupancy"), 0);
    assert_int_equal(counter("UnknownIds"), JSON(&buffer, "unknown_ids"));
    assert_int_equal(counter("MalformedMessages"), 2);
    UA_Client_delete(client);
    child_finish(&buffer, 0);
}

static void both_run_until_sigterm(void **state)
{
    child_start(&requester, REQUEST "--port %d", start_buffer_with_counters(""));
    await_counter("DeletedEvents", 200);
    UA_Client_delete(client);
    child_stop(&requester, 0);
    child_stop(&buffer, 0);
    assert_in_range(JSON(&requester, "requests"), 46, JSON(&buffer, "requests"));
}

static void a_busy_port_and_a_silent_buffer_are_explained(void **state)
{
    const int port = start_buffer("");
    child_start(&tool, BUFFER "--no-opcua --port %d", port);
    child_finish(&tool, EXIT_FAILED);
    assert_contains(tool.text, "Address already in use; choose another --port");

    assert_int_equal(kill(buffer.id, SIGSTOP), 0);
    assert_int_equal(waitpid(buffer.id, NULL, WUNTRACED), buffer.id);
    child_start(&requester, REQUEST "--port %d --patience 0.05", port);
    child_finish(&requester, EXIT_FAILED);
    assert_contains(requester.text, "no answer for 0.05 s");
    assert_int_equal(kill(buffer.id, SIGCONT), 0);
    child_stop(&buffer, 0);
}

static void a_sweep_that_cannot_begin_leaves_its_folder_free(void **state)
{
    child_start(&requester, SWEEP "--port %d --out %s/paced", start_buffer(""), folder);
    child_finish(&requester, EXIT_FAILED);
    assert_contains(requester.text, "needs a buffer that was started with --rate 0");
    child_stop(&buffer, 0);
    child_start(&tool, "rmdir %s/paced", folder);
    child_finish(&tool, 0);
}

static void a_sweep_programs_a_buffer_and_writes_the_figures_once(void **state)
{
    const int port = start_buffer("--rate 0");
    child_start(&requester, SWEEP "--port %d --sizes 64,3000 --duration 0.01 --out %s/new/sweep", port, folder);
    child_finish(&requester, 0);
    assert_contains(requester.text, "Figure 4: the highest request rate at a level-1 rate of 100 kHz");
    child_start(&requester, SWEEP "--port %d --out %s/new/sweep", port, folder);
    child_finish(&requester, EXIT_BAD_INPUT);
    assert_contains(requester.text, "sweep.csv exists already; choose another --out");
    child_stop(&buffer, 0);

    child_start(
        &tool,
        "env -C %s/new/sweep grep -c -e '^64,' -e '^3000,' -e '<svg' sweep.csv figure2.csv figure3.csv figure4.csv report.html",
        folder);
    child_finish(&tool, 0);
    assert_string_equal(tool.text, "sweep.csv:12\nfigure2.csv:2\nfigure3.csv:2\nfigure4.csv:2\nreport.html:5\n");
}

static void an_interrupted_sweep_of_its_own_buffer_keeps_its_points(void **state)
{
    child_start(&requester, SWEEP "--sizes 16,$(seq -s, 20 4 500) --duration 0.02 --out %s/own", folder);
    child_await(&requester, "(2 of ");
    child_stop(&requester, 130);
    child_start(&tool, "grep -c '^16,' %s/own/sweep.csv", folder);
    child_finish(&tool, 0);
    assert_string_equal(tool.text, "6\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_set_number_of_events_ends_both_and_the_counters_tell_the_story),
        cmocka_unit_test(both_run_until_sigterm),
        cmocka_unit_test(a_busy_port_and_a_silent_buffer_are_explained),
        cmocka_unit_test(a_sweep_that_cannot_begin_leaves_its_folder_free),
        cmocka_unit_test(a_sweep_programs_a_buffer_and_writes_the_figures_once),
        cmocka_unit_test(an_interrupted_sweep_of_its_own_buffer_keeps_its_points),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
