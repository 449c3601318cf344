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

bool node_open(Node *node, const Options *options, Sink sink, Problem *problem)
{
    *node = (Node){.options = options};
    if (!peers_open(&node->peers, options, take_bulk, &node->builder, problem))
        return false;
    builder_unit_init(&node->builder, options, sink);
    node->readout = readout_unit_new(options, &node->peers, &node->builder);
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
    Figures figures = {.seconds = (double)node->readout.clock / NS_PER_SECOND,
                       .of = {
                           [TRIGGERS] = (double)node->readout.triggers,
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
    for (unsigned other = 0; other < roster->schedule.nodes; other++)
        figures.of[LOST_EVENTS] += (double)roster_lost_events(roster, other, node->readout.triggers);
    return figures;
}

static void show(Node *node, Monitor *monitor)
{
    static const State states[] = {[JOINING] = STATE_STARTED,
                                   [READY] = STATE_STARTED,
                                   [RUNNING] = STATE_READY,
                                   [STOPPING] = STATE_CLOSING,
                                   [DONE] = STATE_CLOSING};
    if (node->peers.now < node->next_showing)
        return;
    node->next_showing = node->peers.now + SHOW_EVERY;
    Figures figures = node_figures(node);
    monitor_show(monitor, states[node->peers.roster.phase], &figures);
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
    for (unsigned source = 0; source < peers->roster.schedule.nodes; source++) {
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
    if (!node->started) {
        node->started = node->peers.now;
        say(options, LOG_NOTICE, "READY; nodes: %u; provider: %s", options->config.schedule.nodes, options->provider);
    }
    readout_unit_acquire(&node->readout, node->peers.now - node->started);
    if ((options->events > 0 && node->readout.triggers == (uint64_t)options->events) ||
        (options->duration > 0 && (double)node->readout.clock >= options->duration * NS_PER_SECOND))
        node->peers.roster.stop_wanted = true;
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
    peers_review(peers, node->readout.triggers);
    if (peers->roster.phase >= RUNNING) {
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
        if (peers_have_parted(peers) || (peers->roster.stop_wanted && peers->roster.phase < RUNNING))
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
