/* What --duration means: whether a run at the link's full speed can keep its raw data, and in how large a buffer. */
#pragma once

#include "options.h"

/* In bytes, and bytes a second. The link's speed is 0 where it is unknown. */
typedef struct {
    double link_speed, memory, free_disk;
} Machine;

Machine capacity_measure(const char *interface, int folder);

/* Gives the size of all buffers together, which is 0 if the run keeps no raw data. */
bool capacity_plan(const Options *options, const Machine *machine, size_t *buffer_bytes, Problem *problem);
