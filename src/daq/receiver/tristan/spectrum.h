/* Publishes a small copy of the histogram and the channels' counts under Objects/Spectrum, for live displays. */
#pragma once

#include "run.h"

typedef struct Spectrum Spectrum;

/* Call it before the counters start. */
Spectrum *spectrum_new(const Format *format, Counters *counters);

/* Begins to copy from the run. */
void spectrum_follow(Spectrum *spectrum, const Run *run);

/* Takes a last copy, and lets go of the run. Does nothing if it follows none. */
void spectrum_let_go(Spectrum *spectrum);

/* Hands the newest copy to the server. Call it from the counters' refresh. */
void spectrum_publish(Spectrum *spectrum);

void spectrum_free(Spectrum *spectrum);
