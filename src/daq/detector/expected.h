/* Writes what a receiver should. It shares no code with the receiver's histogram: it sorts the events, and counts repeats. */
#pragma once

#include <stdio.h>

#include "tile.h"

typedef struct {
    const Options *options;
    FILE *histogram, *raw; /* or NULL */
    uint64_t *keys;
    size_t count, room;
} Expected;

/* All three end the program if they fail. */
Expected expected_open(const Options *options);
void expected_add(Expected *expected, const uint8_t *payload, const Event *events);
void expected_close(Expected *expected);
