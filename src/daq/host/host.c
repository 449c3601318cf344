#include "host.h"

#include <stdio.h>
#include <string.h>

#include "filter.h"

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

/* The commands are pasted into a shell, and an interface's name may hold a ; or a $. */
static void quote(char *word, const char *name)
{
    for (const char *letter = name; *letter && letter < name + IF_NAMESIZE; letter++) {
        if (!strchr(PLAIN_CHARACTERS, *letter))
            *word++ = '\\';
        *word++ = *letter;
    }
    *word = '\0';
}

static void note_warning(void *host, const char *text)
{
    Host *self = host;
    snprintf(self->placement_warning, sizeof self->placement_warning, "%s", text);
}

static void place(Host *host, const cpu_set_t *allowed)
{
    ScitsRxOptions options = host->run.receiver;
    if (options.irqs)
        memcpy(host->irqs, options.irqs, options.queue_count * sizeof *options.irqs);
    host->has_irqs = options.irqs || (options.find_irqs && rx_find_irqs(host->root, options.interface, options.queues,
                                                                        options.queue_count, host->irqs));
    options.irqs = host->has_irqs ? host->irqs : NULL;
    options.on_warning = note_warning;
    options.context = host;

    RxTopology topology;
    rx_topology_read(&topology, host->root, options.interface, allowed);
    host->cpu_count = topology.count;
    host->placement = rx_place(&options, &topology);
    for (unsigned i = 0; i < options.queue_count; i++) {
        CPU_SET(host->placement.workers[i], &host->workers);
        CPU_SET(host->placement.workers[i], &host->busy_cpus);
        CPU_SET(host->placement.irqs[i], &host->busy_cpus);
    }
}

void host_survey(Host *host, const char *root, const PlannedRun *run, const Nic *nic, const cpu_set_t *allowed)
{
    const char *interface = run->receiver.interface;
    *host = (Host){.root = root, .run = *run, .nic = *nic, .node = rx_numa_node(root, interface)};
    quote(host->interface, interface);
    snprintf(host->folder, sizeof host->folder, "%s/sys/class/net/%s", root, interface);
    FileText processor = file_text("%s/proc/cpuinfo", root);
    host->is_virtual_machine = strstr(processor.text, " hypervisor");
    place(host, allowed);
}

size_t host_frame_bytes(const Host *host)
{
    const ScitsRxOptions *options = &host->run.receiver;
    return (size_t)options->queue_count * (options->ring_size ? options->ring_size : DEFAULT_RING_SIZE) * FRAME_SIZE;
}
