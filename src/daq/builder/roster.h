/* What the nodes must agree on without a supervisor: who is dead, what the dead had built, and where the run ends.
 *
 * Each of these only grows, and every node tells all others whenever its own view has grown. A node does not listen to
 * the dead. So once all the living report the same dead, none can learn more about them, and the highest figure that
 * anyone reported is final for all. This file does no I/O. */
#pragma once

#include "message.h"

typedef struct {
    uint64_t built_rounds;
    bool dead;
    bool settled; /* it is dead, and built_rounds is final */

    /* From its last status. */
    Phase phase;
    uint64_t end;
    unsigned deaths;
} Member;

typedef struct {
    Schedule schedule;
    unsigned self, deaths;
    Phase phase;
    uint64_t end; /* a number of events */
    bool stop_wanted, end_is_final;
    uint64_t edition; /* rises with every change that the others must hear of */
    Member members[MAX_NODES];
} Roster;

void roster_hear_header(Roster *roster, unsigned from, const Header *header);
void roster_hear_status(Roster *roster, unsigned from, const Status *status);
void roster_bury(Roster *roster, unsigned node);

/* Draws the conclusions. Call it after hearing, and before telling. */
void roster_advance(Roster *roster, bool all_connected, uint64_t triggers);

Header roster_header(const Roster *roster, uint32_t events);
void roster_write_status(const Roster *roster, Status *status);

/* How many of the events before `end` the node is known to have built, and how many were lost with it. */
uint64_t roster_confirmed_events(const Roster *roster, unsigned node, uint64_t end);
uint64_t roster_lost_events(const Roster *roster, unsigned node, uint64_t end);
