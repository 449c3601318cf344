/* The first two bytes of the input choose the format. The rest is packets, each after a byte with its length. */
#include <assert.h>
#include <stdlib.h>

#include "pipeline.h"

#define MAX_PACKETS 100

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Each payload gets memory of its own, so that reading past its end shows. */
static size_t cut_into_packets(const uint8_t *data, const uint8_t *end, ScitsRxPayload *payloads)
{
    size_t count = 0;
    for (; count < MAX_PACKETS && data < end && *data < end - data; data += 1 + *data) {
        uint8_t *copy = malloc(*data);
        assert(copy);
        memcpy(copy, data + 1, *data);
        payloads[count++] = (ScitsRxPayload){.data = copy, .size = *data, .source_port = *data % 3};
    }
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    Format format = {.mode = data[0] & 3,
                     .byte_order = data[0] >> 2 & 1,
                     .strip_waves = data[0] >> 3 & 1,
                     .bin_shift = 8 + (data[0] >> 4),
                     .payload_size = WAVEFORM_HEADER_SIZE + data[1],
                     .channels = 3,
                     .classes = 5,
                     .bins = 7};
    if (!format_check(&format, &(Problem){0}))
        return 0;

    uint32_t bins[3 * 5 * 7] = {0};
    uint8_t memory[500];
    static Histogram histogram;
    if (!histogram.carries)
        histogram_init(&histogram, &format, bins, false);
    histogram = (Histogram){.format = format, .bins = bins, .carries = histogram.carries};
    RawBuffer raw = {.memory = memory, .capacity = sizeof memory, .put = 490, .taken = 490};
    Pipeline pipeline = {.format = format, .histogram = has_histogram(&format) ? &histogram : NULL, .raw = &raw};

    ScitsRxPayload payloads[MAX_PACKETS];
    size_t count = cut_into_packets(data + 2, data + size, payloads);
    pipeline_take(&pipeline, payloads, count);
    for (size_t i = 0; i < count; i++)
        free((void *)payloads[i].data);

    /* Every packet and every event is accounted for. */
    Figures figures = pipeline_figures(&pipeline);
    uint64_t filled = 0;
    for (size_t i = 0; i < COUNT(bins); i++)
        filled += bins[i];
    assert(figures.of[PACKETS] + figures.of[INVALID_TOO_SHORT] + figures.of[INVALID_OVERSIZED] == count);
    assert(!pipeline.histogram || filled + figures.of[SKIPPED_EVENTS] == figures.of[EVENTS]);
    assert(figures.of[UNSAVED_PACKETS] > 0 ||
           raw.put - raw.taken == (is_stripped(&format) ? figures.of[PACKETS] * EVENT_SIZE : figures.of[BYTES]));
    return 0;
}
