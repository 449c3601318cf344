#include "raw_writer.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "problem.h"

#define LARGEST_WRITE (1 << 20) /* so that room comes back while a long backlog is written */
#define IDLE_MICROSECONDS 1000  /* the writer polls, so that workers make no system calls */

static void give_up(RawWriter *writer, RawBuffer *buffer, int error)
{
    writer->error = error;
    uint64_t torn = writer->file_size % writer->record_size;
    if (ftruncate(writer->file, (off_t)(writer->file_size - torn)) == 0) {
        buffer->saved -= torn;
        buffer->unwritten += torn;
    }
    eventfd_write(writer->alarm, 1);
}

/* Goes on to a position that the worker published, so that the payloads of two workers never mix. */
static bool empty_buffer(RawWriter *writer, RawBuffer *buffer)
{
    const uint64_t start = buffer->taken, end = buffer->put;
    for (uint64_t taken = start; taken < end && !writer->error; taken = buffer->taken) {
        size_t offset = taken % buffer->capacity, size = MIN(end - taken, buffer->capacity - offset);
        ssize_t written = write(writer->file, buffer->memory + offset, MIN(size, LARGEST_WRITE));
        if (written > 0) {
            writer->file_size += (uint64_t)written;
            buffer->saved += (uint64_t)written;
            buffer->taken += (uint64_t)written;
        } else if (written == 0 || errno != EINTR) {
            give_up(writer, buffer, written == 0 ? ENOSPC : errno);
        }
    }
    buffer->unwritten += end - buffer->taken;
    buffer->taken = end;
    return end > start;
}

static void *write_until_finished(void *argument)
{
    RawWriter *writer = argument;
    for (bool last_round = false; !last_round;) {
        last_round = writer->finishing;
        bool busy = false;
        for (size_t i = 0; i < writer->buffer_count; i++)
            busy |= empty_buffer(writer, &writer->buffers[i]);
        if (!busy)
            usleep(IDLE_MICROSECONDS);
    }
    return NULL;
}

void raw_writer_start(RawWriter *writer)
{
    int error = pthread_create(&writer->thread, NULL, write_until_finished, writer);
    if (error != 0)
        die(EXIT_FAILED, "cannot start the writer's thread: %s", strerror(error));
    pthread_setname_np(writer->thread, "raw-writer");
    writer->running = true;
}

int raw_writer_finish(RawWriter *writer)
{
    writer->finishing = true;
    if (writer->running)
        pthread_join(writer->thread, NULL);
    writer->running = false;
    return writer->error;
}
