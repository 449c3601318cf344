/* A run that is planned, and the machine that is to take it. */
#pragma once

#include "files.h"
#include "nic.h"
#include "placement.h"
#include "planned_run.h"

typedef struct Host {
    const char *root; /* what comes before /sys and /proc: nothing, or a test's folder */
    PlannedRun run;
    Nic nic;

    char interface[2 * IF_NAMESIZE + 1]; /* as a word for the shell */
    char folder[PATH_MAX];               /* the interface's, in /sys */
    int node;                            /* or -1 */
    bool is_virtual_machine;

    bool has_irqs;
    unsigned irqs[MAX_WORKERS];
    RxPlacement placement;
    cpu_set_t workers, busy_cpus; /* the second adds the interrupts' CPUs */
    unsigned cpu_count;
    char placement_warning[256];
} Host;

/* Places the workers and the interrupts among the `allowed` CPUs, as the run would. */
void host_survey(Host *host, const char *root, const PlannedRun *run, const Nic *nic, const cpu_set_t *allowed);

/* The frames in which packets wait for the workers, of all queues together. */
size_t host_frame_bytes(const Host *host);
