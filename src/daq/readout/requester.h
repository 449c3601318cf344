/* Stands for the data collection network: requests a share of the events, checks them, and deletes all.
 * It has no socket and no clock of its own. */
#pragma once

#include "bundle.h"
#include "problem.h"

enum { MAX_WINDOW = UINT8_MAX };

typedef struct {
    double percent;
    bool unbundled;  /* a request for each link, in standard frames, as the ROBIN's first firmware needed */
    int64_t events;  /* or 0 */
    double duration; /* seconds, or 0 */
    int64_t window;
    double timeout_ms;
    double patience; /* seconds, or 0 for no end */
    /* Unless it is 0, the buffer is programmed to this, and the time runs from a full buffer to a full buffer. */
    uint32_t swept_size;
} Plan;

#define PLAN_DEFAULTS ((Plan){.percent = 23, .window = 64, .timeout_ms = 20, .patience = 30})

typedef struct {
    uint64_t events;                  /* deleted */
    uint64_t requests, checked_bytes; /* of those that were answered whole and right */
    uint64_t retries, wrong_answers, unknown_ids, malformed_messages, restarts;
    int64_t nanoseconds;
} RequesterFigures;

/* A message that awaits its answer. The low byte of its tag is its place among the calls. */
typedef struct {
    MessageType type; /* or 0, while the place is free */
    uint32_t tag;
    int64_t timeout, deadline, waited;
    Request request;      /* of a delete, only the first id */
    uint32_t outstanding; /* the events of a delete, or the parts that a request still lacks */
    bool has_part[MAX_PARTS];
} Call;

typedef enum { PHASE_ATTACHING, PHASE_WORKING, PHASE_REFILLING, PHASE_DONE, PHASE_FAILED } Phase;

typedef struct {
    Plan plan;
    size_t socket_room;
    uint64_t share; /* events to request, of a million */
    Phase phase;
    Problem problem; /* once it has failed */
    RequesterFigures figures;
    uint64_t first_wrong_id;
    bool timing;
    int64_t started;

    uint64_t run;
    Status status; /* all zero until the buffer has answered */
    int64_t next_query;

    uint64_t next_request, next_delete, end; /* level-1 ids */
    uint32_t next_link, window, serial;
    Call calls[MAX_WINDOW + 1]; /* the first asks for the status */
} Requester;

/* The requester is zeroed before its first plan. `socket_room` is the size of the socket's receive buffer. */
void requester_begin(Requester *requester, const Plan *plan, size_t socket_room);

/* Sends what is due. Returns how long the next call can wait, unless a message comes. */
int64_t requester_send(Requester *requester, int64_t now, Outbox outbox);

void requester_take(Requester *requester, const Message *message, int64_t now);
