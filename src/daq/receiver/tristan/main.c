/* scits-receiver: takes the TRISTAN detector's data. See docs/receiver.md. */
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>

#include "check_host.h"
#include "control.h"
#include "monitor.h"
#include "report.h"
#include "stop_signals.h"

static void announce(const Run *run)
{
    const Options *options = run->options;
    ScitsRxMode backend = scits_rx_mode(run->receiver);
    char source[32];
    if (backend == SCITS_RX_SOCKET)
        snprintf(source, sizeof source, "UDP port %u", scits_rx_port(run->receiver));
    else
        snprintf(source, sizeof source, "%s", options->interface);
    warnx("READY for %s on %s; back end: %s; queues: %zu", MODE_NAMES[options->format.mode], source, scits_rx_mode_name(backend),
          options->queues.count);
}

static int take_run(const Options *options, Control *control, Monitor *monitor, int stop)
{
    Run run;
    Problem problem;
    monitor_show(monitor, STATE_STARTED, NULL);
    int exit_code = run_start(&run, options, &problem);
    const char *last_states = "ERROR\nCLOSED\n"; /* as DQDK reports a failed set-up */
    if (exit_code == 0) {
        monitor_show(monitor, STATE_READY, &run);
        announce(&run);
        control_serve(control, stop, run.alarm);
        monitor_show(monitor, STATE_CLOSING, &run);
        exit_code = run_finish(&run, &problem) ? 0 : EXIT_FAILED;
        last_states = exit_code == 0 ? "CLOSED\n" : "ERROR\n"; /* CLOSED promises that the data is on disk */
        report_table(&run, stderr);
    }
    if (exit_code != 0)
        warnx("ERROR: %s", problem.text);

    /* A client may start the next run as soon as it has the report, so the queues and the memory go first. */
    char *report = report_json(&run, exit_code == 0 ? NULL : problem.text);
    monitor_show(monitor, exit_code == 0 ? STATE_CLOSED : STATE_ERROR, NULL);
    run_free(&run);
    control_close(control, last_states, report);
    puts(report);
    fflush(stdout);
    free(report);
    return exit_code;
}

int main(int argc, char **argv)
{
    Options options;
    Problem problem;
    if (!options_parse(&options, argc, argv, &problem))
        die(EXIT_BAD_INPUT, "%s; see --help", problem.text);
    if (options.check_host)
        return check_host(&options);
    int stop = stop_signals_open();
    Control control = NO_CONTROL;
    if (!options.no_control && !control_listen(&control, options.control_host, (int)options.control_port, &problem))
        die(EXIT_FAILED, "%s", problem.text);
    Monitor *monitor = monitor_start(&options, &problem);
    if (!monitor)
        die(EXIT_FAILED, "%s", problem.text);

    int exit_code = 0;
    if (!options.no_control)
        warnx("waiting for a control client on %s port %" PRId64 " (--no-control starts without one)", options.control_host,
              options.control_port);
    if (options.no_control || control_await_client(&control, stop))
        exit_code = take_run(&options, &control, monitor, stop);
    else
        monitor_show(monitor, STATE_CLOSED, NULL);
    monitor_stop(monitor);
    return exit_code;
}
