#include "generator.h"

#include <math.h>

/* In (0, 1]. */
static double uniform(uint64_t *random)
{
    return (double)((random_next(random) >> 11) + 1) * 0x1p-53;
}

/* By the Box-Muller transform. */
static uint32_t gaussian_length(const Config *config, uint64_t *random)
{
    double radius = sqrt(-2 * log(uniform(random)));
    double length = config->mean + config->deviation * radius * cos(2 * M_PI * uniform(random));
    return (uint32_t)lround(fmin(fmax(length, 0), config->max_payload));
}

static void fill_payloads(Buffer *buffer)
{
    Bulk *bulk = buffer->data;
    uint64_t *payload = bulk_payloads(bulk);
    for (const FragmentHeader *header = bulk->fragments; header < bulk->fragments + bulk->header.events; header++) {
        payload_fill(header, payload);
        payload += payload_words(header->length);
    }
    buffer->size = (size_t)((uint8_t *)payload - (uint8_t *)bulk);
}

Generator generator_new(const Options *options, Buffer *ring, size_t ring_size)
{
    const unsigned events = options->config.schedule.bulk_events;
    uint64_t random = options->self;
    for (size_t slot = 0; slot < ring_size; slot++) {
        Bulk *bulk = ring[slot].data;
        bulk->header.events = events;
        for (unsigned i = 0; i < events; i++)
            bulk->fragments[i] =
                (FragmentHeader){slot * events + i, gaussian_length(&options->config, &random), (uint16_t)options->self, 0};
        fill_payloads(&ring[slot]);
    }
    return (Generator){ring, ring_size, events, !options->headers_only, 0};
}

Buffer *generator_make(const Generator *generator, uint64_t number, Header header)
{
    Buffer *buffer = generator_buffer(generator, number);
    Bulk *bulk = buffer->data;
    bulk->header = header;
    const uint64_t first = generator->start + number * generator->bulk_events;
    for (unsigned i = 0; i < header.events; i++)
        bulk->fragments[i].event = first + i;
    if (generator->renews_payloads || header.events < generator->bulk_events)
        fill_payloads(buffer);
    return buffer;
}
