/* The caller's options, checked, copied and with their defaults filled in. */
#pragma once

#include "report.h"

#include <net/if.h>
#include <netinet/in.h>

#define MAX_WORKERS 256
#define DEFAULT_RING_SIZE 4096

/* The pointers in `options` lead into the struct itself, so it must not be moved. */
typedef struct {
    ScitsRxOptions options;
    char interface[IF_NAMESIZE];
    unsigned interface_index;
    struct in_addr address;
    unsigned queues[MAX_WORKERS], cpus[MAX_WORKERS], irqs[MAX_WORKERS];
} RxSettings;

bool rx_settings_read(RxSettings *settings, const ScitsRxOptions *given, RxError *error);

/* Copies options that were compiled against an older or a newer header. */
bool rx_options_copy(ScitsRxOptions *copy, const ScitsRxOptions *given, RxError *error);

/* Whether the options hold what XDP needs. */
bool rx_settings_suit_xdp(const RxSettings *settings, RxError *error);
