/* The end that leads the search: it sends each trial's packets, and asks how many came. */
#pragma once

#include "options.h"

/* Returns the exit code. */
int send_trials(const SendOptions *options);
