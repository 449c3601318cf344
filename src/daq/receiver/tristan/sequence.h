/* Finds loss that no counter of this machine sees, from the ids that each sender gives its events. */
#pragma once

#include <stddef.h>

#include "figures.h"

#define MAX_SENDERS 1024

typedef struct {
    uint64_t sender; /* 0 in a free slot */
    uint16_t next_id;
} Sequence;

typedef struct {
    Sequence slots[2 * MAX_SENDERS];
    size_t count;
} Sequences;

typedef struct {
    uint32_t address;
    uint16_t port;
    uint16_t first_id, last_id;
} PacketIds;

/* Senders after the first MAX_SENDERS are not followed. */
void sequence_follow(Sequences *sequences, PacketIds packet, Figures *figures);
