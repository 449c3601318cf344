/* What the nodes must agree on without a supervisor: who is dead, what the dead had built, and who builds which events.
 *
 * A run is a series of stretches, each with fixed members. A death, a node that asks to join, or a stop ends the stretch:
 * every member proposes a Plan, all build up to its last event, and the next stretch begins there with the new members.
 *
 * Within a stretch, the plan, the dead and their figures only grow, and every node tells all others whenever its own view
 * has grown. A node does not listen to the dead. So once all the living report the same dead, none can learn more about
 * them, and the highest figure that anyone reported is final for all. This file does no I/O. */
#pragma once

#include "message.h"

typedef struct {
    bool absent;    /* it has no part in this stretch */
    unsigned place; /* in the schedule, unless it is absent */
    uint64_t built_rounds;
    bool dead;
    bool settled; /* it is dead, and built_rounds is final */
    bool leaves;  /* the plan drops it from the next stretch */

    /* From its last status. */
    Phase phase;
    Plan plan;
    unsigned deaths;
    bool can_join; /* it is absent, and connected to all the living */
} Member;

typedef struct {
    unsigned nodes, self;
    uint64_t event_limit;
    bool linked[MAX_NODES];
    bool was_ready, has_run, stop_wanted;
    int64_t clock;    /* nanoseconds since the run began, which a node that joins later takes over */
    uint64_t edition; /* rises with every change that the others must hear of */
    Account accounts[MAX_NODES];

    /* Of the current stretch. */
    uint64_t stretch;
    Schedule schedule;
    unsigned node_in_place[MAX_NODES];
    Phase phase;
    unsigned deaths;
    Plan plan;
    bool peer_is_stopping, plan_is_final;
    Member members[MAX_NODES];
} Roster;

/* The first stretch has all nodes. */
void roster_init(Roster *roster, Schedule schedule, unsigned self, uint64_t event_limit);

void roster_set_linked(Roster *roster, unsigned node, bool linked);
void roster_hear_header(Roster *roster, unsigned from, const Header *header);
void roster_hear_status(Roster *roster, unsigned from, const Status *status);
void roster_bury(Roster *roster, unsigned node);

/* Draws the conclusions. Call it after hearing, and before telling. */
void roster_advance(Roster *roster, uint64_t triggers);

/* Call it once this node and all the living are DONE, unless the plan is the last. */
void roster_begin_next_stretch(Roster *roster);

Header roster_header(const Roster *roster, uint32_t events);
void roster_write_status(const Roster *roster, Status *status);

static inline bool roster_is_living(const Roster *roster, unsigned node)
{
    return !roster->members[node].absent && !roster->members[node].dead;
}

/* Whether this node still waits for a run to begin, or to be let into one. */
static inline bool roster_is_outside(const Roster *roster)
{
    return roster->stretch == 0 && !roster->has_run;
}

/* The node's account for the whole run, up to the event `end`. */
Account roster_account(const Roster *roster, unsigned node, uint64_t end);
