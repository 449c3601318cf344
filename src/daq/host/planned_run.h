#pragma once

#include <scits/receiver.h>

/* What a run would ask of the machine. */
typedef struct {
    ScitsRxOptions receiver; /* with its interface, its queues and the payload's size as max_payload */
    size_t histogram_bytes, buffer_bytes;
} PlannedRun;
