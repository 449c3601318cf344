/* The eBPF program and the choice of mode, on the veth pair. */
#include "rig.h"
#include "veth.h"

#include <bpf/libbpf.h>
#include <linux/capability.h>
#include <net/if.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define XDP_CAPABILITIES (1ULL << CAP_BPF | 1ULL << CAP_NET_ADMIN | 1ULL << CAP_NET_RAW)
#define EXAMPLE_SOURCE_PORT 5000

static bool attached(void)
{
    uint32_t program = 0;
    assert_int_equal(bpf_xdp_query_id((int)if_nametoindex(veth_interface()), 0, &program), 0);
    return program != 0;
}

/* Whether a datagram of this size is the next to reach an ordinary socket. */
static bool kernel_gets(Rig *rig, uint16_t source_port, size_t size)
{
    int udp = socket(AF_INET, SOCK_DGRAM, 0);
    struct sockaddr_in local = {.sin_family = AF_INET, .sin_port = htons(DESTINATION_PORT)};
    assert_return_code(bind(udp, (struct sockaddr *)&local, sizeof local), 0);
    setsockopt(udp, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 10}, sizeof(struct timeval));
    rig_send_from(rig, source_port, DESTINATION_PORT, size);
    ssize_t received = recv(udp, NULL, 0, MSG_TRUNC);
    close(udp);
    return received == (ssize_t)size;
}

static void other_traffic_reaches_the_kernel(void **state)
{
    Rig *rig = *state;
    rig_start(rig);
    assert_true(kernel_gets(rig, FIRST_TILE_PORT - 1, 100));
    assert_true(kernel_gets(rig, FIRST_TILE_PORT + TILES, 9000));

    Frame tcp = build_frame((FrameShape){.source_port = FIRST_TILE_PORT, .payload = 64}), later_fragment = tcp, ipv6 = tcp;
    set_ip_field(&tcp, 8, 64 << 8 | IPPROTO_TCP);
    set_ip_field(&later_fragment, 6, 100);
    put_big_endian(ipv6.bytes + 12, 0x86dd);
    /* A filter that takes every IP header for 20 bytes would find a tile's port here. */
    Frame options = build_frame((FrameShape){.source_port = 53, .payload = 64, .option_words = 1});
    set_ip_field(&options, 20, FIRST_TILE_PORT);
    const Frame *frames[] = {&tcp, &later_fragment, &ipv6, &options};
    for (size_t i = 0; i < 4; i++)
        rig_send_frame(frames[i]);

    ScitsRxCounters counters = rig_finish(rig);
    assert_int_equal(counters.packets + counters.invalid + counters.lost, 0);
    assert_false(attached());
    assert_true(kernel_gets(rig, FIRST_TILE_PORT, 100));
}

static void vlan_tags_and_ip_options_are_skipped(void **state)
{
    Rig *rig = *state;
    rig->options.measure_latency = true;
    rig_start(rig);
    for (unsigned tags = 0; tags <= 2; tags++)
        for (unsigned words = 0; words <= 10; words++) {
            Frame frame = build_frame((FrameShape){FIRST_TILE_PORT, 333, .vlan_tags = tags, .option_words = words});
            rig_send_frame(&frame);
        }
    assert_int_equal(rig_finish(rig).bytes, 3 * 11 * 333);
}

static void send_times(const Frame *frame, int times)
{
    while (times-- > 0)
        rig_send_frame(frame);
}

static void damaged_frames_are_counted_by_cause_and_their_memory_is_reused(void **state)
{
    Rig *rig = *state;
    rig->options.ring_size = 64;
    rig_start(rig);
    Frame good = build_frame((FrameShape){.source_port = FIRST_TILE_PORT, .payload = 1000});
    Frame corrupt = good, cut = good, portless = good, bad_header = good, fragment = good;
    corrupt.bytes[500] ^= 1;
    cut.size--;
    portless.size = good.udp + 2;
    bad_header.bytes[good.ip + 8]--;
    set_ip_field(&fragment, 6, 0x2000);
    for (uint64_t round = 1; round <= 20; round++) {
        send_times(&corrupt, 2);
        send_times(&cut, 2);
        send_times(&good, 1);
        send_times(&portless, 1);
        send_times(&bad_header, 4);
        send_times(&fragment, 4);
        rig_send(rig, 1, 9000); /* in three fragments */
        rig_await(rig, round * 15);
    }
    ScitsRxCounters counters = rig_finish(rig);
    assert_int_equal(counters.packets, 20);
    assert_int_equal(counters.bad_checksum, 40);
    assert_int_equal(counters.too_short, 60);
    assert_int_equal(counters.bad_ip_header, 80);
    assert_int_equal(counters.fragmented, 100);
}

static void packets_on_a_queue_without_a_worker_are_counted(void **state)
{
    Rig *rig = *state;
    rig->options.queue_count = 1;
    rig->options.queues = (unsigned[]){1};
    rig_start(rig);
    rig_send(rig, 10 * TILES, 64);
    ScitsRxCounters counters = rig_finish(rig);
    assert_true(counters.packets > 0 && counters.unbound_queue > 0);
    assert_int_equal(counters.packets + counters.lost, rig->sent);
}

static void the_best_mode_is_chosen_and_zero_copy_is_not_faked(void **state)
{
    Rig *rig = *state;
    rig_start(rig);
    assert_int_equal(scits_rx_mode(rig->receiver), SCITS_RX_NATIVE_COPY);
    assert_string_equal(rig->warnings, "");
    rig->options.mode = SCITS_RX_ZERO_COPY;
    assert_int_equal(rig_try(rig), SCITS_RX_FAILED);
    assert_contains(rig->error, "its driver lacks this mode");
}

static void a_large_mtu_leads_to_generic_mode_where_large_frames_are_oversized(void **state)
{
    Rig *rig = *state;
    veth_set_mtu(9000);
    rig_start(rig);
    assert_int_equal(scits_rx_mode(rig->receiver), SCITS_RX_GENERIC);
    assert_contains(rig->warnings, "MTU");
    rig_send(rig, 3, 3798);
    rig_send(rig, 1, 3799);
    rig_send(rig, 1, 8000);
    ScitsRxCounters counters = rig_finish(rig);
    assert_int_equal(counters.packets, 3);
    assert_int_equal(counters.oversized, 2);
}

static void a_missing_queue_is_named(void **state)
{
    Rig *rig = *state;
    rig->options.queues = (unsigned[]){0, 2};
    assert_int_equal(rig_try(rig), SCITS_RX_FAILED);
    assert_contains(rig->error, "queue 2 of");
    assert_false(attached());
}

static void without_privileges_auto_means_sockets(void **state)
{
    Rig *rig = *state;
    rig->options.busy_poll = true;
    assert_int_equal(rig_try_with(rig, 0), SCITS_RX_OK);
    assert_int_equal(scits_rx_mode(rig->receiver), SCITS_RX_SOCKET);
    assert_contains(rig->warnings, "CAP_BPF");
    assert_contains(rig->warnings, "refuses to busy-poll");
    rig_send(rig, 50, 64);
    assert_int_equal(rig_finish(rig).packets, 50);

    rig->options.mode = SCITS_RX_XDP;
    assert_int_equal(rig_try_with(rig, 0), SCITS_RX_FAILED);
    assert_contains(rig->error, "CAP_BPF");
}

static void three_capabilities_and_little_locked_memory_suffice(void **state)
{
    Rig *rig = *state;
    if (rig_try_with(rig, XDP_CAPABILITIES) != SCITS_RX_OK)
        fail_msg("%s", rig->error);
    assert_contains(rig->warnings, "cannot lock");
    assert_contains(rig->warnings, "instead of 4096");
    rig_send(rig, 50, 3392);
    assert_int_equal(rig_finish(rig).packets, 50);
}

/* Returns a stream that is the example's input and output, once it has started. */
static FILE *start_example(Rig *rig)
{
    char program[4096], line[256];
    int ends[2];
    snprintf(program, sizeof program, "%s/scits-rx-example", getenv("SCITS_BIN"));
    assert_return_code(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    const char *interface = veth_interface();
    rig->child = fork();
    if (rig->child == 0) {
        for (int standard = 0; standard <= 2; standard++)
            dup2(ends[1], standard);
        execl(program, program, interface, NULL);
        _exit(127);
    }
    close(ends[1]);
    FILE *stream = fdopen(ends[0], "r");
    do
        assert_non_null(fgets(line, sizeof line, stream));
    while (!strstr(line, "Enter stops"));
    return stream;
}

static int await_exit(Rig *rig)
{
    int status = -1;
    waitpid(rig->child, &status, 0);
    rig->child = 0;
    return status;
}

static void the_example_adds_up_what_it_is_sent(void **state)
{
    Rig *rig = *state;
    /* The example reads queue 0, to which generic mode sends everything. */
    veth_set_mtu(9000);
    FILE *example = start_example(rig);
    /* Payloads of four bytes hold just their sequence number. */
    for (int i = 0; i < 100; i++)
        rig_send_from(rig, EXAMPLE_SOURCE_PORT, DESTINATION_PORT, 4);
    shutdown(fileno(example), SHUT_WR);
    char line[256];
    assert_non_null(fgets(line, sizeof line, example));
    assert_string_equal(line, "100 packets, 0 lost, sum 5050\n");
    assert_int_equal(await_exit(rig), 0);
    fclose(example);
}

static void sigkill_detaches_the_program_and_frees_the_queues(void **state)
{
    Rig *rig = *state;
    FILE *example = start_example(rig);
    assert_true(attached());
    kill(rig->child, SIGKILL);
    await_exit(rig);
    fclose(example);
    for (int waited = 0; attached() && waited < 1000; waited++)
        usleep(10000);
    assert_true(kernel_gets(rig, EXAMPLE_SOURCE_PORT, 100));
    rig_start(rig);
}

#define IN_BOTH_MODES(test) RIG_TEST_IN(SCITS_RX_NATIVE_COPY, test), RIG_TEST_IN(SCITS_RX_GENERIC, test)

int main(int argc, char **argv)
{
    veth_enter(argv);
    const struct CMUnitTest tests[] = {
        IN_BOTH_MODES(other_traffic_reaches_the_kernel),
        IN_BOTH_MODES(vlan_tags_and_ip_options_are_skipped),
        IN_BOTH_MODES(damaged_frames_are_counted_by_cause_and_their_memory_is_reused),
        RIG_TEST_IN(SCITS_RX_NATIVE_COPY, packets_on_a_queue_without_a_worker_are_counted),
        RIG_TEST_IN(SCITS_RX_AUTO, the_best_mode_is_chosen_and_zero_copy_is_not_faked),
        RIG_TEST_IN(SCITS_RX_XDP, a_large_mtu_leads_to_generic_mode_where_large_frames_are_oversized),
        RIG_TEST_IN(SCITS_RX_XDP, a_missing_queue_is_named),
        RIG_TEST_IN(SCITS_RX_AUTO, without_privileges_auto_means_sockets),
        RIG_TEST_IN(SCITS_RX_XDP, three_capabilities_and_little_locked_memory_suffice),
        RIG_TEST_IN(SCITS_RX_XDP, the_example_adds_up_what_it_is_sent),
        RIG_TEST_IN(SCITS_RX_XDP, sigkill_detaches_the_program_and_frees_the_queues),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
