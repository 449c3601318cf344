/* Puts a stopped run on disk, and decides whether it failed. */
#pragma once

#include "run.h"

/* One failure does not keep the other files from being written. `problem` gets the first, and the others are printed. */
bool ending_save(Run *run, Problem *problem);
