/* What a node has counted. One table names the figures for OPC UA and for the report. */
#pragma once

#include <stdint.h>

#include "state.h"
#include "unit.h"

typedef enum {
    TRIGGERS,
    BUILT_EVENTS,
    INCOMPLETE_EVENTS,
    LOST_EVENTS,
    LOST_FRAGMENTS,
    BAD_FRAGMENTS,
    SENT_BYTES,
    RECEIVED_BYTES,
    BACK_PRESSURE,
    READOUT_TIME,
    BUILDER_TIME,
    BUFFER_OCCUPANCY,
    LIVE_PEERS,
    FIGURE_COUNT
} Figure;

typedef struct {
    double of[FIGURE_COUNT];
    double seconds;       /* since this node began to work */
    uint64_t first_event; /* 0 unless it joined a run that had begun */
} Figures;

typedef struct {
    const char *counter, *key; /* a figure that says nothing once the run is over has no key */
    const Unit *unit;
} FigureName;

extern const FigureName FIGURE_NAMES[FIGURE_COUNT];
