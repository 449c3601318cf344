/* The command lines of the two ends. */
#pragma once

#include "arguments.h"

#define MAX_LIST 64
#define MAX_FLOWS 256
#define LONGEST_TRIAL_SECONDS 3600

typedef struct {
    unsigned values[MAX_LIST];
    size_t count;
} List;

typedef struct {
    const char *host, *interface;
    int64_t port, batch, ring_size, gather_us;
    int backend; /* a ScitsRxMode */
    List queues, cpus;
    Range source_ports;
    bool need_wakeup, busy_poll, huge_pages, no_pin;
} ReceiveOptions;

typedef struct {
    const char *host;
    int64_t port, threads;
    List payloads;
    double seconds, max_rate, precision;
} SendOptions;

bool receive_options_parse(ReceiveOptions *options, int argc, char **argv, Problem *problem);
bool send_options_parse(SendOptions *options, int argc, char **argv, Problem *problem);
