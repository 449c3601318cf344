#include "peers.h"

#include <stdio.h>
#include <string.h>

#include "greeting.h"

#define MAX_PULSE (100 * NS_PER_MS)
/* So long a confirmation waits for a bulk to ride on. */
#define CONFIRMATION_DELAY NS_PER_MS

static const char *name_of(const Peers *peers, unsigned node)
{
    return peers->options->config.endpoints[node].name;
}

static void disconnect(Peers *peers, unsigned node, const char *trouble)
{
    fabric_hang_up(peers->fabric, node);
    peers->connected -= peers->all[node].connected;
    peers->all[node].connected = false;
    peers->all[node].trouble = trouble;
}

/* The roster counts on our hearing no more of a node from the moment that it is buried. */
static void mourn(Peers *peers, unsigned node, const char *cause)
{
    disconnect(peers, node, cause);
    roster_bury(&peers->roster, node);
    if (!peers->all[node].mourned)
        say(peers->options, LOG_WARNING, "lost %s (%s); going on without it", name_of(peers, node), cause);
    peers->all[node].mourned = true;
}

static int on_called(void *context, const void *greeting, size_t size, uint8_t *refusal)
{
    Peers *peers = context;
    unsigned from = 0;
    *refusal = peers->roster.phase >= RUNNING ? TOO_LATE : greeting_judge(peers->options, greeting, size, &from);
    if (*refusal == WELCOME)
        return (int)from;
    say(peers->options, LOG_WARNING, "turned a caller down: %s", verdict_explain(*refusal));
    return -1;
}

static void on_connected(void *context, unsigned node)
{
    Peers *peers = context;
    Buffer *status = peers->all[node].status;
    status->busy = false;
    peers->all[node] = (Peer){.connected = true, .last_heard = peers->awake, .status = status};
    peers->connected++;
    say(peers->options, LOG_DEBUG, "connected to %s", name_of(peers, node));
}

static void on_lost(void *context, unsigned node, const char *cause, uint8_t refusal)
{
    Peers *peers = context;
    Member *member = &peers->roster.members[node];
    disconnect(peers, node, cause);
    peers_tick(peers, monotonic_ns()); /* the pause may have come in the middle of this turn */
    if (refusal != WELCOME) {
        peers->exit_code = refusal == TOO_LATE ? EXIT_FAILED : EXIT_BAD_INPUT;
        refuse(&peers->problem, "%s turned this node down: %s", name_of(peers, node), verdict_explain(refusal));
    } else if (peers->roster.phase < RUNNING) {
        member->phase = JOINING;
    } else if (member->phase != DONE && peers->roster.phase != DONE && peers->now < peers->suspect_to) {
        /* The others have counted our events as lost, so we must not go on to build them. */
        peers->exit_code = EXIT_FAILED;
        refuse(&peers->problem, "this node stood still, and the others went on without it; raise --timeout if that may happen");
    }
}

static bool is_well_formed(const Peers *peers, const Buffer *buffer)
{
    const Header *header = buffer->data;
    return buffer->size >= sizeof *header && header->phase <= DONE &&
           (header->events > 0 || buffer->size == status_size(peers->roster.schedule.nodes));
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
    if (header->events > 0) {
        peers->received_bytes += buffer->size - sizeof *header;
        return;
    }
    roster_hear_status(&peers->roster, from, buffer->data);
    fabric_recycle(peers->fabric, buffer);
    for (unsigned node = 0; node < peers->roster.schedule.nodes; node++)
        if (peers->roster.members[node].dead && !peers->all[node].mourned)
            mourn(peers, node, peers->all[node].trouble ? peers->all[node].trouble : "another node gave it up");
}

bool peers_open(Peers *peers, const Options *options, BulkHandler *take_bulk, void *context, Problem *problem)
{
    const Config *config = &options->config;
    *peers = (Peers){.options = options,
                     .roster = {.schedule = config->schedule, .self = options->self},
                     .take_bulk = take_bulk,
                     .context = context,
                     .timeout = (int64_t)(options->timeout * NS_PER_SECOND)};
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
    char absent[300] = "";
    for (unsigned node = 0; node < peers->roster.schedule.nodes; node++) {
        const Peer *peer = &peers->all[node];
        const char *trouble = peer->trouble ? peer->trouble : "not heard from";
        bool to_blame = peers->roster.phase == JOINING ? !peer->connected : peers->roster.members[node].phase == JOINING;
        if (node != peers->roster.self && to_blame)
            snprintf(absent + strlen(absent), sizeof absent - strlen(absent), "%s%s (%s)", *absent ? ", " : "",
                     name_of(peers, node), peer->connected ? "not connected to all" : trouble);
    }
    peers->exit_code = EXIT_FAILED;
    refuse(&peers->problem, "still waiting for %s after %g s; start all nodes afresh, or raise --join-timeout", absent,
           peers->options->join_timeout);
}

/* A node calls those before it in the file, and is called by those after it. */
static void join(Peers *peers)
{
    for (unsigned node = 0; node < peers->roster.self; node++) {
        if (!fabric_is_open(peers->fabric, node) && peers->now >= peers->all[node].next_call) {
            Greeting greeting = greeting_for(peers->options, node);
            fabric_call(peers->fabric, node, &greeting, sizeof greeting);
            peers->all[node].next_call = peers->now + MAX_PULSE;
        }
    }
    if (peers->now > peers->join_deadline)
        give_up_joining(peers);
}

static void watch(Peers *peers, unsigned node)
{
    const Peer *peer = &peers->all[node];
    if (node == peers->roster.self || peer->mourned || peers->roster.members[node].phase == DONE)
        return;
    if (!peer->connected)
        mourn(peers, node, peer->trouble ? peer->trouble : "it is not connected");
    else if (peers->awake - peer->last_heard > peers->timeout)
        mourn(peers, node, "it was silent for the whole --timeout");
}

void peers_review(Peers *peers, uint64_t triggers)
{
    const unsigned nodes = peers->roster.schedule.nodes;
    if (peers->roster.phase < RUNNING)
        join(peers);
    for (unsigned node = 0; peers->roster.phase >= RUNNING && node < nodes; node++)
        watch(peers, node);
    roster_advance(&peers->roster, peers->connected == nodes - 1, triggers);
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
    for (unsigned node = 0; node < peers->roster.schedule.nodes; node++) {
        Peer *peer = &peers->all[node];
        /* Nothing may follow DONE: closing a socket with unread data resets it, and the last words could be lost. */
        if (!peer->connected || peer->status->busy || peer->told_done)
            continue;
        int64_t due = status_due(peers, peer);
        if (due > peers->now) {
            next = MIN(next, due);
            continue;
        }
        roster_write_status(&peers->roster, peer->status->data);
        peer->status->size = status_size(peers->roster.schedule.nodes);
        peer->told_edition = peers->roster.edition;
        peer->told_done = peers->roster.phase == DONE;
        transmit(peers, node, peer->status);
    }
    return next;
}

bool peers_have_parted(const Peers *peers)
{
    if (peers->roster.phase != DONE)
        return false;
    for (unsigned node = 0; node < peers->roster.schedule.nodes; node++) {
        const Peer *peer = &peers->all[node];
        if (peer->connected && (!peer->told_done || peer->status->busy || peers->roster.members[node].phase != DONE))
            return false;
    }
    return true;
}
