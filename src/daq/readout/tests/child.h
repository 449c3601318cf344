/* Programs that a test starts. None outlives the test program. */
#pragma once

#include <sys/types.h>

#include "tests/testing.h"

#define READOUT "\"$SCITS_BIN/scits-readout\" "

typedef struct {
    pid_t id;
    int pipe;
    size_t length;
    char text[16384]; /* its output and errors so far */
} Child;

/* One command, in the shell's syntax. */
__attribute__((format(printf, 2, 3))) void child_start(Child *child, const char *format, ...);

/* Waits for a buffer's READY line, and returns its port. */
int child_await_port(Child *child);
void child_await(Child *child, const char *text);

void child_finish(Child *child, int exit_code);
void child_stop(Child *child, int exit_code);

/* The whole number that follows the text. */
uint64_t child_number(const Child *child, const char *text);
#define JSON(child, key) child_number(child, "\"" key "\":")
