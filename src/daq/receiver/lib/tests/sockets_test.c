/* The socket back end on loopback, and the parts of the interface that do not depend on a back end. */
#include "rig.h"
#include "veth.h"

#include <errno.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

static void loopback_needs_no_privileges_and_spreads_by_source_port(void **state)
{
    Rig *rig = *state;
    assert_int_equal(rig_try_with(rig, 0), SCITS_RX_OK);
    assert_string_equal(scits_rx_mode_name(scits_rx_mode(rig->receiver)), "socket");
    for (int i = 0; i < 30; i++)
        rig_send_from(rig, FIRST_TILE_PORT + i % 3, scits_rx_port(rig->receiver), 64);
    rig_finish(rig);
    assert_int_equal(rig_counters(rig, 0).packets, 20);
    assert_int_equal(rig_counters(rig, 1).packets, 10);
}

static void other_source_ports_are_foreign(void **state)
{
    Rig *rig = *state;
    rig_start(rig);
    for (uint16_t port = FIRST_TILE_PORT - 1; port <= FIRST_TILE_PORT + TILES; port++)
        rig_send_from(rig, port, scits_rx_port(rig->receiver), 64);
    ScitsRxCounters counters = rig_finish(rig);
    assert_int_equal(counters.packets, TILES);
    assert_int_equal(counters.foreign, 2);
}

static void several_ports_take_large_payloads(void **state)
{
    Rig *rig = *state;
    rig->options.first_port = DESTINATION_PORT;
    rig->options.last_port = DESTINATION_PORT + 2;
    rig->options.max_payload = 9000;
    rig_start(rig);
    for (uint16_t i = 0; i < 12; i++) {
        rig_send_from(rig, FIRST_TILE_PORT + i, DESTINATION_PORT + i % 3, 9000);
        rig_await(rig, i + 1U);
    }
    assert_int_equal(rig_finish(rig).bytes, 12 * 9000);
}

#define assert_refused(rig, field, value, words)                                                                                 \
    do {                                                                                                                         \
        ScitsRxOptions good = (rig)->options;                                                                                    \
        (rig)->options.field = (value);                                                                                          \
        assert_int_equal(rig_try(rig), SCITS_RX_BAD_OPTIONS);                                                                    \
        assert_null((rig)->receiver);                                                                                            \
        assert_contains((rig)->error, words);                                                                                    \
        (rig)->options = good;                                                                                                   \
    } while (0)

static void bad_options_are_named(void **state)
{
    Rig *rig = *state;
    const unsigned twice[] = {3, 3}, huge[] = {0, 5000};
    assert_refused(rig, size, 0, "sizeof(ScitsRxOptions)");
    assert_refused(rig, on_batch, NULL, "on_batch");
    assert_refused(rig, mode, (ScitsRxMode)6, "mode 6");
    assert_refused(rig, mode, SCITS_RX_XDP, "needs an interface");
    assert_refused(rig, interface, "nowhere0", "no interface 'nowhere0'");
    assert_refused(rig, address, "localhost", "not an IPv4 address");
    assert_refused(rig, last_source_port, 1, "run backwards");
    assert_refused(rig, last_port, 9, "from 1 up");
    assert_refused(rig, queue_count, 257, "256 at most");
    assert_refused(rig, queues, twice, "queue 3 is listed twice");
    assert_refused(rig, irqs, twice, "interrupt 3 is listed twice");
    assert_refused(rig, queues, huge, "queue 5000 is out of range");
    assert_refused(rig, cpus, huge, "CPU 5000 is out of range");
    assert_refused(rig, batch, 1025, "1024 at most");
    assert_refused(rig, max_payload, 65508, "65507 at most");
    assert_refused(rig, min_payload, 3799, "3798 at most");
    assert_refused(rig, ring_size, 1000, "power of two");
    assert_refused(rig, ring_size, 32, "batch size");

    rig->options.mode = SCITS_RX_XDP;
    rig->options.interface = veth_interface();
    assert_refused(rig, max_payload, 3799, "up to 3798 bytes");
    rig->options.first_source_port = 0;
    assert_refused(rig, last_source_port, 0, "source ports");
}

static void structs_may_be_older_or_newer(void **state)
{
    Rig *rig = *state;
    struct {
        ScitsRxOptions known;
        uint64_t unknown;
    } newer = {rig->options, 1};
    newer.known.size = sizeof newer;
    assert_int_equal(scits_rx_start(&newer.known, &rig->receiver, NULL, 0), SCITS_RX_BAD_OPTIONS);
    newer.unknown = 0;
    assert_int_equal(scits_rx_start(&newer.known, &rig->receiver, NULL, 0), SCITS_RX_OK);

    rig->options.size = offsetof(ScitsRxOptions, batch);
    rig->options.batch = 1 << 20;
    rig_start(rig);
    rig_send(rig, 3, 64);
    rig_finish(rig);
    ScitsRxCounters older = {.size = offsetof(ScitsRxCounters, bytes), .bytes = 7};
    assert_true(scits_rx_counters(rig->receiver, SCITS_RX_ALL, &older));
    assert_int_equal(older.packets, 3);
    assert_int_equal(older.bytes, 7);
    assert_false(scits_rx_counters(rig->receiver, TILE_WORKERS, &older));
    assert_false(scits_rx_counters(rig->receiver, 0, &(ScitsRxCounters){0}));
}

static bool only_the_first(void *context, unsigned worker)
{
    return worker == 0;
}

static void a_failed_hook_fails_the_start(void **state)
{
    Rig *rig = *state;
    rig->options.on_worker_start = only_the_first;
    assert_int_equal(rig_try(rig), SCITS_RX_FAILED);
    assert_contains(rig->error, "worker 1");
}

static void what_cannot_be_pinned_is_a_warning(void **state)
{
    Rig *rig = *state;
    unsigned here = (unsigned)sched_getcpu();
    rig->options.cpus = (unsigned[]){here, CPU_SETSIZE - 1};
    /* No machine has these, so no real interrupt is moved. */
    rig->options.irqs = (unsigned[]){INT32_MAX - 1, INT32_MAX};
    rig_start(rig);
    assert_int_equal(rig->workers[0].cpu, here);
    assert_contains(rig->warnings, "cannot pin worker 1");
    assert_contains(rig->warnings, "cannot pin interrupt 2147483647");
    rig_send(rig, 10, 64);
    assert_int_equal(rig_finish(rig).packets, 10);
}

static void memory_is_aligned_resident_and_zero(void **state)
{
    Rig *rig = *state;
    const size_t size = (3 << 20) + 1;
    for (int huge = 0; huge <= 1; huge++) {
        unsigned char resident[1024];
        rig->options.huge_pages = huge;
        uint8_t *memory = scits_rx_allocate(&rig->options, size);
        assert_return_code(mincore(memory, size, resident), errno);
        assert_true(resident[0] & resident[size / (size_t)getpagesize()] & 1);
        assert_int_equal((uintptr_t)memory % (2 << 20), 0);
        assert_int_equal(memory[0] | memory[size - 1], 0);
        scits_rx_release(memory, size);
    }
    assert_null(scits_rx_allocate(&rig->options, SIZE_MAX));
}

/* In the receiver's namespace, whose loopback and ports are free. */
int main(int argc, char **argv)
{
    veth_enter(argv);
    const struct CMUnitTest tests[] = {
        RIG_TEST(loopback_needs_no_privileges_and_spreads_by_source_port),
        RIG_TEST(other_source_ports_are_foreign),
        RIG_TEST(several_ports_take_large_payloads),
        RIG_TEST(bad_options_are_named),
        RIG_TEST(structs_may_be_older_or_newer),
        RIG_TEST(a_failed_hook_fails_the_start),
        RIG_TEST(what_cannot_be_pinned_is_a_warning),
        RIG_TEST(memory_is_aligned_resident_and_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
