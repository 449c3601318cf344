/* Keeps the histogram and the description on disk during a run, so that a crash costs little. Workers never wait for it. */
#pragma once

#include "chore.h"
#include "run.h"

typedef struct {
    Run *run;
    Chore chore;
    uint64_t saved_events;
    bool told_slowness;

    pthread_mutex_t lock; /* of the last snapshot's outcome */
    bool failed;
    Problem outcome; /* the file's name, or why it failed */
} Snapshots;

/* Writes the run's first description. After a failure there is nothing to stop. */
bool snapshots_start(Snapshots *snapshots, Run *run, Problem *problem);

/* Waits for a new snapshot. Gives its file's name, or why it failed. */
bool snapshots_take(Snapshots *snapshots, Problem *outcome);

void snapshots_stop(Snapshots *snapshots);
