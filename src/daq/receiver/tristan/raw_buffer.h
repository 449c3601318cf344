/* A ring of bytes from one worker to the writer. It takes a payload whole or not at all, and never waits. */
#pragma once

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>

/* The positions count bytes since the start. */
typedef struct {
    alignas(64) _Atomic uint64_t put;
    uint8_t *memory;
    size_t capacity;
    alignas(64) _Atomic uint64_t taken;
    _Atomic uint64_t saved, unwritten; /* what became of the bytes taken */
} RawBuffer;

static inline bool raw_buffer_put(RawBuffer *buffer, const uint8_t *data, size_t size)
{
    uint64_t put = atomic_load_explicit(&buffer->put, memory_order_relaxed);
    if (size > buffer->capacity - (put - atomic_load_explicit(&buffer->taken, memory_order_acquire)))
        return false;
    size_t offset = put % buffer->capacity, before_end = MIN(size, buffer->capacity - offset);
    memcpy(buffer->memory + offset, data, before_end);
    memcpy(buffer->memory, data + before_end, size - before_end);
    atomic_store_explicit(&buffer->put, put + size, memory_order_release);
    return true;
}

/* In percent. Any thread may ask. */
static inline double raw_buffer_occupancy(const RawBuffer *buffer)
{
    uint64_t taken = buffer->taken;
    return MIN(100.0 * (double)(buffer->put - taken) / (double)buffer->capacity, 100);
}
