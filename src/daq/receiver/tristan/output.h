/* A run's files. They are made before READY, so that a folder that cannot be written shows at once. */
#pragma once

#include <limits.h>
#include <stdio.h>

#include "problem.h"

typedef struct {
    const char *path;
    int descriptor;
} Folder;

typedef struct {
    const Folder *folder;
    char name[NAME_MAX]; /* empty if the run has no such file */
    FILE *stream;        /* NULL once it is closed */
} Output;

/* Makes STEM.EXTENSION or, where that exists, STEM-2.EXTENSION and so on. */
bool output_create(Output *output, const Folder *folder, const char *stem, const char *extension, Problem *problem);

/* Syncs and closes. If that fails, or `error` is an errno from writing, the file's name gets the ending .incomplete. */
bool output_finish(Output *output, int error, Problem *problem);

/* Removes a file that is still open. */
void output_discard(Output *output);
