/* A receiver that checks what it is given, and a detector to feed it: over the veth pair if it has an interface. */
#pragma once

#include "frames.h"
#include "unit.h"

#include <scits/receiver.h>
#include <stdatomic.h>
#include <sys/types.h>

/* So many that the kernel's hash is sure to use both queues. */
#define TILES 32
#define FIRST_TILE_PORT 15000
#define TILE_WORKERS 2

typedef struct {
    ScitsRxOptions options;
    ScitsRx *receiver;
    char error[512], warnings[4096];
    int tiles[TILES];
    uint32_t sent;
    pid_t child; /* killed with the rig */

    atomic_bool hold; /* keeps on_batch from returning */
    unsigned delay_us;
    atomic_uint delivered, wrong, largest_batch;
    uint32_t latest[TILES];
    struct {
        unsigned starts;
        int cpu; /* -1 unless pinned to one */
    } workers[TILE_WORKERS];
} Rig;

/* cmocka's set-up and tear-down. The rig is on the veth pair if the initial state points to a ScitsRxMode. */
int rig_set_up(void **state);
int rig_tear_down(void **state);
#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_set_up, rig_tear_down)
#define RIG_TEST_IN(mode, test)                                                                                                  \
    {                                                                                                                            \
#test " in " #mode, test, rig_set_up, rig_tear_down, &(ScitsRxMode)                                                      \
        {                                                                                                                        \
            mode                                                                                                                 \
        }                                                                                                                        \
    }

ScitsRxStatus rig_try(Rig *rig);
void rig_start(Rig *rig);

/* Starts as a user who has only these capabilities and may lock 8 MiB at most. */
ScitsRxStatus rig_try_with(Rig *rig, uint64_t capabilities);

/* From each tile in turn. */
void rig_send(Rig *rig, unsigned count, size_t size);
void rig_send_from(Rig *rig, uint16_t source_port, uint16_t port, size_t size);
void rig_send_frame(const Frame *frame);

ScitsRxCounters rig_counters(const Rig *rig, unsigned worker);

/* Waits until so many packets are accounted for. */
void rig_await(const Rig *rig, uint64_t packets);

/* Stops the receiver, and checks that every payload was intact, in order and counted. */
ScitsRxCounters rig_finish(Rig *rig);
