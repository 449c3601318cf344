#include "topology.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NO_IRQ UINT_MAX

/* The number that the file begins with, or -1. */
__attribute__((format(printf, 1, 2))) static int read_number(const char *path_format, ...)
{
    char path[PATH_MAX], text[32];
    va_list parts;
    va_start(parts, path_format);
    vsnprintf(path, sizeof path, path_format, parts);
    va_end(parts);
    FILE *file = fopen(path, "re");
    if (!file)
        return -1;
    bool read = fgets(text, sizeof text, file);
    fclose(file);
    return read ? (int)strtol(text, NULL, 10) : -1;
}

__attribute__((format(printf, 1, 2))) static bool exists(const char *path_format, ...)
{
    char path[PATH_MAX];
    va_list parts;
    va_start(parts, path_format);
    vsnprintf(path, sizeof path, path_format, parts);
    va_end(parts);
    return access(path, F_OK) == 0;
}

bool rx_pci_folder(const char *root, const char *interface, char folder[PATH_MAX])
{
    /* A virtio interface's device is a child of the PCI one. */
    static const char *const places[] = {"device", "device/.."};
    for (size_t i = 0; interface && i < sizeof places / sizeof *places; i++) {
        snprintf(folder, PATH_MAX, "%s/sys/class/net/%s/%s", root, interface, places[i]);
        if (exists("%s/config", folder))
            return true;
    }
    return false;
}

int rx_numa_node(const char *root, const char *interface)
{
    char device[PATH_MAX];
    return rx_pci_folder(root, interface, device) ? read_number("%s/numa_node", device) : -1;
}

cpu_set_t rx_allowed_cpus(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        CPU_ZERO(&allowed);
    return allowed;
}

void rx_topology_read(RxTopology *topology, const char *root, const char *interface, const cpu_set_t *allowed)
{
    int node = rx_numa_node(root, interface);
    topology->count = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        int first_sibling = read_number("%s/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", root, cpu);
        topology->cpus[cpu] = (RxCpu){.number = (unsigned)cpu,
                                      .core = first_sibling < 0 ? cpu : first_sibling,
                                      .allowed = CPU_ISSET(cpu, allowed),
                                      .near = node < 0 || exists("%s/sys/devices/system/cpu/cpu%d/node%d", root, cpu, node)};
        if (first_sibling >= 0 || CPU_ISSET(cpu, allowed))
            topology->count = (unsigned)cpu + 1;
    }
}

/* The receive queue that an interrupt's name stands for, or -1. */
static long queue_named(const char *name, const char *interface)
{
    /* As in ice-eth0-TxRx-3, eth0-Tx-Rx-3, eth0-rxtx-3, eth0-rx-3, mlx5_comp3@pci:0000:3b:00.0 and virtio2-input.3. */
    static const char *const marks[] = {"-TxRx-", "-Tx-Rx-", "-rxtx-", "-rx-", "mlx5_comp", "-input."};
    const char *number = NULL;
    for (size_t i = 0; !number && i < sizeof marks / sizeof *marks; i++) {
        const char *mark = strstr(name, marks[i]);
        number = mark ? mark + strlen(marks[i]) : NULL;
    }
    /* As in eth0-3. */
    size_t length = strlen(interface);
    if (!number && strncmp(name, interface, length) == 0 && name[length] == '-')
        number = name + length + 1;
    return number && isdigit((unsigned char)*number) ? strtol(number, NULL, 10) : -1;
}

bool rx_find_irqs(const char *root, const char *interface, const unsigned *queues, unsigned count, unsigned *irqs)
{
    char device[PATH_MAX], path[PATH_MAX];
    snprintf(path, sizeof path, "%s/proc/interrupts", root);
    FILE *table = rx_pci_folder(root, interface, device) ? fopen(path, "re") : NULL;
    if (!table)
        return false;
    for (unsigned i = 0; i < count; i++)
        irqs[i] = NO_IRQ;

    /* Each line is an interrupt's number, a colon, its counts and lastly its name. */
    unsigned found = 0;
    bool ambiguous = false;
    char *line = NULL, *colon = NULL;
    for (size_t room = 0; getline(&line, &room, table) > 0;) {
        unsigned long irq = strtoul(line, &colon, 10);
        const char *name = strrchr(line, ' ');
        if (*colon != ':' || !name || !exists("%s/msi_irqs/%lu", device, irq))
            continue;
        long queue = queue_named(name + 1, interface);
        for (unsigned i = 0; i < count; i++) {
            if (queues[i] != queue)
                continue;
            ambiguous |= irqs[i] != NO_IRQ;
            irqs[i] = (unsigned)irq;
            found++;
        }
    }
    free(line);
    fclose(table);
    return found == count && !ambiguous;
}
