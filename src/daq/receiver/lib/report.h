/* How the library tells its caller what went wrong. */
#pragma once

#include <scits/receiver.h>

typedef struct {
    char text[512];
} RxError;

/* Sets the error and returns false. As in printf, %m stands for errno's text. */
bool rx_fail(RxError *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

void rx_warn(const ScitsRxOptions *options, const char *format, ...) __attribute__((format(printf, 2, 3)));
