/* What the workers take packets from. A back end's own struct begins with this one. */
#pragma once

#include "batch.h"
#include "settings.h"

#define CACHE_LINE 128 /* two, as CPUs fetch them in pairs */

typedef struct RxBackend RxBackend;
struct RxBackend {
    ScitsRxMode mode;
    uint16_t port;

    /* On a worker's thread: delivers what waits, a batch at most from each socket. Returns the most that one socket gave. */
    unsigned (*receive)(RxBackend *self, RxBatch *batch);
    /* On a worker's thread: sleeps until it has a packet or `alarm` can be read. */
    void (*wait)(RxBackend *self, unsigned worker, int alarm);

    /* The next three are never called at the same time. */
    void (*add_counters)(RxBackend *self, unsigned worker, ScitsRxCounters *counters);
    void (*stop_intake)(RxBackend *self);
    void (*close)(RxBackend *self);
};

/* These return NULL on failure. Otherwise packets begin to queue. */
RxBackend *rx_open_xdp(const RxSettings *settings, RxError *error);
RxBackend *rx_open_sockets(const RxSettings *settings, RxError *error);
