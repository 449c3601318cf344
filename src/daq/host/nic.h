/* What a NIC's driver says of it that /sys does not. Only questions are asked, and they need no privileges. */
#pragma once

#include <sched.h>
#include <stdbool.h>

/* A number that the driver does not tell is 0. */
typedef struct {
    char driver[32];
    unsigned most_queues;
    bool combines_queues; /* each receive queue with one that sends */
    unsigned ring_size, largest_ring;
    unsigned steering_rules;

    bool spreads;               /* whether the driver tells over which queues it spreads packets, */
    cpu_set_t spreading_queues; /* and those */

    bool tells_xdp_features, has_native_xdp, has_zero_copy;
} Nic;

Nic nic_ask(const char *interface);
