#include "roster.h"

static void enter(Roster *roster, Phase phase)
{
    roster->edition += phase != roster->phase;
    roster->phase = phase;
}

static void raise_end(Roster *roster, uint64_t end)
{
    roster->edition += end > roster->end;
    roster->end = MAX(roster->end, end);
}

static void confirm(Member *member, uint64_t built_rounds)
{
    member->built_rounds = MAX(member->built_rounds, built_rounds);
}

void roster_hear_header(Roster *roster, unsigned from, const Header *header)
{
    confirm(&roster->members[from], header->built_rounds);
    if (header->phase >= RUNNING && roster->phase < RUNNING)
        enter(roster, RUNNING);
}

void roster_hear_status(Roster *roster, unsigned from, const Status *status)
{
    Member *sender = &roster->members[from];
    sender->phase = status->header.phase;
    sender->end = status->end;
    sender->deaths = 0;
    for (unsigned node = 0; node < roster->schedule.nodes; node++) {
        if (node == roster->self)
            continue;
        confirm(&roster->members[node], status->nodes[node].built_rounds);
        if (status->nodes[node].dead) {
            sender->deaths++;
            roster_bury(roster, node);
        }
    }
    if (sender->phase >= STOPPING) {
        roster->stop_wanted = true;
        raise_end(roster, status->end);
    }
}

void roster_bury(Roster *roster, unsigned node)
{
    if (roster->members[node].dead)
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

static bool agrees_on_the_end(const Roster *roster, const Member *member)
{
    return member->phase >= STOPPING && member->end == roster->end;
}

static bool every_living_peer(const Roster *roster, bool (*holds)(const Roster *, const Member *))
{
    for (unsigned node = 0; node < roster->schedule.nodes; node++)
        if (node != roster->self && !roster->members[node].dead && !holds(roster, &roster->members[node]))
            return false;
    return true;
}

static bool every_event_is_accounted_for(const Roster *roster)
{
    for (unsigned node = 0; node < roster->schedule.nodes; node++)
        if (roster_confirmed_events(roster, node, roster->end) + roster_lost_events(roster, node, roster->end) <
            events_of(roster->schedule, node, roster->end))
            return false;
    return true;
}

void roster_advance(Roster *roster, bool all_connected, uint64_t triggers)
{
    if (roster->phase < RUNNING && !all_connected)
        enter(roster, JOINING);
    else if (roster->phase < RUNNING)
        enter(roster, every_living_peer(roster, is_ready) ? RUNNING : READY);

    if (roster->phase == RUNNING && roster->stop_wanted) {
        enter(roster, STOPPING);
        raise_end(roster, triggers);
    }
    if (!every_living_peer(roster, agrees_on_the_dead))
        return;
    for (unsigned node = 0; node < roster->schedule.nodes; node++)
        roster->members[node].settled = roster->members[node].dead;
    if (roster->phase == STOPPING && every_living_peer(roster, agrees_on_the_end))
        roster->end_is_final = true;
    if (roster->end_is_final && every_event_is_accounted_for(roster))
        enter(roster, DONE);
}

Header roster_header(const Roster *roster, uint32_t events)
{
    return (Header){events, roster->phase, roster->members[roster->self].built_rounds};
}

void roster_write_status(const Roster *roster, Status *status)
{
    status->header = roster_header(roster, 0);
    status->end = roster->end;
    for (unsigned node = 0; node < roster->schedule.nodes; node++)
        status->nodes[node] = (Standing){roster->members[node].built_rounds, roster->members[node].dead};
}

uint64_t roster_confirmed_events(const Roster *roster, unsigned node, uint64_t end)
{
    return MIN(roster->members[node].built_rounds * roster->schedule.bulk_events, events_of(roster->schedule, node, end));
}

uint64_t roster_lost_events(const Roster *roster, unsigned node, uint64_t end)
{
    return roster->members[node].settled ? events_of(roster->schedule, node, end) - roster_confirmed_events(roster, node, end)
                                         : 0;
}
