#include "monitor.h"

#include <stdlib.h>

#include "latency.h"
#include "spectrum.h"

/* The counters of one queue, or of all. */
typedef struct {
    double figures[FIGURE_COUNT], ring_occupancy, buffer_occupancy;
    Percentiles latency[LATENCY_KINDS];
    LatencyBuckets last_reading[LATENCY_KINDS];
} Sheet;

struct Monitor {
    Counters *counters;
    Spectrum *spectrum; /* NULL without a server */
    unsigned queue_count;

    pthread_mutex_t lock; /* of the next three */
    State state;
    const Run *run;
    Figures figures[MAX_QUEUES];

    double shown_state;
    Sheet total, queues[];
};

static void add_sheet(Counters *counters, const char *folder, const Sheet *sheet)
{
    static const char *const kinds[LATENCY_KINDS] = {[SCITS_RX_DISPATCH] = "Dispatch", [SCITS_RX_PROCESSING] = "Processing"};
    for (int i = 0; i < FIGURE_COUNT; i++)
        counters_add(counters, &sheet->figures[i], FIGURE_NAMES[i].unit, "%s/%s", folder, FIGURE_NAMES[i].counter);
    counters_add(counters, &sheet->ring_occupancy, &UNIT_PERCENT, "%s/RingOccupancy", folder);
    counters_add(counters, &sheet->buffer_occupancy, &UNIT_PERCENT, "%s/BufferOccupancy", folder);
    for (int kind = 0; kind < LATENCY_KINDS; kind++) {
        counters_add(counters, &sheet->latency[kind].p50, &UNIT_NANOSECONDS, "%s/%sLatency/P50", folder, kinds[kind]);
        counters_add(counters, &sheet->latency[kind].p99, &UNIT_NANOSECONDS, "%s/%sLatency/P99", folder, kinds[kind]);
        counters_add(counters, &sheet->latency[kind].max, &UNIT_NANOSECONDS, "%s/%sLatency/Max", folder, kinds[kind]);
    }
}

static void fill_sheet(Sheet *sheet, const Figures *figures, const Run *run, unsigned worker)
{
    for (int i = 0; i < FIGURE_COUNT; i++)
        sheet->figures[i] = (double)figures->of[i];
    sheet->ring_occupancy = figures->ring_occupancy;
    sheet->buffer_occupancy = figures->buffer_occupancy;
    for (ScitsRxLatencyKind kind = 0; kind < LATENCY_KINDS; kind++) {
        LatencyBuckets reading = sheet->last_reading[kind];
        if (run)
            latency_read(run->receiver, worker, kind, &reading);
        sheet->latency[kind] = latency_between(&sheet->last_reading[kind], &reading);
        sheet->last_reading[kind] = reading;
    }
}

static void read_figures(Monitor *monitor)
{
    for (unsigned worker = 0; monitor->run && worker < monitor->queue_count; worker++)
        monitor->figures[worker] = run_figures(monitor->run, worker);
}

static void refresh(void *context)
{
    Monitor *monitor = context;
    pthread_mutex_lock(&monitor->lock);
    monitor->shown_state = monitor->state;
    read_figures(monitor);
    Figures total = {0};
    for (unsigned worker = 0; worker < monitor->queue_count; worker++) {
        fill_sheet(&monitor->queues[worker], &monitor->figures[worker], monitor->run, worker);
        figures_add(&total, &monitor->figures[worker]);
    }
    fill_sheet(&monitor->total, &total, monitor->run, SCITS_RX_ALL);
    pthread_mutex_unlock(&monitor->lock);
    spectrum_publish(monitor->spectrum);
}

Monitor *monitor_start(const Options *options, Problem *problem)
{
    Monitor *monitor = calloc(1, sizeof(Monitor) + options->queues.count * sizeof(Sheet));
    if (!monitor)
        die(EXIT_FAILED, "no memory for the counters");
    pthread_mutex_init(&monitor->lock, NULL);
    monitor->queue_count = (unsigned)options->queues.count;
    monitor->counters = counters_new("Receiver", &options->counters);
    counters_add(monitor->counters, &monitor->shown_state, NULL, "State");
    add_sheet(monitor->counters, "Total", &monitor->total);
    for (unsigned worker = 0; worker < monitor->queue_count; worker++) {
        char folder[24];
        snprintf(folder, sizeof folder, "Queue%u", options->queues.values[worker]);
        add_sheet(monitor->counters, folder, &monitor->queues[worker]);
    }
    if (monitor->counters)
        monitor->spectrum = spectrum_new(&options->format, monitor->counters);
    if (counters_start(monitor->counters, refresh, monitor, problem))
        return monitor;
    monitor_stop(monitor);
    return NULL;
}

void monitor_show(Monitor *monitor, State state, const Run *run)
{
    if (monitor->spectrum && !run)
        spectrum_let_go(monitor->spectrum);
    else if (monitor->spectrum && !monitor->run)
        spectrum_follow(monitor->spectrum, run);
    pthread_mutex_lock(&monitor->lock);
    read_figures(monitor);
    monitor->state = state;
    monitor->run = run;
    pthread_mutex_unlock(&monitor->lock);
}

void monitor_stop(Monitor *monitor)
{
    counters_stop(monitor->counters);
    if (monitor->spectrum)
        spectrum_free(monitor->spectrum);
    free(monitor);
}
