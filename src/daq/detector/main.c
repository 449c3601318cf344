/* scits-detector: emulates tiles of the TRISTAN detector. See docs/receiver.md. */
#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/param.h>

#include "expected.h"
#include "link.h"
#include "random.h"
#include "stop_signals.h"

#define BATCHES_PER_SECOND 2000

typedef struct {
    const Options *options;
    Tile tiles[MAX_TILES];
    Link link;
    Expected expected;
    uint8_t *payloads; /* of one batch */
    Event *events;     /* of one packet */
    int64_t started;
    uint64_t made, skipped, cut_short, bad_channels;
} Detector;

static double seconds_since(int64_t start)
{
    return (double)(monotonic_ns() - start) / NS_PER_SECOND;
}

/* With a rate, time is counted in packets, so that a busy machine does not change which of them a burst hits. */
static double time_of_next_packet(const Detector *detector)
{
    double rate = detector->options->rate;
    return rate > 0 ? (double)detector->made / rate : seconds_since(detector->started);
}

static Faults faults_at(const Options *options, double time)
{
    double first = options->burst_first > 0 ? options->burst_first : options->burst_every - options->burst_length;
    bool calm = options->burst_every > 0 && (time < first || fmod(time - first, options->burst_every) >= options->burst_length);
    return calm ? (Faults){0} : options->faults;
}

static void send_batch(Detector *detector, int index, size_t count)
{
    const Format *format = &detector->options->format;
    const size_t size = (size_t)format->payload_size;
    const Faults faults = faults_at(detector->options, time_of_next_packet(detector));
    Tile *tile = &detector->tiles[index];
    struct iovec batch[MAX_BATCH];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t *payload = detector->payloads + kept * size;
        tile_make_packet(tile, faults.bad_channel, payload, detector->events);
        if (random_chance(&tile->random, faults.skip)) {
            detector->skipped++;
        } else if (random_chance(&tile->random, faults.cut_short)) {
            detector->cut_short++;
            batch[kept++] = (struct iovec){payload, size - 1};
        } else {
            for (size_t k = 0; faults.bad_channel > 0 && k < events_per_packet(format); k++)
                detector->bad_channels += detector->events[k].channel == BAD_CHANNEL;
            expected_add(&detector->expected, payload, detector->events);
            batch[kept++] = (struct iovec){payload, size};
        }
    }
    link_send(&detector->link, index, batch, kept);
    detector->made += count;
}

/* Returns false if the time is up, or a signal has come. */
static bool await_next_packet(const Detector *detector, int stop)
{
    double now = seconds_since(detector->started), due = MAX(time_of_next_packet(detector), now);
    if (detector->options->duration > 0 && due >= detector->options->duration)
        return false;
    double wait = MIN(due - now, INT32_MAX);
    struct timespec timeout = {(time_t)wait, (long)(fmod(wait, 1) * NS_PER_SECOND)};
    return ppoll(&(struct pollfd){.fd = stop, .events = POLLIN}, 1, &timeout, NULL) <= 0;
}

/* The tiles take turns. Each has a fixed share of --packets, so the data does not depend on the rate. */
static void emit(Detector *detector, int stop)
{
    const Options *options = detector->options;
    const int64_t batch = options->rate > 0 ? (int64_t)MIN(ceil(options->rate / BATCHES_PER_SECOND), MAX_BATCH) : MAX_BATCH;
    const int64_t total = options->packets ? options->packets : INT64_MAX;
    for (int64_t made_by_each = 0; detector->made < (uint64_t)total; made_by_each += batch) {
        for (int tile = 0; tile < options->tiles; tile++) {
            int64_t left = total / options->tiles + (tile < total % options->tiles) - made_by_each;
            if (left <= 0)
                break;
            if (!await_next_packet(detector, stop))
                return;
            send_batch(detector, tile, (size_t)MIN(left, batch));
        }
    }
}

static void print_report(const Detector *detector, double seconds)
{
    const Format *format = &detector->options->format;
    uint64_t sent = detector->made - detector->skipped, whole = sent - detector->cut_short;
    printf("{\"packets\":%" PRIu64 ",\"short_packets\":%" PRIu64 ",\"skipped_packets\":%" PRIu64 ",\"bytes\":%" PRIu64
           ",\"events\":%" PRIu64 ",\"bad_channel_events\":%" PRIu64 ",\"seconds\":%.3f}\n",
           sent, detector->cut_short, detector->skipped, whole * (uint64_t)format->payload_size,
           whole * events_per_packet(format), detector->bad_channels, seconds);
}

int main(int argc, char **argv)
{
    Options options;
    Problem problem;
    if (!options_parse(&options, argc, argv, &problem))
        die(EXIT_BAD_INPUT, "%s; see --help", problem.text);
    int stop = stop_signals_open();
    Detector detector = {.options = &options,
                         .payloads = calloc(MAX_BATCH, (size_t)options.format.payload_size),
                         .events = calloc(events_per_packet(&options.format), sizeof(Event))};
    if (!detector.payloads || !detector.events)
        die(EXIT_FAILED, "no memory for the packets");
    for (int tile = 0; tile < options.tiles; tile++)
        detector.tiles[tile] = tile_new(&options, tile);
    link_open(&detector.link, &options);
    detector.expected = expected_open(&options);

    detector.started = monotonic_ns();
    emit(&detector, stop);
    double seconds = seconds_since(detector.started);
    expected_close(&detector.expected);
    print_report(&detector, seconds);
    free(detector.payloads);
    free(detector.events);
    return 0;
}
