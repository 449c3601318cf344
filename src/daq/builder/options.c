#include "options.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define FIRST_OPCUA_PORT 4850

static const char USAGE[] = "Usage: scits-builder --config FILE [--node NAME] [OPTION...]\n\n"
                            "Runs one node of an event builder, and prints what it built as JSON.\n"
                            "Without --events or --duration it runs until any node gets SIGTERM or Ctrl-C.";

static bool find_self(Options *options, Problem *problem)
{
    const Config *config = &options->config;
    char host[HOST_NAME_MAX + 1] = "", names[200] = "";
    gethostname(host, sizeof host - 1);
    const char *name = options->name ? options->name : host;
    for (unsigned node = 0; node < config->schedule.nodes; node++) {
        if (strcmp(config->endpoints[node].name, name) == 0) {
            options->self = node;
            options->name = config->endpoints[node].name;
            return true;
        }
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", node ? ", " : "", config->endpoints[node].name);
    }
    return refuse(problem, "%s has no node '%s'; give --node one of %s", options->config_path, name, names);
}

bool options_parse(Options *options, int argc, char **argv, Problem *problem)
{
    *options = (Options){.provider = "tcp", .timeout = 5, .join_timeout = 60, .counters = COUNTERS_DEFAULTS(0)};
    const Option known[] = {
        {.help = "This node"},
        {"-c, --config FILE", "the JSON file that all nodes share", .text = &options->config_path},
        {"-n, --node NAME", "its name in ENDPOINTS (the host's name)", .text = &options->name},
        {"-o, --output FILE", "write its events to a new file, or to a named pipe", .text = &options->output},
        {"--duration SECONDS", "end the run after so long", .real = &options->duration, .min = 0.001, .max = 1e9},
        {"--join-timeout SECONDS", "how long to wait for the others to start (60)", .real = &options->join_timeout, .min = 0.1,
         .max = 1e9},
        {.help = "The same on all nodes"},
        {"--events N", "end the run after so many", .number = &options->events, .min = 1, .max = 1e15},
        {"--provider NAME", "libfabric's, such as verbs (tcp)", .text = &options->provider},
        {"--timeout SECONDS", "a node that is silent for so long is dead (5)", .real = &options->timeout, .min = 0.1,
         .max = 3600},
        {"--headers-only", "neither renew nor check payloads, to measure the network", .flag = &options->headers_only},
        COUNTERS_OPTIONS(&options->counters, "4850 for the first node, 4851 for the second, and so on"),
    };
    Problem cause;
    if (!arguments_parse(USAGE, known, COUNT(known), argc, argv, &cause) ||
        !arguments_check(&(Rule){!options->config_path, "--config is needed"}, 1, &cause))
        return refuse(problem, "%s; see --help", cause.text);
    if (!config_read(&options->config, options->config_path, problem) || !find_self(options, problem))
        return false;
    if (options->counters.port == 0)
        options->counters.port = FIRST_OPCUA_PORT + options->self;
    return true;
}

void say(const Options *options, LogLevel level, const char *format, ...)
{
    if (level < options->config.log_level)
        return;
    char line[1024]; /* written in one piece, since several nodes may share a terminal */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s %s: %s\n", program_invocation_short_name, options->name, line);
}
