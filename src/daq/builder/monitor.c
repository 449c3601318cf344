#include "monitor.h"

static const Unit UNIT_FRAGMENTS = {"fragments", NULL};

const FigureName FIGURE_NAMES[FIGURE_COUNT] = {
    [TRIGGERS] = {"Triggers", "triggers", &UNIT_EVENTS},
    [BUILT_EVENTS] = {"BuiltEvents", "built_events", &UNIT_EVENTS},
    [INCOMPLETE_EVENTS] = {"IncompleteEvents", "incomplete_events", &UNIT_EVENTS},
    [LOST_EVENTS] = {"LostEvents", "lost_events", &UNIT_EVENTS},
    [LOST_FRAGMENTS] = {"LostFragments", "lost_fragments", &UNIT_FRAGMENTS},
    [BAD_FRAGMENTS] = {"BadFragments", "bad_fragments", &UNIT_FRAGMENTS},
    [SENT_BYTES] = {"SentBytes", "sent_bytes", &UNIT_BYTES},
    [RECEIVED_BYTES] = {"ReceivedBytes", "received_bytes", &UNIT_BYTES},
    [BACK_PRESSURE] = {"BackPressure", "back_pressure_seconds", &UNIT_SECONDS},
    [READOUT_TIME] = {"ReadoutTime", "readout_seconds", &UNIT_SECONDS},
    [BUILDER_TIME] = {"BuilderTime", "builder_seconds", &UNIT_SECONDS},
    [BUFFER_OCCUPANCY] = {"BufferOccupancy", NULL, &UNIT_PERCENT},
    [LIVE_PEERS] = {"LivePeers", NULL, NULL},
};

static void refresh(void *context)
{
    Monitor *monitor = context;
    pthread_mutex_lock(&monitor->lock);
    monitor->shown = monitor->latest;
    pthread_mutex_unlock(&monitor->lock);
}

bool monitor_start(Monitor *monitor, const CountersOptions *options, Problem *problem)
{
    *monitor =
        (Monitor){.counters = counters_new("Builder", options), .lock = PTHREAD_MUTEX_INITIALIZER, .latest.state = STATE_STARTED};
    counters_add(monitor->counters, &monitor->shown.state, NULL, "State");
    for (int i = 0; i < FIGURE_COUNT; i++)
        counters_add(monitor->counters, &monitor->shown.figures.of[i], FIGURE_NAMES[i].unit, "%s", FIGURE_NAMES[i].counter);
    return counters_start(monitor->counters, refresh, monitor, problem);
}

void monitor_show(Monitor *monitor, State state, const Figures *figures)
{
    pthread_mutex_lock(&monitor->lock);
    monitor->latest.state = state;
    monitor->latest.figures = *figures;
    pthread_mutex_unlock(&monitor->lock);
}

void monitor_stop(Monitor *monitor)
{
    counters_stop(monitor->counters);
}
