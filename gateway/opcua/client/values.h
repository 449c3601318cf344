// A batch of values in a reply: the count, the time of receipt (64 bits), five columns, and then a string for each
// row that is not a number. The columns are times (64 bits), numbers (doubles), handles, statuses and kinds (8 bits).
// Times are microseconds since 1970.
#pragma once

#include "wire.h"

typedef enum {
    KIND_NUMBER,
    KIND_BAD,
    KIND_UNCERTAIN,
    KIND_TEXT,
    KIND_ARRAY,
    KIND_NOT_FINITE,
    KIND_BIG_INTEGER,
    // A flag: the source time was missing or out of range, so the server's time or the time of receipt stands in.
    KIND_TIME_FALLBACK = 0x80,
} Kind;

typedef struct {
    Writer *writer;
    int64_t received;
    size_t times, numbers, handles, statuses, kinds; // offsets, since the texts move the writer's memory
    size_t row;
} Values;

// Exactly `count` calls of values_put must follow.
Values values_begin(Writer *writer, size_t count);
void values_put(Values *values, uint32_t handle, const UA_DataValue *value);

// A whole batch, in which the handles are the rows' numbers.
void put_values(Writer *writer, const UA_DataValue *values, size_t count);

UA_DateTime time_from_micros(int64_t micros);
