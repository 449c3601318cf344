#include "expected.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAX_EVENTS (1 << 28)
#define TOO_MANY "--expected-histogram holds up to 268 million events; send fewer"

static FILE *create(const char *path)
{
    FILE *file = path ? fopen(path, "wxe") : NULL;
    if (path && !file)
        die(EXIT_BAD_INPUT, "cannot create %s: %s; name a new file in a folder that exists", path, strerror(errno));
    return file;
}

static void check_written(bool written, const char *path)
{
    if (!written)
        die(EXIT_FAILED, "could not write all of %s: %s", path, strerror(errno));
}

Expected expected_open(const Options *options)
{
    if (options->expected_histogram && (size_t)options->packets > MAX_EVENTS / events_per_packet(&options->format))
        die(EXIT_BAD_INPUT, TOO_MANY);
    return (Expected){.options = options, .histogram = create(options->expected_histogram), .raw = create(options->expected_raw)};
}

static void add_key(Expected *expected, uint64_t key)
{
    if (expected->count == MAX_EVENTS)
        die(EXIT_FAILED, TOO_MANY);
    if (expected->count == expected->room) {
        expected->room = expected->room ? 2 * expected->room : 1024;
        uint64_t *keys = reallocarray(expected->keys, expected->room, sizeof key);
        if (!keys)
            die(EXIT_FAILED, "no memory for the expected histogram; send fewer events");
        expected->keys = keys;
    }
    expected->keys[expected->count++] = key;
}

void expected_add(Expected *expected, const uint8_t *payload, const Event *events)
{
    const Format *format = &expected->options->format;
    if (expected->raw)
        check_written(fwrite(payload, is_stripped(format) ? EVENT_SIZE : (size_t)format->payload_size, 1, expected->raw) == 1,
                      expected->options->expected_raw);
    for (const Event *event = events; expected->histogram && event < events + events_per_packet(format); event++)
        if (event->channel < format->channels)
            add_key(expected, (uint64_t)event->channel << 32 | event->class << ENERGY_BITS | event->energy >> format->bin_shift);
}

static int compare_keys(const void *left, const void *right)
{
    const uint64_t *a = left, *b = right;
    return *a < *b ? -1 : *a > *b;
}

static void write_histogram(Expected *expected)
{
    fputs(HISTOGRAM_HEADING, expected->histogram);
    if (expected->count > 0)
        qsort(expected->keys, expected->count, sizeof *expected->keys, compare_keys);
    for (size_t first = 0, end = 0; first < expected->count; first = end) {
        uint64_t key = expected->keys[first];
        while (end < expected->count && expected->keys[end] == key)
            end++;
        fprintf(expected->histogram, "%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%zu\n", key >> 32, key >> ENERGY_BITS & 0xff,
                key & 0xffffff, end - first);
    }
}

void expected_close(Expected *expected)
{
    if (expected->histogram) {
        write_histogram(expected);
        check_written(!ferror(expected->histogram) && fclose(expected->histogram) == 0, expected->options->expected_histogram);
    }
    if (expected->raw)
        check_written(fclose(expected->raw) == 0, expected->options->expected_raw);
    free(expected->keys);
}
