/* What one worker does with its packets. */
#pragma once

#include <scits/receiver.h>

#include "histogram.h"
#include "raw_buffer.h"
#include "sequence.h"

typedef struct {
    alignas(64) Format format;
    Histogram *histogram;              /* or NULL */
    RawBuffer *raw;                    /* or NULL */
    _Atomic uint64_t *waveform_counts; /* of each channel, or NULL */
    Sequences sequences;
    Figures counted;
    alignas(64) _Atomic uint64_t published[FIGURE_COUNT];
    _Atomic uint32_t short_size; /* of the last payload that was too short */
} Pipeline;

/* Takes payloads of any size. Only the worker may call it. */
void pipeline_take(Pipeline *pipeline, const ScitsRxPayload *payloads, size_t count);

/* Any thread may call it. */
Figures pipeline_figures(const Pipeline *pipeline);
