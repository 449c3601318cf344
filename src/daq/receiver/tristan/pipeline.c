#include "pipeline.h"

#include "event.h"

#define LISTS_PER_FILL 64

/* The raw file holds no lengths, so a packet must be whole records: a list may be short, a waveform may not. */
static size_t count_events(const Format *format, size_t size)
{
    if (size > (size_t)format->payload_size)
        return 0;
    if (is_list(format))
        return size % EVENT_SIZE == 0 ? size / EVENT_SIZE : 0;
    return size == (size_t)format->payload_size;
}

static Events take_packet(Pipeline *pipeline, const ScitsRxPayload *payload, int64_t now)
{
    const Format *format = &pipeline->format;
    uint64_t *counted = pipeline->counted.of;
    Events events = {payload->data, count_events(format, payload->size)};
    if (events.count == 0) {
        counted[payload->size > format->payload_size ? INVALID_OVERSIZED : INVALID_TOO_SHORT]++;
        counted[INVALID_PACKETS]++;
        if (payload->size <= format->payload_size)
            pipeline->short_size = payload->size;
        return events;
    }
    counted[PACKETS]++;
    counted[BYTES] += payload->size;
    counted[EVENTS] += events.count;

    bool big_endian = format->byte_order == ORDER_BIG;
    EventHead head = event_head(events.first, big_endian);
    if (pipeline->waveform_counts && head.channel < format->channels)
        atomic_fetch_add_explicit(&pipeline->waveform_counts[head.channel], 1, memory_order_relaxed);
    PacketIds ids = {.address = payload->source_address,
                     .port = payload->source_port,
                     .first_id = head.id,
                     .last_id = event_head(events.first + (events.count - 1) * EVENT_SIZE, big_endian).id,
                     .timestamp = format->mode == MODE_WAVEFORM ? 0 : event_timestamp(events.first, big_endian),
                     .arrived = now};
    sequence_follow(&pipeline->sequences, ids, &pipeline->counted);

    if (pipeline->raw && !raw_buffer_put(pipeline->raw, payload->data, is_stripped(format) ? EVENT_SIZE : payload->size))
        counted[UNSAVED_PACKETS]++;
    return events;
}

void pipeline_take(Pipeline *pipeline, const ScitsRxPayload *payloads, size_t count)
{
    const int64_t now = monotonic_ns();
    for (size_t done = 0; done < count;) {
        Events lists[LISTS_PER_FILL];
        size_t list_count = 0;
        while (done < count && list_count < COUNT(lists))
            lists[list_count++] = take_packet(pipeline, &payloads[done++], now);
        if (pipeline->histogram)
            histogram_fill(pipeline->histogram, lists, list_count, &pipeline->counted);
    }
    for (int i = 0; i < FIGURE_COUNT; i++)
        atomic_store_explicit(&pipeline->published[i], pipeline->counted.of[i], memory_order_relaxed);
}

Figures pipeline_figures(const Pipeline *pipeline)
{
    Figures figures = {0};
    for (int i = 0; i < FIGURE_COUNT; i++)
        figures.of[i] = atomic_load_explicit(&pipeline->published[i], memory_order_relaxed);
    figures.of[SEQUENCE_GAPS] = pipeline->sequences.gaps;
    figures.of[SEQUENCE_MISSING_EVENTS] = pipeline->sequences.missing_events;
    if (pipeline->raw) {
        figures.of[SAVED_BYTES] = pipeline->raw->saved;
        figures.of[UNWRITTEN_BYTES] = pipeline->raw->unwritten;
        figures.buffer_occupancy = raw_buffer_occupancy(pipeline->raw);
    }
    return figures;
}
