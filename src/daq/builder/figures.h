/* What a node has counted. One table names the figures for OPC UA and for the report. */
#pragma once

#include "unit.h"

/* The numbers are public, and the same as the receiver's. */
typedef enum { STATE_STARTED = 1, STATE_READY, STATE_CLOSING, STATE_CLOSED, STATE_ERROR } State;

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
    double seconds; /* since the run began */
} Figures;

typedef struct {
    const char *counter, *key; /* a figure that says nothing once the run is over has no key */
    const Unit *unit;
} FigureName;

extern const FigureName FIGURE_NAMES[FIGURE_COUNT];
