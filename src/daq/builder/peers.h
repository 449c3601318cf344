/* The connections to the other nodes: makes them, keeps the roster current over them, and notices when they die. */
#pragma once

#include "fabric.h"
#include "options.h"
#include "roster.h"

typedef struct {
    bool mourned;
    bool fell_silent;    /* it died without closing its connection, so it may be alive beyond a split of the network */
    const char *trouble; /* why the last call or connection failed */
    int64_t next_call, last_told;
    int64_t last_heard; /* on the clock `awake` */
    uint64_t told_edition, told_rounds;
    bool told_done;
    Buffer *status;
} Peer;

/* Takes a bulk, unless the sender had no credit for it. */
typedef bool BulkHandler(void *context, unsigned source, Buffer *bulk);

typedef struct {
    const Options *options;
    Fabric *fabric;
    Roster roster;
    BulkHandler *take_bulk;
    void *context;

    int64_t timeout, pulse; /* the silence that is death, and the most that this node allows itself */
    int64_t now, join_deadline;
    int64_t awake;      /* a clock that stands still while this node does, so that it never blames others for its own pause */
    int64_t suspect_to; /* until then, a lost connection means that the others gave this node up */

    uint64_t stretch; /* the one that `all` is set up for */
    unsigned connected;
    uint64_t sent_bytes, received_bytes; /* of fragments */
    int exit_code;                       /* not 0 once the node cannot go on */
    Problem problem;
    Peer all[MAX_NODES];
} Peers;

bool peers_open(Peers *peers, const Options *options, BulkHandler *take_bulk, void *context, Problem *problem);

/* Sets the clocks. Call it before polling the fabric. */
void peers_tick(Peers *peers, int64_t now);

/* Calls the absent, buries the silent, and advances the roster. */
void peers_review(Peers *peers, uint64_t triggers);

/* Sends the statuses that are due. Returns when the next one will be. */
int64_t peers_tell(Peers *peers);

void peers_send_bulk(Peers *peers, unsigned to, Buffer *bulk);

/* Whether this node and all the living have told each other that they are done with the stretch. */
bool peers_are_done(const Peers *peers);

/* Begins the next stretch if it is time. Call it straight after polling the fabric. */
void peers_move_on(Peers *peers);
