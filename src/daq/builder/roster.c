#include "roster.h"

#include <string.h>

static void enter(Roster *roster, Phase phase)
{
    roster->edition += phase != roster->phase;
    roster->phase = phase;
    roster->was_ready |= phase >= READY;
    roster->has_run |= phase == RUNNING;
}

/* Keeps of the members only who is absent and who is dead. */
static void begin_stretch(Roster *roster, uint64_t stretch, uint64_t start)
{
    roster->stretch = stretch;
    roster->schedule.start = start;
    roster->schedule.nodes = 0;
    roster->deaths = 0;
    roster->plan = (Plan){.end = start};
    roster->peer_is_stopping = false;
    roster->plan_is_final = false;
    for (unsigned node = 0; node < roster->nodes; node++) {
        Member *member = &roster->members[node];
        *member = (Member){.absent = member->absent, .place = roster->schedule.nodes, .dead = member->dead && !member->absent};
        roster->deaths += member->dead;
        if (!member->absent)
            roster->node_in_place[roster->schedule.nodes++] = node;
    }
    if (stretch > 0) {
        enter(roster, READY);
        roster->edition++;
    }
}

void roster_init(Roster *roster, Schedule schedule, unsigned self, uint64_t event_limit)
{
    *roster = (Roster){.nodes = schedule.nodes, .self = self, .event_limit = event_limit, .schedule = schedule};
    roster->linked[self] = true;
    begin_stretch(roster, 0, 0);
}

void roster_set_linked(Roster *roster, unsigned node, bool linked)
{
    roster->linked[node] = linked;
    roster->members[node].can_join = false;
    if (roster_is_outside(roster))
        roster->members[node].phase = JOINING;
}

static bool same_plan(Plan one, Plan other)
{
    return one.end == other.end && one.joiner == other.joiner && one.leavers == other.leavers && one.is_last == other.is_last;
}

static void extend_plan(Roster *roster, Plan proposal)
{
    const Plan before = roster->plan;
    roster->plan.end = MAX(before.end, proposal.end);
    roster->plan.joiner = MAX(before.joiner, proposal.joiner);
    roster->plan.is_last |= proposal.is_last;
    roster->edition += !same_plan(before, roster->plan);
}

static void plan_without(Roster *roster, unsigned node)
{
    if (roster->members[node].leaves)
        return;
    roster->members[node].leaves = true;
    roster->plan.leavers++;
    roster->edition++;
}

static void confirm(Member *member, uint64_t built_rounds)
{
    member->built_rounds = MAX(member->built_rounds, built_rounds);
}

void roster_hear_header(Roster *roster, unsigned from, const Header *header)
{
    if (header->stretch != roster->stretch || roster->members[from].absent)
        return;
    confirm(&roster->members[from], header->built_rounds);
    if (header->phase >= RUNNING && roster_is_outside(roster) && roster->was_ready)
        enter(roster, RUNNING);
}

static void hear_member(Roster *roster, unsigned from, const Status *status)
{
    Member *sender = &roster->members[from];
    sender->phase = status->header.phase;
    sender->plan = status->plan;
    sender->deaths = 0;
    for (unsigned node = 0; node < roster->nodes; node++) {
        if (node == roster->self)
            continue;
        confirm(&roster->members[node], status->nodes[node].built_rounds);
        if (status->nodes[node].dead) {
            sender->deaths++;
            roster_bury(roster, node);
        }
        if (status->nodes[node].leaves)
            plan_without(roster, node);
    }
    extend_plan(roster, status->plan);
    roster->peer_is_stopping |= sender->phase >= STOPPING;
}

static void hear_outsider(Roster *roster, unsigned from, const Status *status)
{
    bool reaches_all = true;
    for (unsigned node = 0; node < roster->nodes; node++)
        reaches_all &= status->nodes[node].linked || !roster_is_living(roster, node);
    roster->members[from].can_join = reaches_all;
}

/* Without a link to one of the living, this node would bury that one. It waits instead, and the others bury it. */
static bool invites_this_node(const Roster *roster, const Status *status)
{
    if (!roster_is_outside(roster) || status->header.stretch == 0 || status->header.phase != READY)
        return false;
    for (unsigned node = 0; node < roster->nodes; node++) {
        bool is_living = !status->nodes[node].absent && !status->nodes[node].dead;
        if (is_living ? !roster->linked[node] : node == roster->self)
            return false;
    }
    return true;
}

static void join_stretch(Roster *roster, const Status *status)
{
    for (unsigned node = 0; node < roster->nodes; node++)
        roster->members[node] = (Member){.absent = status->nodes[node].absent};
    memcpy(roster->accounts, &status->nodes[roster->nodes], roster->nodes * sizeof(Account));
    roster->clock = status->clock;
    begin_stretch(roster, status->header.stretch, status->start);
}

void roster_hear_status(Roster *roster, unsigned from, const Status *status)
{
    if (invites_this_node(roster, status))
        join_stretch(roster, status);
    const bool is_absent = roster->members[from].absent;
    if (is_absent && status->header.stretch == 0)
        hear_outsider(roster, from, status);
    else if (!is_absent && status->header.stretch == roster->stretch)
        hear_member(roster, from, status);
}

void roster_bury(Roster *roster, unsigned node)
{
    if (!roster_is_living(roster, node))
        return;
    roster->members[node].dead = true;
    roster->deaths++;
    roster->edition++;
}

static bool is_ready(const Roster *roster, const Member *member)
{
    return member->phase >= READY;
}

/* Its dead are among ours, so counting them is enough. One that is done has already told all that it will ever know. */
static bool agrees_on_the_dead(const Roster *roster, const Member *member)
{
    return member->deaths == roster->deaths || member->phase == DONE;
}

static bool agrees_on_the_plan(const Roster *roster, const Member *member)
{
    return member->phase >= STOPPING && same_plan(member->plan, roster->plan);
}

static bool every_living_peer(const Roster *roster, bool (*holds)(const Roster *, const Member *))
{
    for (unsigned node = 0; node < roster->nodes; node++)
        if (node != roster->self && roster_is_living(roster, node) && !holds(roster, &roster->members[node]))
            return false;
    return true;
}

static uint64_t share_of(const Roster *roster, const Member *member, uint64_t end)
{
    return member->absent ? 0 : events_of(roster->schedule, member->place, end);
}

static uint64_t confirmed_by(const Roster *roster, const Member *member, uint64_t end)
{
    return MIN(member->built_rounds * roster->schedule.bulk_events, share_of(roster, member, end));
}

static bool every_event_is_accounted_for(const Roster *roster)
{
    const uint64_t end = roster->plan.end;
    for (const Member *member = roster->members; member < roster->members + roster->nodes; member++)
        if (!member->settled && confirmed_by(roster, member, end) < share_of(roster, member, end))
            return false;
    return true;
}

static void await_the_others(Roster *roster)
{
    bool lacks_a_link = memchr(roster->linked, false, roster->nodes) != NULL;
    if (roster->stretch == 0 && lacks_a_link)
        enter(roster, JOINING);
    else
        enter(roster, every_living_peer(roster, is_ready) ? RUNNING : READY);
}

/* One at a time, because two that join together might not be connected to each other. */
static uint32_t choose_joiner(const Roster *roster)
{
    for (unsigned node = 0; node < roster->nodes; node++)
        if (roster->members[node].can_join)
            return node + 1;
    return 0;
}

/* A node proposes once in a stretch, so that the plan is final when all have. What it learns later ends the next one. */
static void propose_if_needed(Roster *roster, uint64_t triggers)
{
    Plan proposal = {.end = triggers, .joiner = choose_joiner(roster), .is_last = roster->stop_wanted};
    if (!proposal.is_last && !proposal.joiner && roster->deaths == 0 && !roster->peer_is_stopping)
        return;
    /* Only the last bulk of a run may be short. */
    if (!proposal.is_last && !roster->plan.is_last)
        proposal.end = MIN(roundup(triggers, roster->schedule.bulk_events), roster->event_limit);
    enter(roster, STOPPING);
    extend_plan(roster, proposal);
    for (unsigned node = 0; node < roster->nodes; node++)
        if (roster->members[node].dead)
            plan_without(roster, node);
}

void roster_advance(Roster *roster, uint64_t triggers)
{
    if (roster->phase < RUNNING)
        await_the_others(roster);
    if (roster->phase == RUNNING)
        propose_if_needed(roster, MAX(triggers, roster->schedule.start));
    if (!every_living_peer(roster, agrees_on_the_dead))
        return;
    for (unsigned node = 0; node < roster->nodes; node++)
        roster->members[node].settled = roster->members[node].dead;
    if (roster->phase == STOPPING && every_living_peer(roster, agrees_on_the_plan))
        roster->plan_is_final = true;
    if (roster->plan_is_final && every_event_is_accounted_for(roster))
        enter(roster, DONE);
}

static Account add_stretch(const Roster *roster, unsigned node, uint64_t end, bool ends_its_life)
{
    const Member *member = &roster->members[node];
    Account account = roster->accounts[node];
    account.built += confirmed_by(roster, member, end);
    if (member->settled)
        account.lost += share_of(roster, member, end) - confirmed_by(roster, member, end);
    if (ends_its_life) {
        account.built_before_death = account.built;
        account.deaths++;
    }
    return account;
}

Account roster_account(const Roster *roster, unsigned node, uint64_t end)
{
    return add_stretch(roster, node, end, roster->members[node].settled);
}

void roster_begin_next_stretch(Roster *roster)
{
    for (unsigned node = 0; node < roster->nodes; node++) {
        Member *member = &roster->members[node];
        /* A death that came too late for the plan is booked at the end of the next stretch, by which all know of it. */
        roster->accounts[node] = add_stretch(roster, node, roster->plan.end, member->leaves);
        member->absent = (member->absent && roster->plan.joiner != node + 1) || member->leaves;
    }
    begin_stretch(roster, roster->stretch + 1, roster->plan.end);
}

Header roster_header(const Roster *roster, uint32_t events)
{
    return (Header){events, roster->phase, roster->stretch, roster->members[roster->self].built_rounds};
}

void roster_write_status(const Roster *roster, Status *status)
{
    *status = (Status){roster_header(roster, 0), roster->schedule.start, roster->clock, roster->plan};
    for (unsigned node = 0; node < roster->nodes; node++) {
        const Member *member = &roster->members[node];
        status->nodes[node] =
            (Standing){member->built_rounds, member->absent, member->dead, member->leaves, roster->linked[node]};
    }
    if (roster->phase == READY)
        memcpy(&status->nodes[roster->nodes], roster->accounts, roster->nodes * sizeof(Account));
}
