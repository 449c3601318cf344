/* One tile's stream of packets. It depends on the options and the faults, and never on timing. */
#pragma once

#include "options.h"

#define BAD_CHANNEL UINT16_MAX

typedef struct {
    uint32_t channel, class, energy;
} Event;

typedef struct {
    const Options *options;
    uint64_t random;
    uint32_t first_channel, channels;
    uint64_t events_made;
} Tile;

Tile tile_new(const Options *options, int index);

size_t events_per_packet(const Format *format);

/* Fills a whole payload, and tells the events that are in it. */
void tile_make_packet(Tile *tile, double bad_channel_share, uint8_t *payload, Event *events);
