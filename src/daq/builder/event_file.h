/* A sink that writes events to a file: a FileHeader, and then for each event a Record and the fragments that it has. */
#pragma once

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
    FILE *stream;
    bool created;
    int error; /* of the first write that failed */
    char buffer[256 * 1024];
} EventFile;

/* Never overwrites a file, but does open a named pipe or a device. */
bool event_file_open(EventFile *file, const char *path, unsigned nodes, unsigned builder, Problem *problem);

Sink event_file_sink(EventFile *file);

/* Syncs and closes. With `discard` it removes a file that it made, which would stand in the way of the next attempt. */
bool event_file_close(EventFile *file, bool discard, Problem *problem);
