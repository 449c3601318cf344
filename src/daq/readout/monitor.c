#include "monitor.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
    double state, triggers, requests, deleted_events, sent_bytes, occupancy, back_pressure, unknown_ids, malformed_messages;
} Sheet;

struct Monitor {
    Counters *counters;
    pthread_mutex_t lock; /* of `latest` */
    Sheet latest, shown;
};

static void refresh(void *context)
{
    Monitor *monitor = context;
    pthread_mutex_lock(&monitor->lock);
    monitor->shown = monitor->latest;
    pthread_mutex_unlock(&monitor->lock);
}

/* Dashboards know these names: add, but never rename. */
static void add_sheet(Counters *counters, const Sheet *sheet)
{
    counters_add(counters, &sheet->state, NULL, "State");
    counters_add(counters, &sheet->triggers, &UNIT_EVENTS, "Triggers");
    counters_add(counters, &sheet->requests, NULL, "Requests");
    counters_add(counters, &sheet->deleted_events, &UNIT_EVENTS, "DeletedEvents");
    counters_add(counters, &sheet->sent_bytes, &UNIT_BYTES, "SentBytes");
    counters_add(counters, &sheet->occupancy, &UNIT_PERCENT, "BufferOccupancy");
    counters_add(counters, &sheet->back_pressure, &UNIT_SECONDS, "BackPressure");
    counters_add(counters, &sheet->unknown_ids, &UNIT_EVENTS, "UnknownIds");
    counters_add(counters, &sheet->malformed_messages, &UNIT_PACKETS, "MalformedMessages");
}

Monitor *monitor_start(const CountersOptions *options)
{
    Monitor *monitor = malloc(sizeof *monitor);
    if (!monitor)
        die(EXIT_FAILED, "no memory for the counters");
    *monitor =
        (Monitor){.counters = counters_new("Readout", options), .lock = PTHREAD_MUTEX_INITIALIZER, .latest.state = STATE_READY};
    add_sheet(monitor->counters, &monitor->shown);
    Problem problem;
    if (!counters_start(monitor->counters, refresh, monitor, &problem))
        die(EXIT_FAILED, "%s", problem.text);
    return monitor;
}

void monitor_show(Monitor *monitor, State state, const BufferFigures *figures)
{
    pthread_mutex_lock(&monitor->lock);
    monitor->latest = (Sheet){.state = state,
                              .triggers = (double)figures->triggers,
                              .requests = (double)figures->requests,
                              .deleted_events = (double)figures->deleted_events,
                              .sent_bytes = (double)figures->sent_bytes,
                              .occupancy = figures->occupancy,
                              .back_pressure = (double)figures->back_pressure / NS_PER_SECOND,
                              .unknown_ids = (double)figures->unknown_ids,
                              .malformed_messages = (double)figures->malformed_messages};
    pthread_mutex_unlock(&monitor->lock);
}

void monitor_stop(Monitor *monitor)
{
    counters_stop(monitor->counters);
    free(monitor);
}
