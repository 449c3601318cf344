/* What connected nodes send each other. */
#pragma once

#include "config.h"
#include "fragment.h"

/* Receive buffers beyond the credits, so that a status gets through while the builder holds every bulk. */
#define SPARE_RECEIVES 2

typedef enum {
    JOINING,  /* lacks a connection */
    READY,    /* waits until the others are ready for the stretch too */
    RUNNING,  /* generates and builds events */
    STOPPING, /* agrees on the stretch's last event, and works up to it */
    DONE,     /* has accounted for every event of the stretch */
} Phase;

typedef struct {
    uint32_t events; /* 0 makes the message a Status */
    uint32_t phase;
    uint64_t stretch;      /* see roster.h */
    uint64_t built_rounds; /* gives credits back, and confirms that those events have been handed on */
} Header;

/* The fragments' headers lie together, so that stamping and validating them does not pull the payloads through the cache. */
typedef struct {
    Header header;
    FragmentHeader fragments[]; /* followed by their payloads */
} Bulk;

static inline uint64_t *bulk_payloads(Bulk *bulk)
{
    return (uint64_t *)&bulk->fragments[bulk->header.events];
}

/* What the sender knows of a node. */
typedef struct {
    uint64_t built_rounds;
    uint16_t absent, dead, leaves, linked;
} Standing;

/* A node's events in the stretches that are over. */
typedef struct {
    uint64_t built, built_before_death; /* the second as of its latest death */
    uint64_t lost, deaths;
} Account;

/* How a stretch is to end. Proposals are merged by taking the greatest of each part. */
typedef struct {
    uint64_t end;     /* a number of events */
    uint32_t joiner;  /* the number of a node that is let in, plus 1 */
    uint16_t leavers; /* how many nodes are dropped */
    uint16_t is_last; /* the run ends too */
} Plan;

typedef struct {
    Header header;
    uint64_t start; /* the stretch's first event */
    int64_t clock;
    Plan plan;
    Standing nodes[]; /* while READY, followed by each node's Account, for a node that joins */
} Status;

static inline size_t status_size(unsigned nodes, Phase phase)
{
    return sizeof(Status) + nodes * (sizeof(Standing) + (phase == READY ? sizeof(Account) : 0));
}

/* Room for any message, in whole cache lines. */
static inline size_t buffer_size(const Config *config)
{
    size_t bulk = sizeof(Header) + config->schedule.bulk_events * fragment_size(config->max_payload);
    return roundup(MAX(bulk, status_size(config->schedule.nodes, READY)), 64);
}

/* For each node, a bulk for every credit and a status. */
static inline size_t send_buffers(const Config *config)
{
    return (size_t)config->schedule.nodes * (config->credits + 1);
}

static inline size_t region_size(const Config *config)
{
    size_t receive_buffers = (size_t)(config->schedule.nodes - 1) * (config->credits + SPARE_RECEIVES);
    return (send_buffers(config) + receive_buffers) * buffer_size(config);
}
