/* The histogram as CSV and in numpy's .npy format. The writers return false with errno set. */
#pragma once

#include <stdio.h>

#include "histogram.h"

typedef bool HistogramWriter(const Histogram *histogram, FILE *file);

/* A row for each bin that is not empty. */
bool histogram_write_csv(const Histogram *histogram, FILE *file);

/* An array of channels x classes x bins, of 32 bits unless a count needs 64. Empty stretches take no room on disk. */
bool histogram_write_npy(const Histogram *histogram, FILE *file);

/* Adds what histogram_write_npy wrote for a histogram of the same shape. */
bool histogram_add_npy(Histogram *histogram, const char *path, Problem *problem);
