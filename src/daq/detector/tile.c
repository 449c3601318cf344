#include "tile.h"

#include <endian.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "random.h"

#define TICKS_PER_EVENT 4

/* As shares of the histogram's range, which stands for 20 keV. */
#define TRITIUM_ENDPOINT 0.93
#define NOISE_END 0.15

#define TRITIUM_PEAK 0.287

/* A noisy channel has this many events of noise for each real one. */
#define NOISE_FACTOR 5

Tile tile_new(const Options *options, int index)
{
    int64_t first = options->format.channels * index / options->tiles,
            end = options->format.channels * (index + 1) / options->tiles;
    uint64_t seed = (uint64_t)options->seed * MAX_TILES + (uint64_t)index;
    return (Tile){
        .options = options, .random = random_next(&seed), .first_channel = (uint32_t)first, .channels = (uint32_t)(end - first)};
}

size_t events_per_packet(const Format *format)
{
    return is_list(format) ? (size_t)format->payload_size / EVENT_SIZE : 1;
}

static inline void put_field(uint8_t *field, size_t size, uint64_t value, bool big_endian)
{
    uint64_t bytes = big_endian ? htobe64(value << (64 - 8 * size)) : htole64(value);
    memcpy(field, &bytes, size);
}

static double random_share(Tile *tile)
{
    return random_below(&tile->random, UINT32_MAX) / (double)UINT32_MAX;
}

/* Tritium's beta spectrum is nearly sqrt(x) (1 - x)^2, where x is the share of its endpoint's energy. */
static double draw_tritium(Tile *tile)
{
    for (;;) {
        double x = random_share(tile);
        if (random_share(tile) * TRITIUM_PEAK < sqrt(x) * (1 - x) * (1 - x))
            return x * TRITIUM_ENDPOINT;
    }
}

static uint32_t draw_channel(Tile *tile)
{
    const Options *options = tile->options;
    uint32_t channel =
        tile->first_channel + (options->channel_order == CHANNELS_RANDOM ? random_below(&tile->random, tile->channels)
                                                                         : (uint32_t)(tile->events_made % tile->channels));
    while (channel == options->dead_channel)
        channel = tile->first_channel + random_below(&tile->random, tile->channels);
    return channel;
}

static bool draws_noise(Tile *tile)
{
    int64_t place = tile->options->noisy_channel - tile->first_channel;
    return place >= 0 && place < tile->channels && random_below(&tile->random, tile->channels + NOISE_FACTOR) < NOISE_FACTOR;
}

/* A flat spectrum is the hardest case for a receiver's caches. */
static Event draw_event(Tile *tile, double bad_channel_share)
{
    const Options *options = tile->options;
    const uint32_t energies = (uint32_t)MIN(options->format.bins << options->format.bin_shift, 1 << ENERGY_BITS);
    Event event;
    event.channel = draw_channel(tile);
    event.class = random_below(&tile->random, (uint32_t)options->format.classes);
    event.energy =
        options->spectrum == SPECTRUM_TRITIUM ? (uint32_t)(draw_tritium(tile) * energies) : random_below(&tile->random, energies);
    if (draws_noise(tile)) {
        event.channel = (uint32_t)options->noisy_channel;
        event.energy = (uint32_t)(random_share(tile) * random_share(tile) * NOISE_END * energies);
    }
    if (random_chance(&tile->random, bad_channel_share))
        event.channel = BAD_CHANNEL;
    return event;
}

/* Returns the bytes that it wrote. */
static size_t put_event(uint8_t *out, const Format *format, uint64_t number, Event event)
{
    bool big_endian = format->byte_order == ORDER_BIG;
    put_field(out, 2, number, big_endian);
    put_field(out + 2, 2, event.channel, big_endian);
    if (format->mode == MODE_WAVEFORM) {
        memset(out + 4, 0, 4); /* the sub-counter and the auxiliary bytes */
        return WAVEFORM_HEADER_SIZE;
    }
    put_field(out + 4, 3, event.energy, big_endian);
    out[7] = 0; /* trigger flags */
    out[8] = (uint8_t)event.class;
    out[9] = 1; /* multiplicity */
    put_field(out + 10, 6, number * TICKS_PER_EVENT, big_endian);
    return EVENT_SIZE;
}

void tile_make_packet(Tile *tile, double bad_channel_share, uint8_t *payload, Event *events)
{
    const Format *format = &tile->options->format;
    uint8_t *end = payload + format->payload_size;
    for (size_t i = 0, count = events_per_packet(format); i < count; i++) {
        events[i] = draw_event(tile, bad_channel_share);
        payload += put_event(payload, format, tile->events_made++, events[i]);
    }
    /* The samples are noise. */
    for (; end - payload >= 8; payload += 8)
        put_field(payload, 8, random_next(&tile->random), false);
    while (payload < end)
        *payload++ = (uint8_t)random_next(&tile->random);
}
