/* scits-readout: a software readout buffer after the ATLAS ROBIN, and its requester. See docs/readout.md. */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>

#include "loops.h"
#include "stop_signals.h"
#include "sweep.h"

static int run_buffer(const Options *options, int stop)
{
    Endpoint *endpoint = endpoint_listen(options->host, (int)options->port);
    Monitor *monitor = monitor_start(&options->counters);
    warnx("READY on %s, UDP port %d", options->host, endpoint_port(endpoint));
    const Served served = serve(&options->buffer, endpoint, monitor, stop);
    endpoint_close(endpoint);

    const BufferFigures *figures = &served.figures;
    printf("{\"triggers\":%" PRIu64 ",\"requests\":%" PRIu64 ",\"deleted_events\":%" PRIu64 ",\"sent_bytes\":%" PRIu64
           ",\"unknown_ids\":%" PRIu64 ",\"malformed_messages\":%" PRIu64 ",\"back_pressure_seconds\":%.6f,\"seconds\":%.6f}\n",
           figures->triggers, figures->requests, figures->deleted_events, figures->sent_bytes, figures->unknown_ids,
           figures->malformed_messages, (double)figures->back_pressure / NS_PER_SECOND, served.seconds);
    fflush(stdout);
    monitor_stop(monitor);
    return 0;
}

static int run_requester(const Options *options, int stop)
{
    Requester requester = {0};
    Endpoint *endpoint = endpoint_connect(options->host, (int)options->port);
    warnx("requesting %g%% of the events from %s, UDP port %" PRId64, options->plan.percent, options->host, options->port);
    const bool good = follow_plan(&requester, &options->plan, endpoint, stop);
    endpoint_close(endpoint);

    const RequesterFigures *figures = &requester.figures;
    printf("{\"events\":%" PRIu64 ",\"requests\":%" PRIu64 ",\"checked_bytes\":%" PRIu64 ",\"retries\":%" PRIu64
           ",\"wrong_answers\":%" PRIu64 ",\"unknown_ids\":%" PRIu64 ",\"malformed_messages\":%" PRIu64 ",\"restarts\":%" PRIu64
           ",\"seconds\":%.6f}\n",
           figures->events, figures->requests, figures->checked_bytes, figures->retries, figures->wrong_answers,
           figures->unknown_ids, figures->malformed_messages, figures->restarts, (double)figures->nanoseconds / NS_PER_SECOND);
    if (!good)
        warnx("%s", requester.problem.text);
    return good ? 0 : EXIT_FAILED;
}

int main(int argc, char **argv)
{
    static int (*const runs[])(const Options *options, int stop) = {
        [COMMAND_BUFFER] = run_buffer, [COMMAND_REQUEST] = run_requester, [COMMAND_SWEEP] = sweep_run};
    Options options;
    Problem problem;
    if (!options_parse(&options, argc, argv, &problem))
        die(EXIT_BAD_INPUT, "%s; see --help", problem.text);
    return runs[options.command](&options, stop_signals_open());
}
