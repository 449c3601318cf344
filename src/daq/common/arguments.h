/* Command lines. One table gives a program its parser, its error messages and its --help. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "problem.h"

/* N or N-M, both ends included. */
typedef struct {
    int64_t first, last;
} Range;

static inline size_t range_size(Range range)
{
    return (size_t)(range.last - range.first + 1);
}

/* An entry with only `help` is a heading. */
typedef struct {
    const char *name; /* as --help shows it, such as "-p, --port PORT" or "--verbose" */
    const char *help;

    /* Where the value goes. Exactly one is set. */
    bool *flag;
    const char **text;
    int64_t *number;
    int64_t *bytes; /* takes K, M, G or T, which are powers of 1024 */
    double *real;
    Range *range;
    int *choice;

    double min, max;            /* of a number, bytes, a real or a range */
    const char *const *choices; /* ends with NULL */
} Option;

/* A combination of options that makes no sense. */
typedef struct {
    bool broken;
    const char *why;
} Rule;

/* Answers --help and --version itself, and exits. `usage` is the first lines of the help. */
bool arguments_parse(const char *usage, const Option *options, size_t count, int argc, char **argv, Problem *problem);

bool arguments_check(const Rule *rules, size_t count, Problem *problem);

/* Reads a list such as 3,5-8. Returns how many numbers it holds, or 0 if it is malformed or longer than `room`. */
size_t arguments_list(const char *text, int max, unsigned *numbers, size_t room);
