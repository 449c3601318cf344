/* scits-builder: one node of an event builder. See docs/builder.md. */
#include "event_file.h"
#include "node.h"
#include "report.h"
#include "stop_signals.h"

static Options options;
static EventFile file;
static Monitor monitor;
static Node node;

/* Keeps the first failure. */
static int close_file(int exit_code, Problem *problem)
{
    Problem later;
    if (!options.output || event_file_close(&file, !node.started, exit_code == 0 ? problem : &later))
        return exit_code;
    return exit_code == 0 ? EXIT_FAILED : exit_code;
}

static int run(int stop, Problem *problem)
{
    if (!node_open(&node, &options, options.output ? event_file_sink(&file) : (Sink){0}, problem))
        return EXIT_FAILED;
    const Endpoint *own = &options.config.endpoints[options.self];
    say(&options, LOG_NOTICE, "listening on %s port %u", own->host, own->port);
    int exit_code = node_run(&node, &monitor, stop, problem);
    node_close(&node);
    if (exit_code == 0 && node.builder.tally.bad_fragments > 0) {
        refuse(problem, "some fragments arrived damaged; check the network and the memory of the nodes");
        return EXIT_FAILED;
    }
    return exit_code;
}

int main(int argc, char **argv)
{
    Problem problem;
    if (!options_parse(&options, argc, argv, &problem) ||
        (options.output && !event_file_open(&file, options.output, options.config.schedule.nodes, options.self, &problem)))
        die(EXIT_BAD_INPUT, "%s", problem.text);
    int stop = stop_signals_open();
    int exit_code =
        close_file(monitor_start(&monitor, &options.counters, &problem) ? run(stop, &problem) : EXIT_FAILED, &problem);

    Figures figures = node.started ? node_figures(&node) : (Figures){0};
    monitor_show(&monitor, exit_code == 0 ? STATE_CLOSED : STATE_ERROR, &figures);
    if (exit_code == 0)
        report_rates(&options, LOG_NOTICE, &(Figures){0}, &figures);
    else
        say(&options, LOG_ERROR, "%s", problem.text);
    report_json(&options, &figures, &node.peers.roster, exit_code == 0 ? NULL : problem.text);
    monitor_stop(&monitor);
    return exit_code;
}
