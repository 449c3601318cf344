#include "topology.h"

#include <limits.h>
#include <numa.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The number that the file begins with, or -1. */
static int read_number(const char *path)
{
    char text[32];
    FILE *file = fopen(path, "re");
    if (!file)
        return -1;
    bool read = fgets(text, sizeof text, file);
    fclose(file);
    return read ? (int)strtol(text, NULL, 10) : -1;
}

int rx_numa_node(const char *interface)
{
    char path[PATH_MAX];
    if (!interface)
        return -1;
    snprintf(path, sizeof path, "/sys/class/net/%s/device/numa_node", interface);
    return read_number(path);
}

void rx_topology_read(RxTopology *topology, const char *interface)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        CPU_ZERO(&allowed);
    int node = rx_numa_node(interface);
    long present = sysconf(_SC_NPROCESSORS_CONF);
    topology->count = 0;
    for (int cpu = 0; cpu < present && cpu < CPU_SETSIZE; cpu++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu);
        int first_sibling = read_number(path);
        topology->cpus[topology->count++] = (RxCpu){.number = (unsigned)cpu,
                                                    .core = first_sibling < 0 ? cpu : first_sibling,
                                                    .allowed = CPU_ISSET(cpu, &allowed),
                                                    .near = node < 0 || numa_node_of_cpu(cpu) == node};
    }
}
