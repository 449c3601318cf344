/* One run: its memory, files and workers, from set-up to the last packet. */
#pragma once

#include "files.h"
#include "options.h"
#include "pipeline.h"
#include "raw_writer.h"

typedef struct {
    RawBuffer buffers[MAX_QUEUES];
    const Options *options;
    int alarm; /* becomes readable when the run cannot go on */
    Files files;
    Histogram histogram;
    _Atomic uint64_t *waveform_counts; /* of each channel, in the mode without a histogram */
    RawWriter writer;
    Pipeline *pipelines;
    ScitsRx *receiver;
    _Atomic int64_t started, stopped; /* monotonic nanoseconds, or 0 */
    time_t started_at;

    /* Counts of the whole run, which the first queue reports. */
    _Atomic uint64_t interface_drops, snapshots, failed_snapshots;
    uint64_t interface_reading; /* the interface's own count, as last read */
} Run;

/* What the run asks of the packet library. Only the options need to be set. */
ScitsRxOptions receiver_options(Run *run);

/* What recent packets that were refused were like, for the messages that name the fix. */
typedef struct {
    uint64_t short_size, oversized_size, fragmented_size, foreign_port, unbound_queue;
} Clues;

/* Returns 0 once packets are being taken, or else an exit code. Either way, end with run_free. */
int run_start(Run *run, const Options *options, Problem *problem);

/* Undoes a start, for a run whose set-up fails after all. */
void run_abandon(Run *run);

/* Takes the packets that still wait, and ends the workers. */
void run_stop(Run *run);

/* Brings up to date the figures that no packet changes. One thread at a time may call it. */
void run_update(Run *run, int64_t settle_holes_before);

/* Removes the files of a run that did not start. */
void run_free(Run *run);

/* Any thread may call these between a successful start and run_free. */
Figures run_figures(const Run *run, unsigned worker);
Figures run_total(const Run *run);
Clues run_clues(const Run *run);
