#include "peers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "greeting.h"

#define MAX_PULSE (100 * NS_PER_MS)
/* So long a confirmation waits for a bulk to ride on. */
#define CONFIRMATION_DELAY NS_PER_MS
#define REJOIN_CALL_EVERY (450 * NS_PER_MS)

static const char *name_of(const Peers *peers, unsigned node)
{
    return peers->options->config.endpoints[node].name;
}

static bool is_connected(const Peers *peers, unsigned node)
{
    return node != peers->roster.self && peers->roster.linked[node];
}

static void disconnect(Peers *peers, unsigned node, const char *trouble)
{
    fabric_hang_up(peers->fabric, node);
    peers->connected -= is_connected(peers, node);
    roster_set_linked(&peers->roster, node, false);
    peers->all[node].trouble = trouble;
}

/* The larger part of a split network takes the share of the smaller, which would build the same events if it went on. */
static void stop_if_cut_off(Peers *peers)
{
    unsigned living = 0, silent = 0;
    for (unsigned node = 0; node < peers->roster.nodes; node++) {
        living += roster_is_living(&peers->roster, node);
        silent += peers->roster.members[node].dead && peers->all[node].fell_silent;
    }
    if (silent <= living)
        return;
    peers->exit_code = EXIT_FAILED;
    refuse(&peers->problem, "this node is cut off from most of the others; check the network, and start it again to rejoin");
}

/* The roster counts on our hearing no more of a node from the moment that it is buried. */
static void mourn(Peers *peers, unsigned node, const char *cause)
{
    disconnect(peers, node, cause);
    roster_bury(&peers->roster, node);
    Peer *peer = &peers->all[node];
    if (peer->mourned)
        return;
    peer->mourned = true;
    peer->fell_silent = peers->awake - peer->last_heard > peers->timeout / 2;
    say(peers->options, LOG_WARNING, "lost %s (%s)", name_of(peers, node), cause);
    stop_if_cut_off(peers);
}

static Verdict judge_caller(const Peers *peers, const void *greeting, size_t size, unsigned *from)
{
    if (roster_is_outside(&peers->roster) && greeting_asks_to_rejoin(greeting, size))
        return NOT_YET;
    Verdict verdict = greeting_judge(peers->options, greeting, size, from);
    /* Its former life must have been dropped from the schedule first. */
    if (verdict == WELCOME && !roster_is_outside(&peers->roster) && !peers->roster.members[*from].absent)
        return NOT_YET;
    return verdict;
}

static int on_called(void *context, const void *greeting, size_t size, uint8_t *refusal)
{
    Peers *peers = context;
    unsigned from = 0;
    *refusal = judge_caller(peers, greeting, size, &from);
    if (*refusal != WELCOME && *refusal != NOT_YET)
        say(peers->options, LOG_WARNING, "turned a caller down: %s", verdict_explain(*refusal));
    if (*refusal != WELCOME)
        return -1;
    /* A call of our own to it may still be under way. */
    if (!is_connected(peers, from))
        fabric_hang_up(peers->fabric, from);
    return (int)from;
}

static void on_connected(void *context, unsigned node)
{
    Peers *peers = context;
    Buffer *status = peers->all[node].status;
    status->busy = false;
    peers->all[node] = (Peer){.last_heard = peers->awake, .status = status};
    roster_set_linked(&peers->roster, node, true);
    peers->connected++;
    say(peers->options, LOG_DEBUG, "connected to %s", name_of(peers, node));
}

static void on_lost(void *context, unsigned node, const char *cause, uint8_t refusal)
{
    Peers *peers = context;
    const Roster *roster = &peers->roster;
    disconnect(peers, node, refusal == WELCOME ? cause : verdict_explain(refusal));
    peers_tick(peers, monotonic_ns()); /* the pause may have come in the middle of this turn */
    bool run_is_over = roster->plan.is_last && (roster->members[node].phase == DONE || roster->phase == DONE);
    if (refusal != WELCOME && refusal != NOT_YET && roster_is_outside(roster)) {
        peers->exit_code = EXIT_BAD_INPUT;
        refuse(&peers->problem, "%s turned this node down: %s", name_of(peers, node), verdict_explain(refusal));
    } else if (roster->has_run && roster_is_living(roster, node) && !run_is_over && peers->now < peers->suspect_to) {
        /* The others have counted our events as lost and taken our share, so we must not go on to build. */
        peers->exit_code = EXIT_FAILED;
        refuse(&peers->problem, "this node stood still, and the others went on without it; start it again to rejoin, "
                                "and raise --timeout if that may happen");
    }
}

static bool is_well_formed(const Peers *peers, const Buffer *buffer)
{
    const Roster *roster = &peers->roster;
    const Header *header = buffer->data;
    if (buffer->size < sizeof *header || header->phase > DONE)
        return false;
    if (header->events == 0)
        return buffer->size == status_size(roster->nodes, header->phase);
    return header->stretch == roster->stretch && roster->was_ready && roster_is_living(roster, buffer->link);
}

/* After a split of the network, a node that joins may have reached both parts. */
static bool is_in_another_run(const Roster *roster, unsigned node, const Header *header)
{
    return roster->members[node].absent && header->stretch > 0 && roster->plan.joiner != node + 1;
}

static void take_status(Peers *peers, unsigned from, Buffer *buffer)
{
    Roster *roster = &peers->roster;
    const Phase before = roster->members[from].phase;
    roster_hear_status(roster, from, buffer->data);
    /* It has ignored what we told it while it was in the last stretch. */
    if (before == JOINING && roster->members[from].phase > JOINING)
        peers->all[from].told_edition = 0;
    if (is_in_another_run(roster, from, buffer->data))
        disconnect(peers, from, "it runs without this node");
    fabric_recycle(peers->fabric, buffer);
    for (unsigned node = 0; node < roster->nodes; node++)
        if (roster->members[node].dead && !peers->all[node].mourned)
            mourn(peers, node, peers->all[node].trouble ? peers->all[node].trouble : "another node gave it up");
}

static void on_received(void *context, Buffer *buffer)
{
    Peers *peers = context;
    const Header *header = buffer->data;
    const unsigned from = buffer->link;
    if (!is_well_formed(peers, buffer) || (header->events > 0 && !peers->take_bulk(peers->context, from, buffer))) {
        disconnect(peers, from, "it broke the protocol");
        return;
    }
    peers->all[from].last_heard = peers->awake;
    roster_hear_header(&peers->roster, from, header);
    if (header->events > 0)
        peers->received_bytes += buffer->size - sizeof *header;
    else
        take_status(peers, from, buffer);
}

bool peers_open(Peers *peers, const Options *options, BulkHandler *take_bulk, void *context, Problem *problem)
{
    const Config *config = &options->config;
    *peers = (Peers){
        .options = options, .take_bulk = take_bulk, .context = context, .timeout = (int64_t)(options->timeout * NS_PER_SECOND)};
    roster_init(&peers->roster, config->schedule, options->self, options->events ? (uint64_t)options->events : UINT64_MAX);
    peers->pulse = MIN(peers->timeout / 8, MAX_PULSE);
    FabricSetup setup = {.provider = options->provider,
                         .endpoints = config->endpoints,
                         .nodes = config->schedule.nodes,
                         .self = options->self,
                         .buffer_size = buffer_size(config),
                         .send_buffers = send_buffers(config),
                         .depth = config->credits + SPARE_RECEIVES,
                         .handlers = {peers, on_called, on_connected, on_lost, on_received}};
    peers->fabric = fabric_open(&setup, problem);
    for (unsigned node = 0; peers->fabric && node < setup.nodes; node++)
        peers->all[node].status = fabric_take_buffers(peers->fabric, 1);
    return peers->fabric != NULL;
}

void peers_tick(Peers *peers, int64_t now)
{
    int64_t pause = peers->now ? now - peers->now : 0;
    if (!peers->now)
        peers->join_deadline = now + (int64_t)(peers->options->join_timeout * NS_PER_SECOND);
    if (pause > peers->timeout / 2)
        peers->suspect_to = now + peers->timeout;
    peers->awake += MIN(pause, peers->timeout / 4);
    peers->now = now;
}

static void give_up_joining(Peers *peers)
{
    const Roster *roster = &peers->roster;
    char absent[300] = "";
    for (unsigned node = 0; node < roster->nodes; node++) {
        const char *trouble = peers->all[node].trouble ? peers->all[node].trouble : "not heard from";
        bool is_late = roster->phase != JOINING && roster->members[node].phase == JOINING;
        if (node != roster->self && roster_is_living(roster, node) && (is_late || !is_connected(peers, node)))
            snprintf(absent + strlen(absent), sizeof absent - strlen(absent), "%s%s (%s)", *absent ? ", " : "",
                     name_of(peers, node), is_connected(peers, node) ? "not connected to all" : trouble);
    }
    peers->exit_code = EXIT_FAILED;
    refuse(&peers->problem, "still waiting for %s after %g s; start all nodes afresh, or raise --join-timeout", absent,
           peers->options->join_timeout);
}

/* Before a run, a node calls those before it in the file, and is called by those after it. A running node calls nobody,
 * since looking up a dead host could stall it. So those after it are called too, now and then, in case they are running. */
static void call(Peers *peers, unsigned node)
{
    Peer *peer = &peers->all[node];
    const bool is_earlier = node < peers->roster.self;
    if (!is_earlier && peer->next_call == 0)
        peer->next_call = peers->now + REJOIN_CALL_EVERY;
    if (node == peers->roster.self || fabric_is_open(peers->fabric, node) || peers->now < peer->next_call)
        return;
    Greeting greeting = greeting_for(peers->options, node);
    fabric_call(peers->fabric, node, &greeting, sizeof greeting);
    peer->next_call = peers->now + (is_earlier ? MAX_PULSE : REJOIN_CALL_EVERY);
}

static void watch(Peers *peers, unsigned node)
{
    const Peer *peer = &peers->all[node];
    const Member *member = &peers->roster.members[node];
    if (node == peers->roster.self || member->dead || member->phase == DONE)
        return;
    const bool is_silent = is_connected(peers, node) && peers->awake - peer->last_heard > peers->timeout;
    if (is_silent)
        disconnect(peers, node, "it was silent for the whole --timeout");
    if (!member->absent && !is_connected(peers, node))
        mourn(peers, node, peer->trouble ? peer->trouble : "it is not connected");
}

void peers_review(Peers *peers, uint64_t triggers)
{
    Roster *roster = &peers->roster;
    for (unsigned node = 0; node < roster->nodes; node++) {
        if (roster_is_outside(roster))
            call(peers, node);
        else if (roster->has_run)
            watch(peers, node);
    }
    if (!roster->has_run && peers->now > peers->join_deadline)
        give_up_joining(peers);
    roster_advance(roster, triggers);
}

static void announce_plan(const Peers *peers)
{
    const Roster *roster = &peers->roster;
    for (unsigned node = 0; node < roster->nodes; node++) {
        const Account *before = &roster->accounts[node];
        const Account after = roster_account(roster, node, roster->plan.end);
        if (roster->members[node].leaves)
            say(peers->options, LOG_WARNING,
                "%s had confirmed %" PRIu64 " events, and %" PRIu64 " were lost with it; the others take its share",
                name_of(peers, node), after.built - before->built_before_death, after.lost - before->lost);
        if (roster->plan.joiner == node + 1)
            say(peers->options, LOG_NOTICE, "%s rejoins at event %" PRIu64, name_of(peers, node), roster->plan.end);
    }
}

void peers_move_on(Peers *peers)
{
    Roster *roster = &peers->roster;
    if (peers_are_done(peers) && !roster->plan.is_last) {
        announce_plan(peers);
        roster_begin_next_stretch(roster);
    }
    if (peers->stretch == roster->stretch)
        return;
    peers->stretch = roster->stretch;
    for (unsigned node = 0; node < roster->nodes; node++) {
        peers->all[node].mourned = roster->members[node].dead;
        peers->all[node].told_rounds = 0;
        peers->all[node].told_done = false;
    }
}

static void transmit(Peers *peers, unsigned to, Buffer *buffer)
{
    peers->all[to].last_told = peers->now;
    peers->all[to].told_rounds = ((const Header *)buffer->data)->built_rounds;
    fabric_send(peers->fabric, to, buffer);
}

void peers_send_bulk(Peers *peers, unsigned to, Buffer *bulk)
{
    peers->sent_bytes += bulk->size - sizeof(Header);
    transmit(peers, to, bulk);
}

static int64_t status_due(const Peers *peers, const Peer *peer)
{
    const Roster *roster = &peers->roster;
    uint64_t credits_owed = roster->members[roster->self].built_rounds - peer->told_rounds;
    if (peer->told_edition != roster->edition || 2 * credits_owed >= peers->options->config.credits)
        return peers->now;
    return peer->last_told + (credits_owed > 0 ? CONFIRMATION_DELAY : peers->pulse);
}

int64_t peers_tell(Peers *peers)
{
    int64_t next = peers->now + peers->pulse;
    for (unsigned node = 0; node < peers->roster.nodes; node++) {
        Peer *peer = &peers->all[node];
        /* Nothing may follow the last DONE: closing a socket with unread data resets it, and that word could be lost. */
        if (!is_connected(peers, node) || peer->status->busy || (peer->told_done && peers->roster.plan.is_last))
            continue;
        int64_t due = status_due(peers, peer);
        if (due > peers->now) {
            next = MIN(next, due);
            continue;
        }
        roster_write_status(&peers->roster, peer->status->data);
        peer->status->size = status_size(peers->roster.nodes, peers->roster.phase);
        peer->told_edition = peers->roster.edition;
        peer->told_done = peers->roster.phase == DONE;
        transmit(peers, node, peer->status);
    }
    return next;
}

bool peers_are_done(const Peers *peers)
{
    if (peers->roster.phase != DONE)
        return false;
    for (unsigned node = 0; node < peers->roster.nodes; node++) {
        const Peer *peer = &peers->all[node];
        const Member *member = &peers->roster.members[node];
        if (is_connected(peers, node) && !member->absent && (!peer->told_done || peer->status->busy || member->phase != DONE))
            return false;
    }
    return true;
}
