/* The thread that empties the workers' buffers into the raw file. */
#pragma once

#include <pthread.h>

#include "raw_buffer.h"

typedef struct {
    int file;
    int alarm; /* an eventfd, raised when a write fails */
    RawBuffer *buffers;
    size_t buffer_count;
    size_t record_size; /* after a failure, the file is cut to a multiple of this */

    pthread_t thread;
    bool running;
    atomic_bool finishing;
    uint64_t file_size;
    int error;
} RawWriter;

/* Set the first five fields, and leave the rest zero. */
void raw_writer_start(RawWriter *writer);

/* Writes what is left, once the workers have ended. Returns the errno of the write that failed, or 0. */
int raw_writer_finish(RawWriter *writer);
