/* scits-receiver --check-host. See docs/tuning.md. */
#pragma once

#include <stdio.h>

#include "planned_run.h"

struct Host;

/* Prints every check. Returns how many found something to mend. */
int host_report(const struct Host *host, FILE *out);

/* Reports on this machine, and returns the program's exit code. */
int host_check(const PlannedRun *run);
