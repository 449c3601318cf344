#pragma once

#include "buffer.h"
#include "counters.h"
#include "requester.h"

#define LOOPBACK "127.0.0.1"

enum { MAX_SWEPT = 128 };

typedef enum { COMMAND_BUFFER, COMMAND_REQUEST, COMMAND_SWEEP } Command;

/* Ascending, without repeats. */
typedef struct {
    unsigned values[MAX_SWEPT];
    size_t count;
} Steps;

typedef struct {
    Command command;
    const char *host; /* NULL for a sweep of a buffer of its own */
    int64_t port;
    BufferSettings buffer;
    CountersOptions counters;
    Plan plan;

    Steps sizes, percents;
    int64_t level1_rate;
    const char *folder; /* or NULL */
} Options;

bool options_parse(Options *options, int argc, char **argv, Problem *problem);
