/* What the receiver says at the end of a run. */
#pragma once

#include "run.h"

/* One JSON object without a newline, which the caller frees. `error` may be NULL. */
char *report_json(const Run *run, const char *error);

/* A table of the figures that are not zero, for each queue and in total. */
void report_table(const Run *run, FILE *out);
