#include "receiving.h"

#include <endian.h>
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <scits/receiver.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "listener.h"
#include "message.h"
#include "stop_signals.h"

#define CACHE_LINE_BYTES 64

/* A packet that has not come after this much silence is lost. */
#define QUIET_NS (500 * NS_PER_MS)
#define LONGEST_WAIT_NS (PATIENCE_SECONDS * NS_PER_SECOND / 2)

typedef struct {
    struct {
        alignas(CACHE_LINE_BYTES) _Atomic uint64_t packets;
    } workers[MAX_LIST];
    _Atomic uint64_t stamp;
    const ReceiveOptions *options;
    ScitsRx *receiver;
    Arrivals before_trial;
} Target;

/* Reads each cache line, which is the least that a real consumer does. Stragglers of an earlier trial do not count. */
static void on_batch(void *context, unsigned worker, const ScitsRxPayload *payloads, size_t count)
{
    Target *target = context;
    const uint64_t stamp = htole64(target->stamp);
    uint64_t current = 0;
    for (const ScitsRxPayload *payload = payloads; payload < payloads + count; payload++) {
        for (uint32_t at = 0; at < payload->size; at += CACHE_LINE_BYTES)
            (void)((const volatile uint8_t *)payload->data)[at];
        current += payload->size >= sizeof stamp && memcmp(payload->data, &stamp, sizeof stamp) == 0;
    }
    target->workers[worker].packets += current;
}

static void on_warning(void *context, const char *text)
{
    warnx("%s", text);
}

static void start(Target *target)
{
    const ReceiveOptions *given = target->options;
    bool pins = given->interface && !given->no_pin;
    ScitsRxOptions options = {.size = sizeof options,
                              .on_batch = on_batch,
                              .on_warning = on_warning,
                              .context = target,
                              .mode = (ScitsRxMode)given->backend,
                              .interface = given->interface,
                              .first_source_port = (uint16_t)given->source_ports.first,
                              .last_source_port = (uint16_t)given->source_ports.last,
                              .address = given->host,
                              .first_port = (uint16_t)given->port,
                              .queue_count = (unsigned)given->queues.count,
                              .queues = given->queues.values,
                              .batch = (unsigned)given->batch,
                              .ring_size = (unsigned)given->ring_size,
                              .gather_us = (unsigned)given->gather_us,
                              .need_wakeup = given->need_wakeup,
                              .busy_poll = given->busy_poll,
                              .huge_pages = given->huge_pages,
                              .cpus = given->cpus.count ? given->cpus.values : NULL,
                              .find_irqs = pins};
    Problem problem;
    ScitsRxStatus status = scits_rx_start(&options, &target->receiver, problem.text, sizeof problem.text);
    if (status != SCITS_RX_OK)
        die(status, "%s", problem.text);
}

static Arrivals count_since(const Target *target, Arrivals before)
{
    ScitsRxCounters all = {.size = sizeof all};
    scits_rx_counters(target->receiver, SCITS_RX_ALL, &all);
    uint64_t received = 0;
    for (size_t i = 0; i < target->options->queues.count; i++)
        received += target->workers[i].packets;
    return (Arrivals){.received = received - before.received,
                      .overflowed = all.lost - all.unbound_queue - before.overflowed,
                      .unbound = all.unbound_queue - before.unbound,
                      .bad_checksum = all.bad_checksum - before.bad_checksum,
                      .invalid = all.invalid - all.bad_checksum - before.invalid};
}

static Arrivals await_arrivals(const Target *target, uint64_t sent)
{
    const int64_t began = monotonic_ns();
    int64_t changed = began;
    for (uint64_t accounted = 0;; usleep(1000)) {
        Arrivals now = count_since(target, target->before_trial);
        uint64_t sum = now.received + now.overflowed + now.unbound + now.bad_checksum + now.invalid;
        if (sum != accounted)
            changed = monotonic_ns();
        accounted = sum;
        if (accounted >= sent || monotonic_ns() > MIN(changed + QUIET_NS, began + LONGEST_WAIT_NS))
            return now;
    }
}

static void serve(Target *target, int connection, int stop)
{
    const ReceiveOptions *options = target->options;
    Message answer = {GREETING, .greeting = {scits_rx_mode(target->receiver), options->queues.count,
                                             (uint64_t)options->source_ports.first, (uint64_t)options->source_ports.last}};
    Message asked;
    int patience = PATIENCE_SECONDS;
    while (message_send(connection, answer) && message_receive(connection, stop, patience, &asked)) {
        answer = (Message){asked.kind, .words = {0}};
        if (asked.kind == BEGIN) {
            answer.stamp = ++target->stamp;
            target->before_trial = count_since(target, (Arrivals){0});
            patience = PATIENCE_SECONDS + (int)MIN(asked.seconds, LONGEST_TRIAL_SECONDS);
        } else if (asked.kind == END) {
            answer.arrivals = await_arrivals(target, asked.sent);
        } else {
            return;
        }
    }
}

int receive_trials(const ReceiveOptions *options)
{
    int stop = stop_signals_open();
    Problem problem;
    int listener = bind_tcp(options->host, (int)options->port, &problem);
    if (listener < 0)
        die(EXIT_FAILED, "%s; choose another --listen or --port", problem.text);
    Target target = {.options = options};
    start(&target);
    if (listen(listener, 1) != 0)
        die(EXIT_FAILED, "cannot listen on port %" PRId64 ": %s", options->port, strerror(errno));
    warnx("READY on %s port %" PRId64 "; back end: %s; queues: %zu", options->host, options->port,
          scits_rx_mode_name(scits_rx_mode(target.receiver)), options->queues.count);

    struct pollfd watched[] = {{.fd = stop, .events = POLLIN}, {.fd = listener, .events = POLLIN}};
    while (poll(watched, COUNT(watched), -1) < 0 || !watched[0].revents) {
        int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (connection < 0)
            continue;
        serve(&target, connection, stop);
        close(connection);
    }
    close(listener);
    scits_rx_free(target.receiver);
    return 0;
}
