/* The command line of scits-detector. */
#pragma once

#include "format.h"

#define MAX_TILES 256

enum { CHANNELS_SEQUENTIAL, CHANNELS_RANDOM };
enum { SPECTRUM_FLAT, SPECTRUM_TRITIUM };

/* The share of packets or events that each fault hits. */
typedef struct {
    double skip, cut_short, bad_channel;
} Faults;

/* A text that was not given is NULL, and a number 0. */
typedef struct {
    Format format;
    const char *host;
    int64_t port, tiles;
    Range source_ports;

    double rate, duration;
    int64_t packets, seed;
    int channel_order, spectrum;
    int64_t dead_channel, noisy_channel; /* or -1 */

    Faults faults;
    double burst_every, burst_length, burst_first;
    const char *expected_histogram, *expected_raw;
} Options;

bool options_parse(Options *options, int argc, char **argv, Problem *problem);
