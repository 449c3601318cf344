#include "options.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_PORT 5100
#define DEFAULT_OPCUA_PORT 4860
#define DEFAULT_SIZES "128,256,512,1024,1280,2048,4096,8192"
#define MAX_RATE 1e8

static const char USAGE[] = "Usage: scits-readout COMMAND [OPTION...]\n\n"
                            "A software readout buffer after the ATLAS ROBIN. Each command has its own --help.\n\n"
                            "  buffer    fills three input links from a generator, and answers requests over UDP\n"
                            "  request   requests a share of a buffer's events, checks every byte, and deletes them all\n"
                            "  sweep     measures the highest rates, by fragment size and requested share";

// clang-format off
#define CALL_OPTIONS(plan) \
    {.help = "Retries"}, \
    {"--window N", "messages that may await an answer at once (64)", .number = &(plan)->window, .min = 1, .max = MAX_WINDOW}, \
    {"--timeout MS", "before the first retry (20)", .real = &(plan)->timeout_ms, .min = 0.1, .max = 10000}, \
    {"--patience SECONDS", "give up on a message after so long, or 0 for never (30)", .real = &(plan)->patience, .max = 1e6}
// clang-format on

static bool parse_buffer(Options *options, int argc, char **argv, Problem *problem)
{
    static const char usage[] = "Usage: scits-readout buffer [OPTION...]\n\n"
                                "Fills three input links from a generator, and answers requests and deletes over UDP.\n"
                                "It runs until SIGTERM or Ctrl-C, or until --events have been deleted, and prints JSON.";
    BufferSettings *buffer = &options->buffer;
    const Option known[] = {
        {.help = "Generator"},
        {"--rate HZ", "of level-1 triggers, or 0 for as fast as pages come free (1000)", .number = &buffer->rate,
         .max = MAX_RATE},
        {"--events N", "take in no more than so many", .number = &buffer->events, .min = 1, .max = 1e15},
        {"--fragment-size SIZE", "on each link, in whole words of 4 bytes (1K)", .bytes = &buffer->fragment_size,
         .min = MIN_FRAGMENT, .max = MAX_FRAGMENT},
        {"--memory SIZE", "of each link (32M)", .bytes = &buffer->memory, .min = 1 << 10, .max = 1 << 30},
        {"--page-size SIZE", "(1K)", .bytes = &buffer->page_size, .min = 256, .max = MAX_FRAGMENT},
        {.help = "Network"},
        {"--host HOST", "the IPv4 address to listen on (127.0.0.1)", .text = &options->host},
        {"--port PORT", "for UDP, or 0 for a free one (5100)", .number = &options->port, .max = UINT16_MAX},
        {"--frame-size SIZE", "the largest IP packet of an answer (6K)", .bytes = &buffer->frame_size, .min = MIN_FRAME,
         .max = MAX_FRAME},
        COUNTERS_OPTIONS(&options->counters, "4860"),
    };
    if (!arguments_parse(usage, known, COUNT(known), argc, argv, problem))
        return false;
    const Rule rules[] = {
        {buffer->fragment_size % WORD != 0, "--fragment-size must be a multiple of 4"},
        {buffer->page_size % WORD != 0, "--page-size must be a multiple of 4"},
        {buffer->fragment_size > buffer_largest_fragment(buffer),
         "--memory must hold the pages of 100 fragments, since that many are deleted at once"},
    };
    return arguments_check(rules, COUNT(rules), problem);
}

static bool parse_request(Options *options, int argc, char **argv, Problem *problem)
{
    static const char usage[] = "Usage: scits-readout request [OPTION...]\n\n"
                                "Requests a share of a buffer's events, checks every byte, and deletes them all.\n"
                                "It runs until SIGTERM or Ctrl-C, a limit below or the buffer's last event, and prints JSON.";
    Plan *plan = &options->plan;
    const Option known[] = {
        {.help = "Requests"},
        {"--to HOST", "the buffer's IPv4 address or name (127.0.0.1)", .text = &options->host},
        {"--port PORT", "its UDP port (5100)", .number = &options->port, .min = 1, .max = UINT16_MAX},
        {"--percent N", "of the events are requested (23)", .real = &plan->percent, .max = 100},
        {"--unbundled", "ask for each link alone, in frames of 1500 bytes", .flag = &plan->unbundled},
        {"--events N", "stop after deleting so many", .number = &plan->events, .min = 1, .max = 1e15},
        {"--duration SECONDS", "stop after so long", .real = &plan->duration, .min = 0.001, .max = 1e9},
        CALL_OPTIONS(plan),
    };
    return arguments_parse(usage, known, COUNT(known), argc, argv, problem);
}

static int ascending(const void *left, const void *right)
{
    return (int)*(const unsigned *)left - (int)*(const unsigned *)right;
}

/* Adds a list to the steps. */
static bool add_steps(Steps *steps, const char *list, int max)
{
    const size_t added = arguments_list(list, max, steps->values + steps->count, MAX_SWEPT - steps->count);
    const size_t count = steps->count + added;
    qsort(steps->values, count, sizeof *steps->values, ascending);
    steps->count = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || steps->values[i] != steps->values[steps->count - 1])
            steps->values[steps->count++] = steps->values[i];
    return added > 0;
}

static bool read_sizes(Steps *sizes, const char *list, Problem *problem)
{
    bool good = add_steps(sizes, list, MAX_FRAGMENT);
    for (size_t i = 0; i < sizes->count; i++)
        good &= is_fragment_size(sizes->values[i]);
    return good || refuse(problem, "--sizes takes up to %d multiples of 4 from %d to %d, such as 512,1024, not '%s'", MAX_SWEPT,
                          MIN_FRAGMENT, MAX_FRAGMENT, list);
}

static bool parse_sweep(Options *options, int argc, char **argv, Problem *problem)
{
    static const char usage[] = "Usage: scits-readout sweep [OPTION...]\n\n"
                                "Measures the highest rates of a buffer that is always full, with and without bundling.\n"
                                "It prints figures 2 to 4 of the ROBIN paper, and writes them as CSV and HTML.";
    const char *sizes = DEFAULT_SIZES, *percents = "10,50";
    options->host = NULL;
    options->port = 0;
    options->plan.duration = 0.25;
    const Option known[] = {
        {.help = "Measurements"},
        {"--to HOST", "a buffer that runs with --rate 0 (one of its own, on loopback)", .text = &options->host},
        {"--port PORT", "its UDP port (5100)", .number = &options->port, .min = 1, .max = UINT16_MAX},
        {"--sizes LIST", "of a fragment, in bytes (" DEFAULT_SIZES ")", .text = &sizes},
        {"--percents LIST", "of the events requested, besides 0, 23 and 100 (10,50)", .text = &percents},
        {"--duration SECONDS", "of each measurement (0.25)", .real = &options->plan.duration, .min = 0.001, .max = 3600},
        {"--level1-rate HZ", "that figure 4 holds fixed (100000)", .number = &options->level1_rate, .min = 1, .max = MAX_RATE},
        {"--out FOLDER", "(readout-sweep-DATE-TIME)", .text = &options->folder},
        CALL_OPTIONS(&options->plan),
    };
    if (!arguments_parse(usage, known, COUNT(known), argc, argv, problem) || !read_sizes(&options->sizes, sizes, problem))
        return false;
    if (options->port && !options->host)
        options->host = LOOPBACK;
    if (!options->port)
        options->port = DEFAULT_PORT;
    return (add_steps(&options->percents, percents, 100) && add_steps(&options->percents, "0,23,100", 100)) ||
           refuse(problem, "--percents takes whole numbers up to 100, such as 10,50, not '%s'", percents);
}

bool options_parse(Options *options, int argc, char **argv, Problem *problem)
{
    static const struct {
        const char *name;
        bool (*parse)(Options *options, int argc, char **argv, Problem *problem);
    } commands[] = {[COMMAND_BUFFER] = {"buffer", parse_buffer},
                    [COMMAND_REQUEST] = {"request", parse_request},
                    [COMMAND_SWEEP] = {"sweep", parse_sweep}};
    *options = (Options){.host = LOOPBACK,
                         .port = DEFAULT_PORT,
                         .buffer = BUFFER_DEFAULTS,
                         .counters = COUNTERS_DEFAULTS(DEFAULT_OPCUA_PORT),
                         .plan = PLAN_DEFAULTS,
                         .level1_rate = 100000};
    for (options->command = 0; argc > 1 && options->command < COUNT(commands); options->command++)
        if (strcmp(argv[1], commands[options->command].name) == 0)
            return commands[options->command].parse(options, argc - 1, argv + 1, problem);
    arguments_parse(USAGE, &(Option){0}, 0, argc, argv, problem); /* for --help and --version */
    return refuse(problem, "begin with a command: buffer, request or sweep");
}
