/* Publishes the receiver's state and figures under Objects/Receiver, and its spectrum beside them. */
#pragma once

#include "run.h"
#include "state.h"

typedef struct Monitor Monitor;

/* NULL if it cannot listen. */
Monitor *monitor_start(const Options *options, Problem *problem);

/* From now on it shows this state, and the figures of `run`. Without one the figures stay as they last were. */
void monitor_show(Monitor *monitor, State state, const Run *run);

void monitor_stop(Monitor *monitor);
