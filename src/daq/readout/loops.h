/* Gives the buffer and the requester their socket and their clock. Both loops end when `stop` is readable. */
#pragma once

#include "endpoint.h"
#include "monitor.h"
#include "requester.h"

typedef struct {
    BufferFigures figures;
    double seconds; /* for which it took triggers */
} Served;

Served serve(const BufferSettings *settings, Endpoint *endpoint, Monitor *monitor, int stop);

/* Returns false, with the requester's problem set, if the plan failed or any answer was not the right one. */
bool follow_plan(Requester *requester, const Plan *plan, Endpoint *endpoint, int stop);
