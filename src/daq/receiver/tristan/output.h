/* A file whose name ends in .incomplete until all of it is on disk. */
#pragma once

#include <limits.h>
#include <stdio.h>

#include "problem.h"

#define INCOMPLETE ".incomplete"

typedef struct {
    const char *path;
    int descriptor;
} Folder;

typedef struct {
    const Folder *folder;
    char name[NAME_MAX]; /* the final one; empty if there is no such file */
    char draft[NAME_MAX + sizeof INCOMPLETE];
    FILE *stream;  /* to the draft; NULL once it is closed */
    bool is_whole; /* a synced file has the final name */
} Output;

/* Opens a draft of STEM.EXTENSION or, where that exists, of STEM-2.EXTENSION and so on. */
bool output_create(Output *output, const Folder *folder, const char *stem, const char *extension, Problem *problem);

/* Opens a draft that is to replace the whole file. */
bool output_redraft(Output *output, Problem *problem);

/* Syncs and closes the draft. `error` is an errno from writing, or 0. */
bool output_sync(Output *output, int error, Problem *problem);

/* Gives a synced draft the final name. */
bool output_publish(Output *output, Problem *problem);

void output_drop_draft(Output *output);
void output_remove(Output *output);
