#include "worker.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0 && errno == EINTR) {
    }
}

static bool prepare(RxWorker *worker)
{
    RxBatch *batch = &worker->batch;
    const ScitsRxOptions *options = batch->options;
    char name[16];
    snprintf(name, sizeof name, "scits-rx-%u", batch->worker);
    pthread_setname_np(pthread_self(), name);
    if (worker->cpu >= 0) {
        cpu_set_t only;
        CPU_ZERO(&only);
        CPU_SET(worker->cpu, &only);
        worker->pin_error = pthread_setaffinity_np(pthread_self(), sizeof only, &only);
    }
    /* Here, to come from this thread's own arena and node. */
    batch->payloads = calloc(options->batch, sizeof *batch->payloads);
    batch->arrivals = calloc(options->batch, sizeof *batch->arrivals);
    return batch->payloads && batch->arrivals &&
           (!options->on_worker_start || options->on_worker_start(options->context, batch->worker));
}

static void take_packets(const RxCrew *crew, RxBatch *batch)
{
    const ScitsRxOptions *options = batch->options;
    RxBackend *backend = crew->backend;
    while (!atomic_load(&crew->stopping)) {
        unsigned count = backend->receive(backend, batch);
        if (count == 0)
            tally_add(&batch->empty_polls, 1);
        if (options->busy_poll || count == options->batch)
            continue;
        /* A pause costs one wake-up for many packets. Waiting on the socket would cost both ends one for each. */
        if (count > 0)
            usleep(options->gather_us);
        else
            backend->wait(backend, batch->worker, crew->alarm);
    }
    while (backend->receive(backend, batch) > 0) {
    }
}

static void *work(void *argument)
{
    RxWorker *worker = argument;
    worker->prepared = prepare(worker);
    sem_post(&worker->crew->prepared);
    await(&worker->crew->released);
    if (worker->crew->backend)
        take_packets(worker->crew, &worker->batch);
    free(worker->batch.payloads);
    free(worker->batch.arrivals);
    return NULL;
}

/* Signals are left to the caller's threads, but for those that a fault in a callback raises. */
static int start_thread(RxWorker *worker)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int status = pthread_create(&worker->thread, NULL, work, worker);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}

bool rx_crew_prepare(RxCrew *crew, const ScitsRxOptions *options, const unsigned *cpus, RxError *error)
{
    sem_init(&crew->prepared, 0, 0);
    sem_init(&crew->released, 0, 0);
    crew->workers = aligned_alloc(alignof(RxWorker), options->queue_count * sizeof(RxWorker));
    crew->alarm = eventfd(0, EFD_CLOEXEC);
    if (!crew->workers || crew->alarm < 0)
        return rx_fail(error, "cannot set up the workers: %m");

    /* One at a time, so that on_worker_start needs no lock. */
    for (unsigned i = 0; i < options->queue_count; i++) {
        RxWorker *worker = memset(&crew->workers[i], 0, sizeof *worker);
        worker->batch.options = options;
        worker->batch.worker = i;
        worker->crew = crew;
        worker->cpu = cpus ? (int)cpus[i] : -1;
        errno = start_thread(worker);
        if (errno != 0)
            return rx_fail(error, "cannot start worker %u: %m", i);
        crew->running++;
        await(&crew->prepared);
        if (!worker->prepared)
            return rx_fail(error, "worker %u could not prepare itself: on_worker_start failed, or memory ran out", i);
        if (worker->pin_error)
            rx_warn(options, "cannot pin worker %u to CPU %d, so it runs on any; choose a CPU that this process may use", i,
                    worker->cpu);
    }
    return true;
}

void rx_crew_release(RxCrew *crew, RxBackend *backend)
{
    crew->backend = backend;
    for (unsigned i = 0; i < crew->running; i++)
        sem_post(&crew->released);
}

void rx_crew_stop(RxCrew *crew)
{
    if (!crew->backend)
        rx_crew_release(crew, NULL);
    atomic_store(&crew->stopping, true);
    eventfd_write(crew->alarm, 1);
    while (crew->running > 0)
        pthread_join(crew->workers[--crew->running].thread, NULL);
}

void rx_crew_free(RxCrew *crew)
{
    if (crew->alarm >= 0)
        close(crew->alarm);
    sem_destroy(&crew->prepared);
    sem_destroy(&crew->released);
    free(crew->workers);
}
