/* Publishes the buffer's state and figures under Objects/Readout. */
#pragma once

#include "buffer.h"
#include "counters.h"

/* The numbers are the receiver's. */
typedef enum { STATE_READY = 2, STATE_CLOSED = 4 } State;

typedef struct Monitor Monitor;

/* Ends the program if it cannot listen. */
Monitor *monitor_start(const CountersOptions *options);

void monitor_show(Monitor *monitor, State state, const BufferFigures *figures);

void monitor_stop(Monitor *monitor);
