/* Watches a run for loss, and prints the first of each cause with its fix. */
#pragma once

#include "chore.h"
#include "run.h"

typedef struct {
    Run *run;
    Chore chore;
    bool told[FIGURE_COUNT], told_silence;
} LossWatch;

void losses_watch(LossWatch *watch, Run *run);

/* Call it after run_stop. It tells what it has not told yet. */
void losses_stop(LossWatch *watch);

/* Whether any of the detector's data is known to be missing from the run's files. */
bool losses_any(const Figures *total);

/* Prints a stopped run's losses in one line. Returns false if they make the run a failure. */
bool losses_judge(const Run *run, Problem *problem);
