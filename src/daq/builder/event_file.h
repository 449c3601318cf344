/* A sink that writes events to a file: a FileHeader, and then for each event a Record and the fragments that it has. */
#pragma once

#include <limits.h>
#include <stdio.h>

#include "sink.h"

typedef struct {
    char magic[8];
    uint32_t version;
    uint16_t nodes, builder;
} FileHeader;

typedef struct {
    uint64_t event;
    uint32_t size; /* of the fragments that follow */
    uint16_t fragments, missing;
} Record;

typedef struct {
    const char *path;
    char working_path[PATH_MAX]; /* of a file that it created, until that is synced */
    FILE *stream;
    bool created;
    int error; /* of the first write that failed */
    char buffer[256 * 1024];
} EventFile;

/* Never overwrites a file, but does open a named pipe or a device. A file is written as PATH.incomplete. Meanwhile PATH is
 * a symbolic link to it, for programs that follow the file while it grows. */
bool event_file_open(EventFile *file, const char *path, unsigned nodes, unsigned builder, Problem *problem);

Sink event_file_sink(EventFile *file);

/* Syncs, closes and renames. With `discard` it removes a file that it made, which would stand in the way of the next attempt. */
bool event_file_close(EventFile *file, bool discard, Problem *problem);
