/* What every back end promises, on the veth pair. */
#include "rig.h"
#include "veth.h"

#include <netinet/in.h>
#include <pthread.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

static void payloads_arrive_byte_for_byte_as_the_rings_wrap(void **state)
{
    Rig *rig = *state;
    rig->options.ring_size = 512;
    rig_start(rig);
    assert_int_equal(scits_rx_mode(rig->receiver), rig->options.mode);
    uint64_t bytes = 0;
    for (size_t size = 3392; size > 200; size -= 131) {
        rig_send(rig, 200, size);
        rig_await(rig, rig->sent);
        bytes += 200 * size;
    }
    ScitsRxCounters counters = rig_finish(rig);
    assert_int_equal(counters.packets, rig->sent);
    assert_int_equal(counters.bytes, bytes);
    assert_int_equal(rig_counters(rig, 0).packets + rig_counters(rig, 1).packets, rig->sent);
    /* Generic mode on veth sees only queue 0. */
    if (rig->options.mode != SCITS_RX_GENERIC)
        assert_in_range(rig_counters(rig, 1).packets, 1, rig->sent - 1);
}

static void under_overload_every_packet_is_accounted_for(void **state)
{
    Rig *rig = *state;
    rig->options.ring_size = 64;
    rig->options.batch = 16;
    rig->options.min_payload = 64;
    rig->options.max_payload = 100;
    rig->delay_us = 1000;
    rig_start(rig);
    for (int round = 0; round < 40; round++) {
        rig->hold = round % 10 == 5;
        rig_send(rig, 1000, 64);
        rig_send(rig, 7, 101);
        rig_send(rig, 7, 63);
    }
    ScitsRxCounters counters = rig_finish(rig);
    assert_true(counters.packets > 0 && counters.lost > 0);
    assert_int_equal(counters.packets + counters.invalid + counters.lost, rig->sent);
    assert_int_equal(rig->largest_batch, 16);
}

static void a_stop_hands_over_what_waits(void **state)
{
    Rig *rig = *state;
    rig->options.batch = 8;
    rig->delay_us = 4000;
    rig->hold = true;
    rig_start(rig);
    rig_send(rig, 1000, 64);
    ScitsRxCounters waiting = rig_counters(rig, SCITS_RX_ALL);
    assert_in_range(waiting.ring_used, 1000 - 2 * 8, waiting.ring_capacity);
    ScitsRxCounters counters = rig_finish(rig);
    assert_int_equal(counters.packets, 1000);
    assert_int_equal(counters.ring_used, 0);
}

static void *stop(void *receiver)
{
    scits_rx_stop(receiver);
    return NULL;
}

static void a_stop_ends_while_the_detector_sends_and_counters_are_read(void **state)
{
    Rig *rig = *state;
    rig->delay_us = 500;
    rig->options.batch = 4;
    rig->options.ring_size = 64;
    rig_start(rig);
    rig_send(rig, 200, 64);
    pthread_t stopper;
    assert_int_equal(pthread_create(&stopper, NULL, stop, rig->receiver), 0);
    bool stopped = false, rising = true;
    for (uint64_t before = 0; !stopped && rig->sent < 2000000; stopped = pthread_tryjoin_np(stopper, NULL) == 0) {
        rig_send(rig, 32, 64);
        ScitsRxCounters now = rig_counters(rig, SCITS_RX_ALL);
        rising &= now.packets + now.lost >= before;
        before = now.packets + now.lost;
    }
    if (!stopped)
        pthread_join(stopper, NULL);
    assert_true(stopped && rising);
    assert_true(rig_finish(rig).packets > 0);
}

static void payloads_of_the_wrong_size_are_counted_and_the_rest_of_the_batch_arrives(void **state)
{
    Rig *rig = *state;
    rig->options.min_payload = 16;
    rig->options.max_payload = 1000;
    rig->hold = true;
    rig_start(rig);
    const size_t sizes[] = {16, 0, 15, 1000, 1001, 3392, 3000, 500};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        rig_send(rig, TILES, sizes[i]);
    ScitsRxCounters counters = rig_finish(rig);
    assert_int_equal(counters.bytes, TILES * (16 + 1000 + 500));
    assert_int_equal(counters.too_short, 2 * TILES);
    assert_int_equal(counters.oversized, 3 * TILES);
    assert_int_equal(counters.invalid, 5 * TILES);
}

static void count_bucket(void *total, uint64_t nanoseconds, uint64_t count)
{
    *(uint64_t *)total += count;
}

static bool is_stamped_on_arrival(int probe)
{
    struct timeval sent, stamp;
    assert_int_equal(send(probe, "", 0, 0), 0);
    usleep(1000);
    gettimeofday(&sent, NULL);
    usleep(1000);
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof stamp)] = {0};
    assert_int_equal(recvmsg(probe, &(struct msghdr){.msg_control = control, .msg_controllen = sizeof control}, 0), 0);
    memcpy(&stamp, CMSG_DATA((struct cmsghdr *)control), sizeof stamp);
    return timercmp(&stamp, &sent, <);
}

/* The kernel turns timestamps on a moment after they are asked for. Until then it stamps a packet when it is read. */
static void await_kernel_timestamps(void)
{
    struct sockaddr_in self = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int probe = socket(AF_INET, SOCK_DGRAM, 0);
    assert_int_equal(setsockopt(probe, SOL_SOCKET, SO_TIMESTAMP, &(int){1}, sizeof(int)), 0);
    assert_int_equal(bind(probe, (struct sockaddr *)&self, sizeof self), 0);
    assert_int_equal(getsockname(probe, (struct sockaddr *)&self, &(socklen_t){sizeof self}), 0);
    assert_int_equal(connect(probe, (struct sockaddr *)&self, sizeof self), 0);
    for (int attempt = 0; !is_stamped_on_arrival(probe); attempt++)
        assert_in_range(attempt, 0, 30000);
    close(probe);
}

static void latency_covers_the_wait_in_the_ring_and_the_callback(void **state)
{
    Rig *rig = *state;
    rig->options.measure_latency = true;
    rig->options.batch = 4;
    rig->delay_us = 1000;
    rig->hold = true;
    rig_start(rig);
    if (rig->options.mode == SCITS_RX_SOCKET)
        await_kernel_timestamps();
    rig_send(rig, 100, 64);
    usleep(30000);
    ScitsRxCounters counters = rig_finish(rig);

    ScitsRxLatency dispatch = {.size = sizeof dispatch}, processing = dispatch;
    assert_true(scits_rx_latency(rig->receiver, SCITS_RX_ALL, SCITS_RX_DISPATCH, &dispatch));
    assert_true(scits_rx_latency(rig->receiver, SCITS_RX_ALL, SCITS_RX_PROCESSING, &processing));
    assert_int_equal(dispatch.count, 100);
    assert_in_range(dispatch.p50, 30000000, 60000000000);
    assert_int_equal(processing.count, counters.batches);
    assert_in_range(processing.min, 1000000, 60000000000);
    uint64_t total = 0;
    scits_rx_latency_buckets(rig->receiver, SCITS_RX_ALL, SCITS_RX_DISPATCH, count_bucket, &total);
    assert_int_equal(total, 100);
}

static void every_tuning_option_delivers(void **state)
{
    Rig *rig = *state;
    rig->options.need_wakeup = rig->options.huge_pages = rig->options.pin_workers = true;
    for (int busy = 0; busy <= 1; busy++) {
        rig->options.busy_poll = busy;
        rig->delivered = 0;
        rig_start(rig);
        rig_send(rig, 500, 64);
        rig_await(rig, 500);
        assert_int_equal(rig_finish(rig).packets, 500);
        assert_true(rig->workers[0].cpu >= 0 && rig->workers[1].cpu >= 0);
    }
    assert_null(strstr(rig->warnings, "busy-poll"));
}

static void idle_workers_sleep(void **state)
{
    Rig *rig = *state;
    rig_start(rig);
    usleep(100000);
    assert_in_range(rig_finish(rig).empty_polls, 0, 2 * TILE_WORKERS);
}

static void a_second_receiver_is_refused(void **state)
{
    Rig *rig = *state;
    rig_start(rig);
    ScitsRxOptions same = rig->options;
    same.on_worker_start = NULL;
    ScitsRx *second;
    assert_int_equal(scits_rx_start(&same, &second, rig->error, sizeof rig->error), SCITS_RX_FAILED);
    assert_contains(rig->error, same.mode == SCITS_RX_SOCKET ? "choose another port" : "stop the other receiver");
    rig_send(rig, 100, 64);
    assert_int_equal(rig_finish(rig).packets, 100);
}

#define IN_EVERY_MODE(test)                                                                                                      \
    RIG_TEST_IN(SCITS_RX_NATIVE_COPY, test), RIG_TEST_IN(SCITS_RX_GENERIC, test), RIG_TEST_IN(SCITS_RX_SOCKET, test)

int main(int argc, char **argv)
{
    veth_enter(argv);
    const struct CMUnitTest tests[] = {
        IN_EVERY_MODE(payloads_arrive_byte_for_byte_as_the_rings_wrap),
        IN_EVERY_MODE(under_overload_every_packet_is_accounted_for),
        IN_EVERY_MODE(a_stop_hands_over_what_waits),
        IN_EVERY_MODE(a_stop_ends_while_the_detector_sends_and_counters_are_read),
        IN_EVERY_MODE(payloads_of_the_wrong_size_are_counted_and_the_rest_of_the_batch_arrives),
        IN_EVERY_MODE(latency_covers_the_wait_in_the_ring_and_the_callback),
        IN_EVERY_MODE(every_tuning_option_delivers),
        IN_EVERY_MODE(idle_workers_sleep),
        RIG_TEST_IN(SCITS_RX_NATIVE_COPY, a_second_receiver_is_refused),
        RIG_TEST_IN(SCITS_RX_SOCKET, a_second_receiver_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
