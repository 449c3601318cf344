#pragma once

#include "options.h"

/* Measures, writes the folder and prints the figures. Returns the exit code. */
int sweep_run(const Options *options, int stop);
