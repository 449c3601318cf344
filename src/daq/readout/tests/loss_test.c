/* The real programs in two network namespaces, with nftables for the faults of a network. Needs root. */
#include <stdlib.h>

#include "child.h"
#include "veth.h"

#define DROP_ONE_PERCENT "numgen random mod 100 == 0 counter drop"
#define EVENTS 20000
#define REQUESTS (EVENTS * 23 / 100)

static Child buffer, requester, nft;
static const char *near, *far, *address; /* the namespaces of buffer and requester, and the buffer's address */

/* The rule acts on arrival, as a network would: a datagram's sender learns nothing. */
static void set_rule(const char *namespace, const char *rule)
{
    child_start(&nft,
                "ip netns exec %s nft 'flush ruleset;"
                " table ip faults { chain input { type filter hook input priority 0; iifname != lo ip protocol udp %s; }; }'",
                namespace, rule);
    child_finish(&nft, 0);
}

static uint64_t dropped_in(const char *namespace)
{
    child_start(&nft, "ip netns exec %s nft list ruleset", namespace);
    child_finish(&nft, 0);
    return child_number(&nft, "counter packets ");
}

static void read_out_under_loss(int frame_size)
{
    veth_set_mtu(frame_size);
    set_rule(near, DROP_ONE_PERCENT);
    set_rule(far, DROP_ONE_PERCENT);
    child_start(&buffer, READOUT "buffer --host %s --rate 0 --memory 4M --frame-size %d --no-opcua", address, frame_size);
    child_await_port(&buffer);
    child_start(&requester, "ip netns exec %s " READOUT "request --to %s --events %d --patience 0", far, address, EVENTS);
    child_finish(&requester, 0);
    child_stop(&buffer, 0);

    assert_int_equal(JSON(&requester, "events"), EVENTS);
    assert_int_equal(JSON(&requester, "requests"), REQUESTS);
    assert_int_equal(JSON(&requester, "checked_bytes"), REQUESTS * 3 * 1024);
    assert_int_equal(JSON(&buffer, "deleted_events"), EVENTS);
    assert_int_equal(JSON(&requester, "wrong_answers") + JSON(&requester, "unknown_ids"), 0);

    /* At least 48 are expected each way. Fewer than 10 happens less than once in 10^11 runs. */
    const uint64_t questions = dropped_in(near), answers = dropped_in(far), retries = JSON(&requester, "retries");
    print_message("dropped %ju questions and %ju answers; %ju retries\n", questions, answers, retries);
    assert_true(questions >= 10 && answers >= 10);
    assert_true(retries >= questions);
    assert_true(JSON(&buffer, "requests") > REQUESTS);
}

static void every_event_is_read_and_deleted_once_with_1_percent_lost_each_way(void **state)
{
    read_out_under_loss(6144);
}

static void and_when_each_bundle_takes_three_frames(void **state)
{
    read_out_under_loss(1500);
}

static void bytes_that_the_network_damages_fail_the_run(void **state)
{
    set_rule(near, "accept");
    set_rule(far, "udp length gt 1000 @th,800,32 set 0 udp checksum set 0");
    child_start(&buffer, READOUT "buffer --host %s --memory 1M --no-opcua", address);
    child_await_port(&buffer);
    child_start(&requester, "ip netns exec %s " READOUT "request --to %s --events 100 --patience 0", far, address);
    child_finish(&requester, 1);
    child_stop(&buffer, 0);
    assert_contains(requester.text, "came with wrong bytes");
    assert_int_equal(JSON(&requester, "wrong_answers"), 23);
}

/* Left to itself, the kernel would answer from 127.0.0.1, which the requester would not hear. */
static void a_buffer_on_every_address_answers_from_the_one_that_was_asked(void **state)
{
    child_start(&buffer, READOUT "buffer --host 0.0.0.0 --port 0 --memory 1M --no-opcua");
    child_start(&requester, READOUT "request --to 127.0.0.2 --port %d --events 10 --patience 100", child_await_port(&buffer));
    child_finish(&requester, 0);
    child_stop(&buffer, 0);
    assert_int_equal(JSON(&buffer, "deleted_events"), 10);
}

int main(int argc, char **argv)
{
    veth_enter(argv);
    near = getenv("SCITS_RX_NAMESPACE");
    far = getenv("SCITS_TX_NAMESPACE");
    address = getenv("SCITS_RX_ADDRESS");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_event_is_read_and_deleted_once_with_1_percent_lost_each_way),
        cmocka_unit_test(and_when_each_bundle_takes_three_frames),
        cmocka_unit_test(bytes_that_the_network_damages_fail_the_run),
        cmocka_unit_test(a_buffer_on_every_address_answers_from_the_one_that_was_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
