#pragma once

#include "figures.h"
#include "options.h"
#include "roster.h"

/* Logs the rates between two readings. */
void report_rates(const Options *options, LogLevel level, const Figures *before, const Figures *after);

/* Prints the run's outcome as one line of JSON. `error` is NULL if the node saw the run through. */
void report_json(const Options *options, const Figures *figures, const Roster *roster, const char *error);
