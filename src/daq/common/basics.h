/* What every C program here needs. */
#pragma once

#include <stdint.h>
#include <time.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

enum { EXIT_FAILED = 1, EXIT_BAD_INPUT = 2 };

static inline int64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}
