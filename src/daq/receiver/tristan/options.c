#include "options.h"

#include <scits/receiver.h>
#include <string.h>

#define FIRST_CONTROL_PORT 9000
#define FIRST_OPCUA_PORT 4900
#define GIB (INT64_C(1) << 30)

static const char USAGE[] = "Usage: scits-receiver [OPTION...]\n"
                            "       scits-receiver merge RUN.json RUN.json... [-P PATH]\n\n"
                            "Receives the TRISTAN detector's UDP packets, and writes raw data and energy histograms.\n"
                            "Without --interface it takes them from a socket on 127.0.0.1.";

static const char *const BACKEND_NAMES[] = {[SCITS_RX_AUTO] = "auto",
                                            [SCITS_RX_XDP] = "xdp",
                                            [SCITS_RX_ZERO_COPY] = "zero-copy",
                                            [SCITS_RX_NATIVE_COPY] = "native-copy",
                                            [SCITS_RX_GENERIC] = "generic",
                                            [SCITS_RX_SOCKET] = "socket",
                                            NULL};

static bool read_list(const char *name, const char *text, PerQueue *list, Problem *problem)
{
    if (!text)
        return true;
    list->count = arguments_list(text, UINT16_MAX, list->values, MAX_QUEUES);
    return list->count > 0 || refuse(problem, "%s takes up to %d numbers, such as 0-3 or 2,5, not '%s'", name, MAX_QUEUES, text);
}

static bool has_repeats(const PerQueue *list)
{
    for (size_t i = 0; i < list->count; i++)
        for (size_t k = 0; k < i; k++)
            if (list->values[i] == list->values[k])
                return true;
    return false;
}

static bool check_combination(const Options *options, Problem *problem)
{
    bool only_xdp = options->backend != SCITS_RX_AUTO && options->backend != SCITS_RX_SOCKET;
    const Rule rules[] = {
        {options->check_host && !options->interface, "--check-host needs --interface"},
        {only_xdp && !options->interface, "this --backend needs --interface"},
        {options->interface && options->backend != SCITS_RX_SOCKET && !options->source_ports.first && !options->check_host,
         "--interface needs --source-ports, which tell the detector's packets from other traffic"},
        {only_xdp && (options->address || options->ports.first), "--address and --port are for sockets, not for this --backend"},
        {has_repeats(&options->queues), "--queues names a queue twice"},
        {options->irqs.count && options->irqs.count != options->queues.count, "--irqs needs one interrupt for each queue"},
        {options->cpus.count && options->cpus.count != options->queues.count, "--cpus needs one CPU for each queue"},
        {options->no_pin && (options->cpus.count || options->irqs.count), "--no-pin contradicts --cpus and --irqs"},
        {options->irq_same_core && options->irq_sibling, "--irq-same-core and --irq-sibling contradict each other"},
        {options->snapshot_seconds > 0 && options->snapshot_seconds < 0.1, "--snapshot-every must be 0, or at least 0.1"},
        {(options->ring_size & (options->ring_size - 1)) != 0, "--ring-size must be a power of two"},
    };
    return arguments_check(rules, COUNT(rules), problem) && format_check(&options->format, problem);
}

static bool read_arguments(Options *options, int argc, char **argv, Problem *problem)
{
    const char *queues = "0", *cpus = NULL, *irqs = NULL;
    const Option known[] = {
        {.help = "Packets"},
        {"-i, --interface NAME", "the NIC", .text = &options->interface},
        {"-q, --queues N-M", "its queues, each of which gets a worker (0)", .text = &queues},
        {"-a, --source-ports LO-HI", "the detector's UDP ports", .range = &options->source_ports, .min = 1, .max = UINT16_MAX},
        {"--backend NAME", "auto (the default), xdp, zero-copy, native-copy, generic or socket", .choice = &options->backend,
         .choices = BACKEND_NAMES},
        {"--address IP", "for sockets (127.0.0.1, or any with --interface)", .text = &options->address},
        {"--port LO-HI", "for sockets: where the detector sends to (5000)", .range = &options->ports, .min = 1,
         .max = UINT16_MAX},
        FORMAT_OPTIONS(&options->format),
        {.help = "Files"},
        {"-I, --id N", "of this instance, in file names and default ports (0)", .number = &options->id, .max = 4000},
        {"-P, --directory PATH", "(the current one)", .text = &options->directory},
        {"--spare-directory PATH", "takes the histogram if that one's disk is full", .text = &options->spare_directory},
        {"--snapshot-every SECONDS", "the most of the histogram that a crash may cost, or 0 for no limit (60)",
         .real = &options->snapshot_seconds, .max = 1e6},
        {"--fail-on-loss", "end with an error after any loss", .flag = &options->fail_on_loss},
        {"-d, --duration MS", "the planned length: checks capacity, and stops nothing", .number = &options->duration_ms,
         .max = 1e12},
        {"--raw-limit SIZE", "the most raw data that --duration may plan (106G)", .bytes = &options->raw_limit_bytes,
         .max = 1e18},
        {"--buffer SIZE", "for raw data on its way to disk (256M, or what --duration needs)", .bytes = &options->buffer_bytes,
         .min = 1 << 16, .max = 1e14},
        {"-D, --latency", "print latencies at the end", .flag = &options->latency},
        {"-l, --dump-latency", "write them to latency-stats.csv", .flag = &options->dump_latency},
        {.help = "Tuning"},
        {"-b, --batch N", "packets taken at once (64)", .number = &options->batch, .min = 1, .max = 1024},
        {"--ring-size N", "packets that can wait for each worker (4096)", .number = &options->ring_size, .min = 64,
         .max = 1 << 20},
        {"--gather MICROSECONDS", "the pause after a batch that was not full; longer saves CPU (100)",
         .number = &options->gather_us, .min = 1, .max = 100000},
        {"-w, --need-wakeup", "let the driver sleep when it has no frames to fill", .flag = &options->need_wakeup},
        {"-B, --busy-poll", "never sleep, and run the driver on the worker's thread", .flag = &options->busy_poll},
        {"-G, --huge-pages", "for packets and raw data; the histogram always has them", .flag = &options->huge_pages},
        {"-A, --irqs LIST", "the queues' interrupts to pin, or none (those that the driver names)", .text = &irqs},
        {"-S, --irq-same-core", "put each interrupt on its worker's core", .flag = &options->irq_same_core},
        {"-H, --irq-sibling", "or on that core's other thread", .flag = &options->irq_sibling},
        {"--cpus LIST", "for the workers (with --interface: near the NIC)", .text = &cpus},
        {"--no-pin", "leave the workers to the scheduler", .flag = &options->no_pin},
        {"--check-host", "say what would slow such a run on this machine, and how to mend it", .flag = &options->check_host},
        {.help = "Control"},
        {"--control-host HOST", "the address to listen on (127.0.0.1)", .text = &options->control_host},
        {"--control-port PORT", "(9000 + id)", .number = &options->control_port, .min = 1, .max = UINT16_MAX},
        {"--no-control", "start at once, and run until SIGTERM or Ctrl-C", .flag = &options->no_control},
        COUNTERS_OPTIONS(&options->counters, "4900 + id"),
    };
    if (!arguments_parse(USAGE, known, COUNT(known), argc, argv, problem))
        return false;
    options->no_irqs = irqs && strcmp(irqs, "none") == 0;
    return read_list("--queues", queues, &options->queues, problem) && read_list("--cpus", cpus, &options->cpus, problem) &&
           (options->no_irqs || read_list("--irqs", irqs, &options->irqs, problem));
}

bool options_parse(Options *options, int argc, char **argv, Problem *problem)
{
    *options = (Options){.format = FORMAT_DEFAULTS,
                         .directory = ".",
                         .snapshot_seconds = 60,
                         .arguments = argv + 1,
                         .raw_limit_bytes = 106 * GIB,
                         .control_host = "127.0.0.1",
                         .counters = COUNTERS_DEFAULTS(0)};
    if (!read_arguments(options, argc, argv, problem) || !check_combination(options, problem))
        return false;
    if (!options->control_port)
        options->control_port = FIRST_CONTROL_PORT + options->id;
    if (!options->counters.port)
        options->counters.port = FIRST_OPCUA_PORT + options->id;
    /* A NIC gets no default: falling back from XDP to a guessed port would be a run that takes nothing. */
    if (!options->ports.first && (!options->interface || options->backend == SCITS_RX_SOCKET))
        options->ports = (Range){DEFAULT_DATA_PORT, DEFAULT_DATA_PORT};
    return true;
}
