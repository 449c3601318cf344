/* The AF_XDP socket of one NIC queue, with its own frames. */
#pragma once

#include "backend.h"

#include <stdalign.h>
#include <xdp/xsk.h>

/* All zero is a closed one. */
typedef struct {
    alignas(CACHE_LINE) struct xsk_ring_cons received;
    struct xsk_ring_prod fill;
    struct xsk_ring_cons completed; /* the kernel insists on it, though nothing is sent */
    struct xsk_umem *umem;
    struct xsk_socket *socket;
    uint8_t *frames;
} RxQueue;

typedef struct {
    uint8_t *memory;
    unsigned count;
} RxFrames;

/* Sets errno on failure, and leaves the queue closed. */
bool rx_queue_open(RxQueue *queue, const ScitsRxOptions *options, unsigned number, RxFrames frames, bool zero_copy);
void rx_queue_close(RxQueue *queue);

unsigned rx_queue_receive(RxQueue *queue, RxBatch *batch);
void rx_queue_add_counters(const RxQueue *queue, ScitsRxCounters *counters);
