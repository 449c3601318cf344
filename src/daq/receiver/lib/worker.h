/* The threads that take packets, one for each queue. They share nothing that is written while they run. */
#pragma once

#include "backend.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdalign.h>

typedef struct RxCrew RxCrew;

typedef struct {
    alignas(CACHE_LINE) RxBatch batch;
    RxCrew *crew;
    pthread_t thread;
    int cpu; /* or -1 */
    int pin_error;
    bool prepared;
} RxWorker;

struct RxCrew {
    RxWorker *workers;
    unsigned running;
    RxBackend *backend;
    sem_t prepared, released;
    atomic_bool stopping;
    int alarm; /* an eventfd that wakes the workers to stop */
};

/* Starts the threads, on `cpus` unless that is NULL, and waits for on_worker_start. Stop and free the crew even if it fails. */
bool rx_crew_prepare(RxCrew *crew, const ScitsRxOptions *options, const unsigned *cpus, RxError *error);

void rx_crew_release(RxCrew *crew, RxBackend *backend);

/* The workers end when nothing is left to take, so stop the back end's intake first. */
void rx_crew_stop(RxCrew *crew);

void rx_crew_free(RxCrew *crew);
