/* Loads and attaches the eBPF program, and reads its counters. */
#pragma once

#include "filter.h"
#include "report.h"

typedef struct {
    struct bpf_object *object;
    int link; /* -1 while detached */
} RxFilter;

/* Call rx_filter_unload afterwards even if this fails. */
bool rx_filter_load(RxFilter *filter, FilterSettings settings, RxError *error);
bool rx_filter_add_socket(RxFilter *filter, unsigned queue, int socket, RxError *error);

/* Through a BPF link, which the kernel removes when the process ends in any way. Sets errno on failure. */
bool rx_filter_attach(RxFilter *filter, unsigned interface_index, bool generic);
void rx_filter_detach(RxFilter *filter);
void rx_filter_unload(RxFilter *filter);

/* `entry` is a queue or FILTER_UNBOUND. */
FilterRefusals rx_filter_refusals(const RxFilter *filter, unsigned entry);
FilterClues rx_filter_clues(const RxFilter *filter);

/* Whether any XDP program is attached there. It needs no privileges. */
bool rx_interface_has_program(unsigned interface_index);
