/* What is behind the handle. */
#pragma once

#include "irq.h"
#include "worker.h"

struct ScitsRx {
    RxSettings settings;
    RxCrew crew;
    RxPinnedIrq *irqs[MAX_WORKERS];
    ScitsRxMode mode;
    uint16_t port;

    pthread_mutex_t stop_lock;
    /* Keeps readers of the kernel's counters apart from each other and from the closing of the back end. */
    pthread_mutex_t backend_lock;
    RxBackend *backend;                         /* NULL once stopped */
    ScitsRxCounters last_counters[MAX_WORKERS]; /* the back end's, from then on */
};
