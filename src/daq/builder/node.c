#include "node.h"

#include "report.h"

#define LOG_SECONDS 5
#define SHOW_EVERY (10 * NS_PER_MS)
/* A node that never sleeps looks for signals and connections this often. */
#define LOOK_AROUND_EVERY NS_PER_MS

static bool take_bulk(void *builder, unsigned source, Buffer *bulk)
{
    return builder_unit_take(builder, source, bulk);
}

static uint64_t lost_in_the_run(const Node *node)
{
    uint64_t lost = 0;
    for (unsigned other = 0; other < node->peers.roster.nodes; other++)
        lost += roster_account(&node->peers.roster, other, node->readout.triggers).lost;
    return lost;
}

/* A monitor takes a counter's rise for something that has just happened, so one that joins late must begin at 0. */
static void count_from_here(Node *node)
{
    node->first_event = node->readout.triggers;
    node->lost_before = lost_in_the_run(node);
    node->missed = node->readout.clock;
}

static void begin_stretch(Node *node)
{
    node->stretch = node->peers.roster.stretch;
    builder_unit_begin_stretch(&node->builder, &node->peers.roster);
    readout_unit_begin_stretch(&node->readout);
    if (!node->started)
        count_from_here(node);
}

bool node_open(Node *node, const Options *options, Sink sink, Problem *problem)
{
    *node = (Node){.options = options};
    if (!peers_open(&node->peers, options, take_bulk, &node->builder, problem))
        return false;
    builder_unit_init(&node->builder, options, sink);
    node->readout = readout_unit_new(options, &node->peers, &node->builder);
    begin_stretch(node);
    return true;
}

void node_close(Node *node)
{
    fabric_close(node->peers.fabric);
    builder_unit_free(&node->builder);
}

Figures node_figures(const Node *node)
{
    const Roster *roster = &node->peers.roster;
    const Tally *tally = &node->builder.tally;
    return (Figures){.seconds = (double)(node->readout.clock - node->missed) / NS_PER_SECOND,
                     .first_event = node->first_event,
                     .of = {
                         [TRIGGERS] = (double)(node->readout.triggers - node->first_event),
                         [LOST_EVENTS] = (double)(lost_in_the_run(node) - node->lost_before),
                         [BUILT_EVENTS] = (double)tally->built_events,
                         [INCOMPLETE_EVENTS] = (double)tally->incomplete_events,
                         [LOST_FRAGMENTS] = (double)tally->lost_fragments,
                         [BAD_FRAGMENTS] = (double)tally->bad_fragments,
                         [SENT_BYTES] = (double)node->peers.sent_bytes,
                         [RECEIVED_BYTES] = (double)node->peers.received_bytes,
                         [BACK_PRESSURE] = (double)node->readout.back_pressure / NS_PER_SECOND,
                         [READOUT_TIME] = (double)node->readout_time / NS_PER_SECOND,
                         [BUILDER_TIME] = (double)node->builder_time / NS_PER_SECOND,
                         [BUFFER_OCCUPANCY] = readout_unit_occupancy(&node->readout),
                         [LIVE_PEERS] = node->started ? roster->schedule.nodes - 1 - roster->deaths : node->peers.connected,
                     }};
}

static State state_of(const Roster *roster)
{
    if (!roster->has_run)
        return STATE_STARTED;
    return roster->plan.is_last ? STATE_CLOSING : STATE_READY;
}

static void show(Node *node, Monitor *monitor)
{
    if (node->peers.now < node->next_showing)
        return;
    node->next_showing = node->peers.now + SHOW_EVERY;
    Figures figures = node_figures(node);
    monitor_show(monitor, state_of(&node->peers.roster), &figures);
    if (figures.seconds >= node->logged.seconds + LOG_SECONDS) {
        report_rates(node->options, LOG_INFO, &node->logged, &figures);
        node->logged = figures;
    }
}

/* Adds the time since `mark` to the account if it was useful, and moves the mark. */
static bool book(bool useful, int64_t *account, int64_t *mark)
{
    int64_t now = monotonic_ns();
    *account += useful ? now - *mark : 0;
    *mark = now;
    return useful;
}

static bool build(Node *node)
{
    Peers *peers = &node->peers;
    const Sink *sink = &node->builder.sink;
    if (!builder_unit_can_build(&node->builder, &peers->roster))
        return false;
    Buffer *used[MAX_NODES];
    builder_unit_build(&node->builder, used);
    if (sink->commit && !sink->commit(sink->context, &peers->problem)) {
        peers->exit_code = EXIT_FAILED;
        return true;
    }
    for (unsigned source = 0; source < peers->roster.nodes; source++) {
        if (source == peers->roster.self)
            used[source]->busy = false;
        else if (used[source])
            fabric_recycle(peers->fabric, used[source]);
    }
    peers->roster.members[peers->roster.self].built_rounds = node->builder.round;
    return true;
}

static bool read_out(Node *node)
{
    const Options *options = node->options;
    Roster *roster = &node->peers.roster;
    if (!node->started) {
        node->started = node->peers.now;
        say(options, LOG_NOTICE, "READY; nodes: %u; provider: %s", roster->schedule.nodes, options->provider);
    }
    roster->clock = node->missed + node->peers.now - node->started;
    readout_unit_acquire(&node->readout, roster->clock);
    if ((options->events > 0 && node->readout.triggers == (uint64_t)options->events) ||
        (options->duration > 0 && (double)node->readout.clock >= options->duration * NS_PER_SECOND))
        roster->stop_wanted = true;
    return readout_unit_dispatch(&node->readout);
}

/* Does a round's work at most, so that neither unit starves the other. Returns whether anything happened. */
static bool take_turn(Node *node)
{
    Peers *peers = &node->peers;
    const uint64_t edition = peers->roster.edition;
    int64_t mark = monotonic_ns();
    peers_tick(peers, mark);
    bool busy = book(fabric_poll(peers->fabric), &node->builder_time, &mark);
    if (peers->exit_code != 0)
        return true;
    peers_move_on(peers);
    if (node->stretch != peers->roster.stretch)
        begin_stretch(node);
    peers_review(peers, node->readout.triggers);
    if (peers->exit_code == 0 && peers->roster.phase >= RUNNING) {
        busy |= book(build(node), &node->builder_time, &mark);
        busy |= book(read_out(node), &node->readout_time, &mark);
    }
    return busy || peers->roster.edition != edition || (peers->roster.stop_wanted && peers->roster.phase == RUNNING);
}

int node_run(Node *node, Monitor *monitor, int stop, Problem *problem)
{
    Peers *peers = &node->peers;
    for (int64_t looked_around = 0;;) {
        bool busy = take_turn(node);
        if (peers->exit_code != 0) {
            *problem = peers->problem;
            return peers->exit_code;
        }
        int64_t patience = peers_tell(peers) - peers->now;
        show(node, monitor);
        if ((peers_are_done(peers) && peers->roster.plan.is_last) || (peers->roster.stop_wanted && !peers->roster.has_run))
            return 0;
        if (busy && peers->now - looked_around < LOOK_AROUND_EVERY)
            continue;
        looked_around = peers->now;
        if (fabric_wait(peers->fabric, busy ? 0 : MIN(patience, readout_unit_patience(&node->readout)), stop)) {
            peers->roster.stop_wanted = true;
            stop = -1;
        }
    }
}
