/* The sensors of the simulated experiment. */
#pragma once

#include "signals.h"

/* Every period in the experiment is a multiple of this. */
#define EXPERIMENT_TICK (100 * MILLISECOND)

extern const Signal EXPERIMENT[];
extern const size_t EXPERIMENT_SIZE;

/* Takes the place of EXPERIMENT[0] for --excursion. */
extern const Signal WARMING_COLD_PLATE;
