/* Whole runs of the real program, with and without faults. */
#include <signal.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

#include "basics.h"
#include "cluster.h"
#include "ledger.h"

/* Far more than the credits let a node get ahead, so writing this much takes the help of all living nodes. */
#define PROGRESS 100000

/* What a dead node can have been sent, and what can have waited for it in the rings. */
#define MOST_LOST ((2 * CREDITS + 2) * BULK)
#define NOBODY 99

static void start_all(unsigned nodes, int frequency, const char *flags)
{
    cluster_configure(nodes, frequency);
    for (unsigned node = 0; node < nodes; node++)
        cluster_start(node, flags);
}

static void await_progress(unsigned node)
{
    const off_t before = cluster_written(node);
    EVENTUALLY(cluster_written(node) > before + PROGRESS)
}

static void await_survivors(unsigned dead_node)
{
    for (unsigned node = 0; node < cluster.nodes; node++)
        if (node != dead_node)
            cluster_expect(node, 0);
}

static double reported(unsigned node, const char *key)
{
    return json_number_value(json_object_get(cluster_report(node), key));
}

static void four_nodes_build_every_event_whole_and_once(void **state)
{
    start_all(4, 0, "--no-opcua --events 20013");
    await_survivors(NOBODY);
    assert_int_equal(ledger_audit(0).whole, 20013);
    double sent = 0, received = 0;
    for (unsigned node = 0; node < cluster.nodes; node++) {
        sent += reported(node, "sent_bytes");
        received += reported(node, "received_bytes");
        assert_true(reported(node, "readout_seconds") > 0 && reported(node, "builder_seconds") > 0);
        assert_true(reported(node, "back_pressure_seconds") > 0 && reported(node, "gbit_per_second") > 0);
    }
    assert_true(sent == received);
}

static void kill_node(unsigned node)
{
    cluster_signal(node, SIGKILL);
    cluster_expect(node, -SIGKILL);
}

static bool is_regular(unsigned node, const char *extension)
{
    struct stat status;
    return lstat(cluster_file(node, extension), &status) == 0 && S_ISREG(status.st_mode);
}

static void the_rest_take_the_share_of_a_killed_node(void **state)
{
    start_all(4, 10000, "--linger 0");
    await_progress(2);
    kill_node(2);
    await_progress(0);
    EVENTUALLY(cluster_counter(0, "LostFragments") > 0)
    assert_true(cluster_counter(0, "State") == 2 && cluster_counter(0, "LivePeers") == 2);
    assert_true(cluster_counter(0, "BuiltEvents") > 0 && cluster_counter(0, "IncompleteEvents") > 0);

    cluster_start(2, "--no-opcua");
    cluster_expect(2, 2);
    assert_contains(cluster_log(2), "n2.events.incomplete holds the events of a node that died");
    assert_false(is_regular(0, "events"));

    cluster_signal(3, SIGTERM);
    await_survivors(2);
    Ledger ledger = ledger_audit(1U << 2);
    assert_true(ledger.whole > 0 && ledger.incomplete > 0 && ledger.confirmed > 0);
    assert_in_range(ledger.lost, 0, MOST_LOST);
    assert_true(is_regular(2, "events.incomplete") && !is_regular(2, "events"));
    assert_true(is_regular(0, "events") && !is_regular(0, "events.incomplete"));
}

/* The first node only ever was called, and the last only called. */
static void any_node_can_rejoin_and_more_than_once(void **state)
{
    static const unsigned victims[] = {0, 2, 1, 0};
    start_all(3, 10000, "--no-opcua");
    await_progress(0);
    for (size_t i = 0; i < COUNT(victims); i++) {
        kill_node(victims[i]);
        cluster_restart(victims[i], "--no-opcua");
        await_progress(victims[i]);
    }
    cluster_signal(0, SIGTERM);
    await_survivors(NOBODY);
    Ledger ledger = ledger_audit(0);
    assert_in_range(ledger.lost, 0, COUNT(victims) * MOST_LOST);
    assert_true(ledger.incomplete > 0 && reported(0, "built_events") > 0 && reported(0, "incomplete_events") == 0);
    assert_true(reported(0, "lost_events") == 0);
    assert_contains(cluster_log(1), "n0 rejoins at event");
}

static void nodes_that_died_together_rejoin_at_full_speed_unless_their_settings_differ(void **state)
{
    start_all(4, 0, "--no-opcua");
    await_progress(0);
    kill_node(0);
    kill_node(1);
    kill_node(3);
    cluster_restart(0, "--no-opcua --headers-only");
    cluster_expect(0, 2);
    assert_contains(cluster_log(0), "n2 turned this node down: --events");

    cluster_start(0, "--no-opcua");
    cluster_restart(3, "--no-opcua");
    await_progress(0);
    await_progress(3);
    cluster_signal(2, SIGTERM);
    await_survivors(1);
    assert_true(ledger_audit(1U << 1).incomplete > 0);
}

static void a_hung_node_is_given_up_and_builds_no_more_when_it_wakes(void **state)
{
    start_all(3, 10000, "--no-opcua --timeout 3");
    await_progress(0);
    cluster_signal(0, SIGSTOP);
    await_progress(1);
    await_progress(2);
    cluster_signal(0, SIGCONT);
    cluster_expect(0, 1);
    assert_contains(cluster_log(0), "the others went on without it");

    cluster_signal(1, SIGINT);
    await_survivors(0);
    assert_true(ledger_audit(1U << 0).incomplete > 0);
    assert_true(reported(1, "back_pressure_seconds") > 1);
}

static void a_node_that_is_cut_off_from_most_takes_no_share_of_theirs(void **state)
{
    start_all(3, 10000, "--no-opcua --timeout 2");
    await_progress(0);
    cluster_signal(1, SIGSTOP);
    cluster_signal(2, SIGSTOP);
    cluster_expect(0, 1);
    assert_contains(cluster_log(0), "cut off from most of the others");
    assert_true(reported(0, "incomplete_events") <= MOST_LOST);
}

static void a_file_that_took_the_name_meanwhile_is_kept(void **state)
{
    start_all(1, 10000, "--no-opcua");
    await_progress(0);
    assert_int_equal(unlink(cluster_file(0, "events")), 0);
    fclose(fopen(cluster_file(0, "events"), "w"));
    cluster_signal(0, SIGTERM);
    cluster_expect(0, 1);
    assert_contains(cluster_log(0), "they are whole in");
    assert_true(cluster_written(0) == 0 && is_regular(0, "events.incomplete"));
}

static void a_node_that_cannot_write_confirms_nothing(void **state)
{
    cluster_configure(2, 0);
    cluster_start(0, "--no-opcua --events 1000");
    cluster_start(1, "--no-opcua --events 1000 -o /dev/full");
    cluster_expect(1, 1);
    assert_contains(cluster_log(1), "could not write all of /dev/full: No space left");
    await_survivors(1);
    Ledger ledger = ledger_audit(1U << 1);
    assert_true(ledger.confirmed == 0 && ledger.triggers == 1000);
    assert_in_range(ledger.lost, BULK, MOST_LOST);
}

static void a_node_with_other_settings_is_turned_down_and_may_try_again(void **state)
{
    cluster_configure(2, 50);
    cluster_start(1, "--no-opcua --events 16");
    cluster_start(0, "--no-opcua --events 15");
    cluster_expect(1, 2);
    assert_contains(cluster_log(1), "n0 turned this node down: --events");

    cluster_start(1, "--no-opcua --events 15");
    await_survivors(NOBODY);
    assert_int_equal(ledger_audit(0).whole, 15);
    /* The rate holds back at least the node that reaches the end first. */
    assert_true(reported(0, "seconds") >= 0.3 || reported(1, "seconds") >= 0.3);
}

static void a_timed_run_that_checks_only_headers_loses_nothing(void **state)
{
    start_all(2, 0, "--no-opcua --headers-only --duration 0.1 -o /dev/null");
    await_survivors(NOBODY);
    assert_true(reported(0, "triggers") > 0 && reported(0, "triggers") == reported(1, "triggers"));
    assert_true(reported(0, "built_events") + reported(1, "built_events") == reported(0, "triggers"));
}

static void a_node_names_those_that_never_came(void **state)
{
    cluster_configure(3, 0);
    cluster_start(1, "--no-opcua --join-timeout 0.1");
    cluster_expect(1, 1);
    assert_contains(cluster_log(1), "still waiting for n0 (");
    assert_contains(cluster_log(1), "), n2 (");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(four_nodes_build_every_event_whole_and_once, cluster_remove),
        cmocka_unit_test_teardown(the_rest_take_the_share_of_a_killed_node, cluster_remove),
        cmocka_unit_test_teardown(any_node_can_rejoin_and_more_than_once, cluster_remove),
        cmocka_unit_test_teardown(nodes_that_died_together_rejoin_at_full_speed_unless_their_settings_differ, cluster_remove),
        cmocka_unit_test_teardown(a_hung_node_is_given_up_and_builds_no_more_when_it_wakes, cluster_remove),
        cmocka_unit_test_teardown(a_node_that_is_cut_off_from_most_takes_no_share_of_theirs, cluster_remove),
        cmocka_unit_test_teardown(a_file_that_took_the_name_meanwhile_is_kept, cluster_remove),
        cmocka_unit_test_teardown(a_node_that_cannot_write_confirms_nothing, cluster_remove),
        cmocka_unit_test_teardown(a_node_with_other_settings_is_turned_down_and_may_try_again, cluster_remove),
        cmocka_unit_test_teardown(a_timed_run_that_checks_only_headers_loses_nothing, cluster_remove),
        cmocka_unit_test_teardown(a_node_names_those_that_never_came, cluster_remove),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
