/* Chooses the CPUs of the workers and their interrupts. */
#pragma once

#include "settings.h"
#include "topology.h"

typedef struct {
    unsigned workers[MAX_WORKERS], irqs[MAX_WORKERS];
} RxPlacement;

/* Warns where the machine has less than the options ask for. */
RxPlacement rx_place(const ScitsRxOptions *options, const RxTopology *topology);
