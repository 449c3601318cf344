/* One run: its memory, files and workers, from set-up to synced files. */
#pragma once

#include "options.h"
#include "output.h"
#include "pipeline.h"
#include "raw_writer.h"

enum { RAW_FILE, HISTOGRAM_FILE, LATENCY_FILE, FILE_KINDS };

typedef struct {
    RawBuffer buffers[MAX_QUEUES];
    const Options *options;
    int alarm; /* becomes readable when the run cannot go on */
    Folder folder;
    Output files[FILE_KINDS];
    Histogram histogram;
    _Atomic uint64_t *waveform_counts; /* of each channel, in the mode without a histogram */
    RawWriter writer;
    Pipeline *pipelines;
    ScitsRx *receiver;
    int64_t started, stopped; /* monotonic nanoseconds, or 0 */
} Run;

/* What the run asks of the packet library. Only the options need to be set. */
ScitsRxOptions receiver_options(Run *run);

/* Returns 0 once packets are being taken, or else an exit code. Either way, end with run_free. */
int run_start(Run *run, const Options *options, Problem *problem);

/* Takes the packets that still wait, and writes and syncs the files. */
bool run_finish(Run *run, Problem *problem);

/* Removes the files of a run that did not start. Their names and the times stay readable. */
void run_free(Run *run);

/* Any thread may call these between a successful start and run_free. */
Figures run_figures(const Run *run, unsigned worker);
Figures run_total(const Run *run);
