#include "options.h"

#include <scits/receiver.h>

#define USUAL_PORT 9500
#define SMALLEST_PAYLOAD 8 /* it holds the trial's number */
#define LARGEST_PAYLOAD 3798

static const Range USUAL_SOURCE_PORTS = {5000, 5015};

static bool read_list(const char *name, const char *text, List *list, Problem *problem)
{
    if (!text)
        return true;
    list->count = arguments_list(text, UINT16_MAX, list->values, MAX_LIST);
    return list->count > 0 || refuse(problem, "%s takes up to %d numbers, such as 0-3 or 2,5, not '%s'", name, MAX_LIST, text);
}

bool receive_options_parse(ReceiveOptions *options, int argc, char **argv, Problem *problem)
{
    const char *backends[SCITS_RX_SOCKET + 2] = {0};
    for (ScitsRxMode mode = 0; mode <= SCITS_RX_SOCKET; mode++)
        backends[mode] = scits_rx_mode_name(mode);
    *options = (ReceiveOptions){.host = "127.0.0.1", .port = USUAL_PORT};
    const char *queues = "0", *cpus = NULL;
    const Option known[] = {
        {"--listen IP", "this host's address on the link (127.0.0.1)", .text = &options->host},
        {"--port PORT", "TCP for the sender's commands, and UDP for its packets (9500)", .number = &options->port, .min = 1,
         .max = UINT16_MAX},
        {.help = "As for scits-receiver"},
        {"-i, --interface NAME", "the NIC; without it, sockets are measured", .text = &options->interface},
        {"-q, --queues N-M", "its queues, each of which gets a worker (0)", .text = &queues},
        {"-a, --source-ports LO-HI", "the sender uses them all (5000-5015 with --interface, else free ones)",
         .range = &options->source_ports, .min = 1, .max = UINT16_MAX},
        {"--backend NAME", "auto (the default), xdp, zero-copy, native-copy, generic or socket", .choice = &options->backend,
         .choices = backends},
        {"-b, --batch N", "packets taken at once (64)", .number = &options->batch, .min = 1, .max = 1024},
        {"--ring-size N", "packets that can wait for each worker (4096)", .number = &options->ring_size, .min = 64,
         .max = 1 << 20},
        {"--gather MICROSECONDS", "the pause after a batch that was not full; longer saves CPU (100)",
         .number = &options->gather_us, .min = 1, .max = 100000},
        {"-w, --need-wakeup", "let the driver sleep when it has no frames to fill", .flag = &options->need_wakeup},
        {"-B, --busy-poll", "never sleep, and run the driver on the worker's thread", .flag = &options->busy_poll},
        {"-G, --huge-pages", "from the reserved pool", .flag = &options->huge_pages},
        {"--cpus LIST", "for the workers (with --interface: near the NIC)", .text = &cpus},
        {"--no-pin", "leave the workers and the interrupts where they are", .flag = &options->no_pin},
    };
    if (!arguments_parse("Usage: scits-rate-search receive [OPTION...]\n\n"
                         "Takes the packets of one sender after another, and counts them, until SIGTERM or Ctrl-C.",
                         known, COUNT(known), argc, argv, problem) ||
        !read_list("--queues", queues, &options->queues, problem) || !read_list("--cpus", cpus, &options->cpus, problem))
        return false;
    if (options->interface && !options->source_ports.first)
        options->source_ports = USUAL_SOURCE_PORTS;
    const Rule rules[] = {
        {range_size(options->source_ports) > MAX_FLOWS, "--source-ports may have up to 256 ports"},
        {options->cpus.count && options->cpus.count != options->queues.count, "--cpus needs one CPU for each queue"},
        {options->cpus.count && options->no_pin, "--no-pin contradicts --cpus"},
    };
    return arguments_check(rules, COUNT(rules), problem);
}

bool send_options_parse(SendOptions *options, int argc, char **argv, Problem *problem)
{
    *options = (SendOptions){.host = "127.0.0.1", .port = USUAL_PORT, .threads = 1, .seconds = 5, .precision = 2};
    const char *payloads = "3392";
    const Option known[] = {
        {"--to HOST", "the address that the other end listens on (127.0.0.1)", .text = &options->host},
        {"--port PORT", "and its port (9500)", .number = &options->port, .min = 1, .max = UINT16_MAX},
        {"-s, --payload-size LIST", "bytes; a search for each, such as 64,1024,3392 (3392)", .text = &payloads},
        {"--threads N", "that send (1)", .number = &options->threads, .min = 1, .max = MAX_FLOWS},
        {"--seconds N", "the length of each trial (5)", .real = &options->seconds, .min = 0.01, .max = LONGEST_TRIAL_SECONDS},
        {"--max-rate N", "packets a second that no trial exceeds (as many as it can)", .real = &options->max_rate, .min = 1,
         .max = 1e9},
        {"--precision PERCENT", "how near the search gets to a rate that loses packets (2)", .real = &options->precision,
         .min = 0.1, .max = 50},
    };
    if (!arguments_parse("Usage: scits-rate-search send [OPTION...]\n\n"
                         "Finds the highest rate at which the other end loses no packet, and prints it as JSON.\n"
                         "It fills the link, so use one that carries nothing else, or give --max-rate.",
                         known, COUNT(known), argc, argv, problem) ||
        !read_list("--payload-size", payloads, &options->payloads, problem))
        return false;
    for (size_t i = 0; i < options->payloads.count; i++)
        if (options->payloads.values[i] < SMALLEST_PAYLOAD || options->payloads.values[i] > LARGEST_PAYLOAD)
            return refuse(problem, "--payload-size takes sizes from %d to %d, not %u", SMALLEST_PAYLOAD, LARGEST_PAYLOAD,
                          options->payloads.values[i]);
    return true;
}
