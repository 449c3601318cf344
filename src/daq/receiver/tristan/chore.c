#include "chore.h"

#include <sched.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "problem.h"

#define NICENESS 10

/* Not SCHED_IDLE, under which a machine with busy-polling workers would never get to it. */
static void yield_to_workers(void)
{
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
    setpriority(PRIO_PROCESS, (id_t)gettid(), NICENESS);
}

static void take_step(Chore *chore)
{
    const uint64_t asked = chore->asked;
    pthread_mutex_unlock(&chore->lock);
    int64_t due = chore->step(chore->context);
    pthread_mutex_lock(&chore->lock);
    chore->due = due;
    chore->answered = asked;
    pthread_cond_broadcast(&chore->changed);
}

static void *repeat(void *argument)
{
    Chore *chore = argument;
    if (chore->is_heavy)
        yield_to_workers();
    pthread_mutex_lock(&chore->lock);
    while (!chore->stopping) {
        struct timespec due = {chore->due / NS_PER_SECOND, chore->due % NS_PER_SECOND};
        if (chore->asked > chore->answered || monotonic_ns() >= chore->due)
            take_step(chore);
        else
            pthread_cond_clockwait(&chore->changed, &chore->lock, CLOCK_MONOTONIC, &due);
    }
    pthread_mutex_unlock(&chore->lock);
    return NULL;
}

void chore_start(Chore *chore)
{
    pthread_mutex_init(&chore->lock, NULL);
    pthread_cond_init(&chore->changed, NULL);
    int error = pthread_create(&chore->thread, NULL, repeat, chore);
    if (error != 0)
        die(EXIT_FAILED, "cannot start the thread for the %s: %s", chore->name, strerror(error));
    pthread_setname_np(chore->thread, chore->name);
    chore->running = true;
}

void chore_run_now(Chore *chore)
{
    pthread_mutex_lock(&chore->lock);
    const uint64_t ticket = ++chore->asked;
    pthread_cond_broadcast(&chore->changed);
    while (chore->answered < ticket)
        pthread_cond_wait(&chore->changed, &chore->lock);
    pthread_mutex_unlock(&chore->lock);
}

void chore_stop(Chore *chore)
{
    if (!chore->running)
        return;
    pthread_mutex_lock(&chore->lock);
    chore->stopping = true;
    pthread_cond_broadcast(&chore->changed);
    pthread_mutex_unlock(&chore->lock);
    pthread_join(chore->thread, NULL);
    pthread_cond_destroy(&chore->changed);
    pthread_mutex_destroy(&chore->lock);
    chore->running = false;
}
