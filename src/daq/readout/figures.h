/* From a sweep's measurements to figures 2 to 4 of the ROBIN paper. */
#pragma once

#include <stdio.h>

#include "options.h"

enum { BUNDLED, UNBUNDLED, MODES };
enum { FIRST_FIGURE = 2, LAST_FIGURE = 4, MAX_QUANTITIES = 2 };

extern const char *const MODE_NAMES[MODES];

/* The highest level-1 rates in Hz, by the steps of the options. */
typedef struct {
    const Options *options;
    double level1[MAX_SWEPT][MODES][MAX_SWEPT]; /* size, mode, percent */
} Measurements;

typedef struct {
    const char *column, *label;
    double values[MODES][MAX_SWEPT]; /* by size */
} Quantity;

typedef struct {
    char title[100];
    const Steps *sizes;
    Quantity quantities[MAX_QUANTITIES];
    size_t quantity_count;
} Figure;

/* `rates` are the highest level-1 rates at those percents. */
double request_rate_at(double level1_rate, const Steps *percents, const double *rates);

Figure figure_of(const Measurements *measurements, int number);

void figure_write_csv(const Figure *figure, FILE *file);
void figure_write_table(const Figure *figure, FILE *file);
