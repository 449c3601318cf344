/* What the sensors read. A value depends on nothing but the seed, the sensor and the time, so history needs no storage. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "basics.h"
#include "unit.h"

/* Times are Unix microseconds. */
#define MILLISECOND INT64_C(1000)
#define SECOND INT64_C(1000000)
#define MINUTE (60 * SECOND)

#define EXCURSION_SECOND 45 /* of every minute */
#define LOAD_MODULUS (1 << 20)

typedef enum { KIND_DOUBLE, KIND_BOOLEAN, KIND_COUNTER, KIND_STATE } Kind;

/* The course of a process. `salt` differs between sensors and between seeds. */
typedef double Shape(int64_t time, uint64_t salt);

/* Reads base + scale * shape, give or take the noise, at every multiple of its period. */
typedef struct {
    const char *path;
    Kind kind;
    const Unit *unit;
    int64_t period;
    Shape *shape;
    double base, scale, noise;
} Signal;

double signal_value(const Signal *signal, uint64_t seed, size_t index, int64_t time);

/* Tells which tick and which variable it is, so that a test can name what is missing. */
double load_value(size_t index, int64_t tick);

/* The text of a KIND_STATE value. */
const char *state_name(double value);

Shape drift;         /* wanders between -1 and 1 */
Shape excursion;     /* drifts, but stands near 40 for 15 s of every minute */
Shape helium_level;  /* falls from 1 to 0 in 27 minutes, and is refilled in 3 */
Shape refilling;     /* 1 during a refill, else 0 */
Shape magnet_state;  /* every ten minutes: off, ramping up, at field, ramping down */
Shape magnet_field;  /* 0 when off, 1 at field */
Shape magnet_ramp;   /* 1 while ramping up, -1 while ramping down, else 0 */
Shape beam_on;       /* 1 while the magnets are at field, else 0 */
Shape gas_burst;     /* jumps to 1 every five minutes, and decays */
Shape seconds_count; /* seconds since 1970 */
