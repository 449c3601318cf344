/* Publishes a node's state and figures under Objects/Builder. */
#pragma once

#include <pthread.h>

#include "counters.h"
#include "figures.h"

typedef struct {
    Counters *counters;
    pthread_mutex_t lock; /* of `latest` */
    struct {
        double state;
        Figures figures;
    } latest, shown;
} Monitor;

/* End with monitor_stop, even if this fails. */
bool monitor_start(Monitor *monitor, const CountersOptions *options, Problem *problem);
void monitor_show(Monitor *monitor, State state, const Figures *figures);
void monitor_stop(Monitor *monitor);
