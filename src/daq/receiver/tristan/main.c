/* scits-receiver: takes the TRISTAN detector's data. See docs/receiver.md. */
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>

#include "check_host.h"
#include "control.h"
#include "ending.h"
#include "losses.h"
#include "merge.h"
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

/* Before any thread starts, or one of them would die of it. */
static int open_snapshot_signal(void)
{
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR1);
    sigprocmask(SIG_BLOCK, &wanted, NULL);
    int descriptor = signalfd(-1, &wanted, SFD_CLOEXEC);
    if (descriptor < 0)
        die(EXIT_FAILED, "cannot wait for SIGUSR1: %s", strerror(errno));
    return descriptor;
}

static void take_data(Run *run, Snapshots *snapshots, Control *control, Monitor *monitor, Signals signals)
{
    LossWatch watch;
    monitor_show(monitor, STATE_READY, run);
    announce(run);
    losses_watch(&watch, run);
    signals.alarm = run->alarm;
    control_serve(control, signals, snapshots);
    monitor_show(monitor, STATE_CLOSING, run);
    run_stop(run);
    losses_stop(&watch);
    snapshots_stop(snapshots);
}

static int take_run(const Options *options, Control *control, Monitor *monitor, Signals signals)
{
    Run run;
    Snapshots snapshots;
    Problem problem;
    monitor_show(monitor, STATE_STARTED, NULL);
    int exit_code = run_start(&run, options, &problem);
    if (exit_code == 0 && !snapshots_start(&snapshots, &run, &problem)) {
        run_abandon(&run);
        exit_code = EXIT_FAILED;
    }
    const char *last_states = "ERROR\nCLOSED\n"; /* as DQDK reports a failed set-up */
    if (exit_code == 0) {
        take_data(&run, &snapshots, control, monitor, signals);
        exit_code = ending_save(&run, &problem) ? 0 : EXIT_FAILED;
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
    if (argc > 1 && strcmp(argv[1], "merge") == 0)
        return merge_main(argc - 1, argv + 1);
    Options options;
    Problem problem;
    if (!options_parse(&options, argc, argv, &problem))
        die(EXIT_BAD_INPUT, "%s; see --help", problem.text);
    if (options.check_host)
        return check_host(&options);
    const Signals signals = {.stop = stop_signals_open(), .snapshot = open_snapshot_signal()};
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
    if (options.no_control || control_await_client(&control, signals.stop))
        exit_code = take_run(&options, &control, monitor, signals);
    else
        monitor_show(monitor, STATE_CLOSED, NULL);
    monitor_stop(monitor);
    return exit_code;
}
