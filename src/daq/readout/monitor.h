/* Publishes the buffer's state and figures under Objects/Readout. */
#pragma once

#include "buffer.h"
#include "counters.h"
#include "state.h"

typedef struct Monitor Monitor;

/* Ends the program if it cannot listen. */
Monitor *monitor_start(const CountersOptions *options);

void monitor_show(Monitor *monitor, State state, const BufferFigures *figures);

void monitor_stop(Monitor *monitor);
