/* Work that recurs on a thread of its own, so that no worker waits for it. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#define CHORE_NEVER INT64_MAX

/* Does the work once. Returns when it is due again, in monotonic nanoseconds. */
typedef int64_t ChoreStep(void *context);

typedef struct {
    const char *name;
    ChoreStep *step;
    void *context;
    int64_t due;
    bool is_heavy; /* it then yields its CPU to the workers */

    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t asked, answered;
    bool running, stopping;
} Chore;

/* Set the first five fields, and leave the rest zero. */
void chore_start(Chore *chore);

/* Returns once a step that began after this call has ended. */
void chore_run_now(Chore *chore);

/* Waits for a step that is under way. Does nothing if the chore is not running. */
void chore_stop(Chore *chore);
