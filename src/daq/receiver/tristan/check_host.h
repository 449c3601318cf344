#pragma once

#include "options.h"

/* Checks this machine for the run that the options describe. Returns the exit code. */
int check_host(const Options *options);
