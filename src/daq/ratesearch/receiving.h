/* The end that is measured: the packet library, with workers that read each payload and count it. */
#pragma once

#include "options.h"

/* Returns the exit code. */
int receive_trials(const ReceiveOptions *options);
