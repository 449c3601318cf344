/* Looks, before READY, for settings that would lose data. */
#pragma once

#include <scits/receiver.h>

#include "options.h"

/* Refuses what must lose every packet, and warns of what may lose some. `backend` is the one that the run got. */
bool preflight_check(const Options *options, ScitsRxMode backend, Problem *problem);
