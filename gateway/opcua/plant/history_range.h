/* Which ticks a raw HistoryRead returns, by the rules of OPC UA part 11. Tick n is the value at time n * period. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define UNSPECIFIED INT64_MIN

/* The ticks of one sensor that can be read. The period is in the unit of the query's times. */
typedef struct {
    int64_t period, oldest, newest;
} Archive;

/* At least one of the times is specified. */
typedef struct {
    int64_t start, end;
    bool bounds;
} HistoryQuery;

/* `count` ticks from `first`, by a `step` of 1 or -1. A tick outside the archive stands for a bound that was not found. */
typedef struct {
    int64_t first, step, count;
} TickRange;

TickRange history_range(Archive archive, HistoryQuery query);

/* The time to report for a tick of the query's range. */
int64_t history_time(Archive archive, HistoryQuery query, int64_t tick);

/* Drops what comes before `tick`. Returns false if the tick is not in the range. */
bool range_resume(TickRange *range, int64_t tick);

/* Takes at most `limit` ticks off the front. */
TickRange range_take(TickRange *range, int64_t limit);
