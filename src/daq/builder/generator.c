#include "generator.h"

#include <math.h>
#include <stdlib.h>

#include "message.h"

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

static uint32_t *offsets_of(const Generator *generator, uint64_t bulk)
{
    return generator->offsets + bulk % generator->ring_size * (generator->bulk_events + 1);
}

Generator generator_new(const Options *options, Buffer *ring, size_t ring_size)
{
    const unsigned events = options->config.schedule.bulk_events;
    Generator generator = {ring, ring_size, events, !options->headers_only, calloc(ring_size * (events + 1), sizeof(uint32_t))};
    if (!generator.offsets)
        die(EXIT_FAILED, "no memory for the generator; lower CREDITS or BULKED_EVENTS");
    uint64_t random = options->self;
    for (size_t bulk = 0; bulk < ring_size; bulk++) {
        uint32_t *offsets = offsets_of(&generator, bulk);
        offsets[0] = sizeof(Header);
        for (unsigned i = 0; i < events; i++) {
            Fragment *fragment = (Fragment *)((uint8_t *)ring[bulk].data + offsets[i]);
            *fragment = (Fragment){bulk * events + i, gaussian_length(&options->config, &random), (uint16_t)options->self, 0};
            payload_fill(fragment);
            offsets[i + 1] = offsets[i] + (uint32_t)fragment_size(fragment->length);
        }
    }
    return generator;
}

void generator_free(Generator *generator)
{
    free(generator->offsets);
}

Buffer *generator_make(const Generator *generator, uint64_t bulk, unsigned events)
{
    Buffer *buffer = generator_buffer(generator, bulk);
    uint8_t *data = buffer->data;
    const uint32_t *offsets = offsets_of(generator, bulk);
    const uint64_t first = bulk * generator->bulk_events;
    for (unsigned i = 0; i < events; i++)
        ((Fragment *)(data + offsets[i]))->event = first + i;
    for (unsigned i = 0; generator->renews_payloads && i < events; i++)
        payload_fill((Fragment *)(data + offsets[i]));
    buffer->size = offsets[events];
    return buffer;
}
