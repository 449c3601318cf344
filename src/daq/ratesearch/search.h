/* Finds the highest rate without loss by bisection, as RFC 2544 measures throughput. */
#pragma once

#include <stdbool.h>

typedef struct {
    double rate; /* that was really sent */
    bool lossless;
    bool hopeless; /* packets were lost for a reason that no lower rate cures */
} Outcome;

typedef struct {
    /* A rate of 0 asks for as many packets as the sender can. */
    Outcome (*try_rate)(void *context, double rate);
    void *context;
    double max_rate;  /* or 0 */
    double precision; /* a share of the rate */
} Search;

/* Rates that were tried, or 0 if no trial was of that kind. */
typedef struct {
    double highest_lossless, lowest_lossy;
} Bounds;

Bounds search_rate(const Search *search);
