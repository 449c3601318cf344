#pragma once

#include "config.h"
#include "counters.h"

typedef struct {
    const char *config_path, *name, *provider, *output;
    int64_t events;                         /* 0 is no limit */
    double duration, timeout, join_timeout; /* seconds; a duration of 0 is no limit */
    bool headers_only;
    CountersOptions counters;

    Config config;
    unsigned self; /* this node's place in ENDPOINTS */
} Options;

/* Reads the command line, and the file that it names. */
bool options_parse(Options *options, int argc, char **argv, Problem *problem);

/* Prints the node's name and the message to standard error, unless LOG_LEVEL is above `level`. */
__attribute__((format(printf, 3, 4))) void say(const Options *options, LogLevel level, const char *format, ...);
