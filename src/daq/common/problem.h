/* Telling the user what went wrong. */
#pragma once

#include <stdbool.h>

#include "basics.h"

/* Why something could not be done, and what would help, as one line. */
typedef struct {
    char text[512];
} Problem;

/* Returns false, for `return refuse(problem, ...)`. */
__attribute__((format(printf, 2, 3))) bool refuse(Problem *problem, const char *format, ...);

/* Prints the program's name and the message, and exits. */
__attribute__((format(printf, 2, 3))) _Noreturn void die(int exit_code, const char *format, ...);
