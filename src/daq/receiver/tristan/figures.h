/* Everything that is counted for a queue. One table names it for OPC UA, the JSON report and the closing statistics. */
#pragma once

#include <stdint.h>

#include "unit.h"

typedef enum {
    PACKETS,
    BYTES,
    EVENTS,
    SAVED_BYTES,

    LOST_PACKETS,
    LOST_NO_FRAME,
    LOST_RING_FULL,
    LOST_UNBOUND_QUEUE,
    LOST_SOCKET_FULL,

    INVALID_PACKETS,
    INVALID_TOO_SHORT,
    INVALID_OVERSIZED,
    INVALID_FRAGMENTED,
    INVALID_IP_HEADER,
    INVALID_CHECKSUM,

    WRONG_SOURCE_PORT,
    INTERFACE_DROPS,

    UNSAVED_PACKETS,
    UNWRITTEN_BYTES,

    SKIPPED_EVENTS,
    SKIPPED_BAD_CHANNEL,
    SKIPPED_BAD_CLASS,
    SKIPPED_BAD_ENERGY,
    BIN_OVERFLOWS,

    SEQUENCE_GAPS,
    SEQUENCE_MISSING_EVENTS,
    SEQUENCE_OUT_OF_ORDER,
    SEQUENCE_RESTARTS,
    SENDERS,

    SNAPSHOTS,
    FAILED_SNAPSHOTS,

    FOREIGN_PACKETS,
    INVALID_DESCRIPTORS,
    FILL_RING_EMPTY,
    BATCHES,
    EMPTY_POLLS,

    FIGURE_COUNT
} Figure;

typedef struct {
    uint64_t of[FIGURE_COUNT];
    double ring_occupancy, buffer_occupancy; /* percent */
} Figures;

typedef struct {
    const char *counter;
    const char *key; /* in the JSON report, or NULL */
    const Unit *unit;
} FigureName;

extern const FigureName FIGURE_NAMES[FIGURE_COUNT];

/* Adds the counts, and keeps the higher occupancies: one full ring loses packets however empty the others are. */
void figures_add(Figures *total, const Figures *queue);
