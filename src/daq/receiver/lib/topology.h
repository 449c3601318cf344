/* Where the machine's CPUs and a NIC are. */
#pragma once

#include <sched.h>
#include <stdbool.h>

typedef struct {
    unsigned number;
    int core;     /* the same for sibling threads */
    bool allowed; /* by the caller's affinity mask */
    bool near;    /* on the NIC's NUMA node, or that is unknown */
} RxCpu;

typedef struct {
    unsigned count;
    RxCpu cpus[CPU_SETSIZE];
} RxTopology;

/* -1 for a virtual interface, for none, and where there are no nodes. */
int rx_numa_node(const char *interface);

void rx_topology_read(RxTopology *topology, const char *interface);
