/* The command line of scits-receiver. */
#pragma once

#include "counters.h"
#include "format.h"

#define MAX_QUEUES 64

typedef struct {
    unsigned values[MAX_QUEUES];
    size_t count;
} PerQueue;

/* A text that was not given is NULL, and a number 0. */
typedef struct {
    Format format;

    int backend; /* a ScitsRxMode */
    const char *interface, *address;
    PerQueue queues, cpus, irqs;
    Range source_ports, ports;
    int64_t batch, ring_size, gather_us;
    bool need_wakeup, busy_poll, huge_pages, no_pin, no_irqs, irq_same_core, irq_sibling, check_host;

    int64_t id, duration_ms, buffer_bytes, raw_limit_bytes;
    const char *directory, *spare_directory;
    double snapshot_seconds;
    bool fail_on_loss;
    bool latency, dump_latency;

    const char *control_host;
    int64_t control_port;
    bool no_control;

    CountersOptions counters;
    char **arguments; /* as given, up to a NULL */
} Options;

bool options_parse(Options *options, int argc, char **argv, Problem *problem);
