/* The command line of scits-plant. */
#pragma once

#include "problem.h"

#define PASSWORD_VARIABLE "SCITS_PLANT_PASSWORD"

/* A limit of 0 is no limit, and a text that was not given is NULL. */
typedef struct {
    bool verbose;
    const char *host;
    int64_t port;

    int64_t seed, load;
    int64_t load_period; /* microseconds */
    int64_t excursion_second;
    bool excursion, oddities;

    bool no_history;
    int64_t history_since; /* Unix seconds, or -1 for the plant's start */
    int64_t history_page;

    int64_t max_operations, max_sessions, max_items;
    bool hide_limits, no_subscriptions, extra_namespace;
    const char *advertise;

    const char *certificate, *key, *trust, *user, *password;
    bool secure_only;
} Options;

bool options_parse(Options *options, int argc, char **argv, const char *password, Problem *problem);
