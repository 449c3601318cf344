/*
 * Usage: scits-bench-link MODE PAYLOAD MILLISECONDS GATHER_US
 * Sends over a new veth pair, as fast as it can, from one CPU to a worker on another. Prints the packets sent and received,
 * and the nanoseconds of the worker's CPU and of the whole process's.
 */
#include "../batch.h"
#include "frames.h"
#include "veth.h"

#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define SOURCE_PORT 5000
#define BURST 16
#define WARM_UP_MS 50
#define LONGEST_MS 10000

typedef struct {
    ScitsRx *receiver;
    clockid_t worker_clocks[2];
    uint64_t sent;
} Run;

typedef struct {
    uint64_t sent, received, worker_cpu, process_cpu;
} Reading;

/* Reads each cache line of each payload, which is the least that a real consumer does. */
static void consume(void *context, unsigned worker, const ScitsRxPayload *payloads, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        for (uint32_t at = 0; at < payloads[i].size; at += 64)
            sum += payloads[i].data[at];
    __asm__ volatile("" : : "r"(sum)); /* or the compiler drops the reads */
}

static bool note_clock(void *context, unsigned worker)
{
    return pthread_getcpuclockid(pthread_self(), &((Run *)context)->worker_clocks[worker]) == 0;
}

/* Pins this thread to the first allowed CPU, and returns the last. */
static unsigned divide_cpus(void)
{
    cpu_set_t allowed, first;
    unsigned last = 0;
    CPU_ZERO(&first);
    require(sched_getaffinity(0, sizeof allowed, &allowed) == 0, "sched_getaffinity");
    for (unsigned cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed)) {
            last = cpu;
            if (CPU_COUNT(&first) == 0)
                CPU_SET(cpu, &first);
        }
    require(sched_setaffinity(0, sizeof first, &first) == 0, "sched_setaffinity");
    return last;
}

static void ignore_sharing(void *context, const char *text)
{
    if (!strstr(text, "share a CPU"))
        fprintf(stderr, "warning: %s\n", text);
}

/* One flow goes to one of the two queues, so one worker works and the other sleeps. */
static void start(Run *run, const char *mode_name, unsigned gather_us)
{
    unsigned cpu = divide_cpus();
    ScitsRxOptions options = {.size = sizeof options,
                              .on_batch = consume,
                              .on_worker_start = note_clock,
                              .on_warning = ignore_sharing,
                              .context = run,
                              .interface = veth_interface(),
                              .first_source_port = SOURCE_PORT,
                              .first_port = DESTINATION_PORT,
                              .queue_count = 2,
                              .gather_us = gather_us,
                              .cpus = (unsigned[]){cpu, cpu}};
    while (scits_rx_mode_name(options.mode) && strcmp(scits_rx_mode_name(options.mode), mode_name) != 0)
        options.mode++;
    char error[512];
    if (scits_rx_start(&options, &run->receiver, error, sizeof error) != SCITS_RX_OK) {
        fprintf(stderr, "%s\n", error);
        exit(1);
    }
}

/* Ready-made frames from a raw socket, so that the sender costs as little as it can. */
static void send_for(Run *run, int raw, Frame *frame, uint64_t milliseconds)
{
    struct iovec bytes = {frame->bytes, frame->size};
    struct mmsghdr burst[BURST];
    for (int i = 0; i < BURST; i++)
        burst[i] = (struct mmsghdr){.msg_hdr = {.msg_iov = &bytes, .msg_iovlen = 1}};
    for (uint64_t end = rx_now(CLOCK_MONOTONIC) + milliseconds * 1000000; rx_now(CLOCK_MONOTONIC) < end;) {
        int count = sendmmsg(raw, burst, BURST, 0);
        run->sent += count > 0 ? (unsigned)count : 0;
    }
}

static Reading read_when_drained(const Run *run)
{
    ScitsRxCounters counters = {.size = sizeof counters};
    for (int waited = 0; waited < 1000 && counters.packets + counters.lost < run->sent; waited++) {
        usleep(1000);
        scits_rx_counters(run->receiver, SCITS_RX_ALL, &counters);
    }
    return (Reading){run->sent, counters.packets, rx_now(run->worker_clocks[0]) + rx_now(run->worker_clocks[1]),
                     rx_now(CLOCK_PROCESS_CPUTIME_ID)};
}

int main(int argc, char **argv)
{
    if (argc != 5 || strtoul(argv[2], NULL, 10) > 3470 || strtoul(argv[3], NULL, 10) > LONGEST_MS) {
        fputs("Usage: scits-bench-link MODE PAYLOAD(0-3470) MILLISECONDS(0-10000) GATHER_US\n", stderr);
        return 2;
    }
    veth_enter(argv);
    Run run = {0};
    start(&run, argv[1], (unsigned)strtoul(argv[4], NULL, 10));
    Frame frame = build_frame((FrameShape){.source_port = SOURCE_PORT, .payload = strtoul(argv[2], NULL, 10)});
    int raw = veth_raw_socket();

    send_for(&run, raw, &frame, WARM_UP_MS);
    Reading before = read_when_drained(&run);
    send_for(&run, raw, &frame, strtoul(argv[3], NULL, 10));
    Reading after = read_when_drained(&run);
    printf("%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", after.sent - before.sent, after.received - before.received,
           after.worker_cpu - before.worker_cpu, after.process_cpu - before.process_cpu);
    scits_rx_free(run.receiver);
    close(raw);
}
