/* What the eBPF program and the library that loads it agree on. */
#pragma once

#include <linux/types.h>

#define FILTER_QUEUES 1024
/* The entry of the `refusals` map for all queues that have no socket. */
#define FILTER_UNBOUND FILTER_QUEUES

/* The kernel keeps 256 bytes of a frame for itself, and would drop a longer packet without saying why. */
#define FRAME_SIZE 4096
#define MAX_PACKET (FRAME_SIZE - 256)

#define MAX_VLAN_TAGS 2
#define VLAN_TAG_SIZE 4
#define IP_MORE_FRAGMENTS 0x2000
#define IP_FRAGMENT_OFFSET 0x1fff

typedef struct {
    __u16 first_source_port, last_source_port;
    __u16 max_payload;
    __u16 stamp; /* whether to put CLOCK_MONOTONIC, as a __u64, at the start of each frame */
} FilterSettings;

/* The detector's packets that were not sent to a socket. */
typedef struct {
    __u64 fragmented, oversized, unbound;
} FilterRefusals;

/* For all queues together: datagrams of max_payload from other ports, and what the last refused packets were like. */
typedef struct {
    __u64 foreign, foreign_port, oversized_payload, fragmented_payload, unbound_queue;
} FilterClues;
