/* Where the machine's CPUs, a NIC and its interrupts are. */
#pragma once

#include <limits.h>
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

/* `root` is what comes before /sys and /proc: nothing, or a test's folder. */

/* The folder in /sys of the interface's PCI device. False for a virtual interface, and for none. */
bool rx_pci_folder(const char *root, const char *interface, char folder[PATH_MAX]);

/* -1 without a PCI device, and where there are no nodes. */
int rx_numa_node(const char *root, const char *interface);

/* The CPUs that the caller may run on. */
cpu_set_t rx_allowed_cpus(void);

void rx_topology_read(RxTopology *topology, const char *root, const char *interface, const cpu_set_t *allowed);

/* Finds the interrupt of each receive queue by the name that its driver gave it. False unless it finds all of them. */
bool rx_find_irqs(const char *root, const char *interface, const unsigned *queues, unsigned count, unsigned *irqs);
