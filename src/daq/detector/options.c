#include "options.h"

static const char USAGE[] = "Usage: scits-detector [OPTION...]\n\n"
                            "Emulates tiles of the TRISTAN detector, and prints what it sent as JSON.\n"
                            "Without --packets or --duration it runs until SIGTERM or Ctrl-C.";

static const char *const ORDER_NAMES[] = {"sequential", "random", NULL};
static const char *const SPECTRUM_NAMES[] = {"flat", "tritium", NULL};

static bool check_combination(const Options *options, Problem *problem)
{
    const Format *format = &options->format;
    const Faults *faults = &options->faults;
    const Rule rules[] = {
        {options->source_ports.first && range_size(options->source_ports) != (size_t)options->tiles,
         "--source-ports must have one port for each of --tiles"},
        {options->tiles > MAX_TILES, "--source-ports may have up to 256 ports, one for each tile"},
        {options->tiles > format->channels, "--channels must have a channel for each tile"},
        {faults->bad_channel > 0 && format->channels > UINT16_MAX, "--bad-channel needs fewer than 65536 --channels"},
        {options->dead_channel >= format->channels || options->noisy_channel >= format->channels,
         "--dead-channel and --noisy-channel must be less than --channels"},
        {options->dead_channel >= 0 && format->channels < 2 * options->tiles,
         "--dead-channel needs two --channels for each tile"},
        {options->dead_channel >= 0 && options->dead_channel == options->noisy_channel,
         "a channel cannot be both dead and noisy"},
        {(options->burst_every > 0) != (options->burst_length > 0), "--burst-every and --burst-length need each other"},
        {options->burst_length > options->burst_every, "--burst-length must not exceed --burst-every"},
        {options->burst_first > 0 && options->burst_every == 0, "--burst-first needs --burst-every"},
        {options->burst_every > 0 && faults->skip + faults->cut_short + faults->bad_channel == 0,
         "--burst-every needs --skip, --short or --bad-channel"},
        {options->expected_histogram && !has_histogram(format), "--expected-histogram needs a --mode other than waveform"},
        {(options->expected_histogram || options->expected_raw) && !options->packets && options->duration == 0,
         "--expected-histogram and --expected-raw need --packets or --duration"},
    };
    return arguments_check(rules, COUNT(rules), problem) && format_check(format, problem);
}

bool options_parse(Options *options, int argc, char **argv, Problem *problem)
{
    *options = (Options){.format = FORMAT_DEFAULTS, .host = "127.0.0.1", .port = DEFAULT_DATA_PORT, .rate = 1000, .seed = 1};
    options->dead_channel = options->noisy_channel = -1;
    const Option known[] = {
        {.help = "Packets"},
        {"--to HOST", "the receiver's IPv4 address or name (127.0.0.1)", .text = &options->host},
        {"--port PORT", "its UDP port (5000)", .number = &options->port, .min = 1, .max = UINT16_MAX},
        {"--tiles N", "they share the channels and the rate (1)", .number = &options->tiles, .min = 1, .max = MAX_TILES},
        {"-a, --source-ports LO-HI", "one for each tile (free ones)", .range = &options->source_ports, .min = 1,
         .max = UINT16_MAX},
        {"--rate N", "packets a second, or 0 for as fast as possible (1000)", .real = &options->rate, .max = 1e9},
        {"--packets N", "stop after so many, skipped ones included", .number = &options->packets, .min = 1, .max = 1e15},
        {"--duration SECONDS", "stop after so long", .real = &options->duration, .min = 0.001, .max = 1e9},
        FORMAT_OPTIONS(&options->format),
        {"--order ORDER", "of the channels: sequential (the default) or random", .choice = &options->channel_order,
         .choices = ORDER_NAMES},
        {"--spectrum SHAPE", "of the energies: flat (the default) or tritium", .choice = &options->spectrum,
         .choices = SPECTRUM_NAMES},
        {"--seed N", "(1)", .number = &options->seed, .max = 1e15},
        {.help = "Faults"},
        {"--skip SHARE", "of the packets are not sent, from 0 to 1", .real = &options->faults.skip, .max = 1},
        {"--short SHARE", "of the packets lack their last byte", .real = &options->faults.cut_short, .max = 1},
        {"--bad-channel SHARE", "of the events have channel 65535", .real = &options->faults.bad_channel, .max = 1},
        {"--dead-channel N", "it has no events", .number = &options->dead_channel, .max = UINT16_MAX},
        {"--noisy-channel N", "it has six times the others' events, most of low energy", .number = &options->noisy_channel,
         .max = UINT16_MAX},
        {"--burst-every SECONDS", "inject the first three only at the end of each such period,", .real = &options->burst_every,
         .max = 1e9},
        {"--burst-length SECONDS", "for this long", .real = &options->burst_length, .max = 1e9},
        {"--burst-first SECONDS", "or begin the first burst after so long", .real = &options->burst_first, .min = 0.001,
         .max = 1e9},
        {.help = "What a receiver with the same Data options should write"},
        {"--expected-histogram FILE", "the CSV", .text = &options->expected_histogram},
        {"--expected-raw FILE", "the payloads, in the order of sending", .text = &options->expected_raw},
    };
    if (!arguments_parse(USAGE, known, COUNT(known), argc, argv, problem))
        return false;
    if (!options->tiles)
        options->tiles = (int64_t)range_size(options->source_ports);
    return check_combination(options, problem);
}
