#include "event_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void put(EventFile *file, const void *bytes, size_t size)
{
    if (file->error == 0 && fwrite_unlocked(bytes, 1, size, file->stream) < size)
        file->error = errno;
}

bool event_file_open(EventFile *file, const char *path, unsigned nodes, unsigned builder, Problem *problem)
{
    struct stat status;
    *file =
        (EventFile){.path = path, .created = stat(path, &status) != 0 || !(S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode))};
    file->stream = fopen(path, file->created ? "wxe" : "we");
    if (!file->stream)
        return refuse(problem, "cannot create %s: %s; choose another --output", path, strerror(errno));
    setvbuf(file->stream, file->buffer, _IOFBF, sizeof file->buffer);
    put(file, &(FileHeader){"SciTSev", 1, (uint16_t)nodes, (uint16_t)builder}, sizeof(FileHeader));
    return true;
}

static void take(void *context, const Event *event)
{
    EventFile *file = context;
    Record record = {event->id, 0, (uint16_t)(event->sources - event->missing), (uint16_t)event->missing};
    const Fragment *end = event->fragments + event->sources;
    for (const Fragment *fragment = event->fragments; fragment < end; fragment++)
        record.size += fragment->header ? (uint32_t)fragment_size(fragment->header->length) : 0;
    put(file, &record, sizeof record);
    for (const Fragment *fragment = event->fragments; fragment < end; fragment++) {
        if (fragment->header) {
            put(file, fragment->header, sizeof(FragmentHeader));
            put(file, fragment->payload, 8 * payload_words(fragment->header->length));
        }
    }
}

static bool check(EventFile *file, bool succeeded, Problem *problem)
{
    if (file->error == 0 && !succeeded)
        file->error = errno;
    return file->error == 0 || refuse(problem, "could not write all of %s: %s; make room or choose another --output", file->path,
                                      strerror(file->error));
}

/* What the kernel has taken outlives a kill of this process. */
static bool commit(void *context, Problem *problem)
{
    EventFile *file = context;
    return check(file, fflush(file->stream) == 0, problem);
}

Sink event_file_sink(EventFile *file)
{
    return (Sink){file, take, commit};
}

bool event_file_close(EventFile *file, bool discard, Problem *problem)
{
    check(file, fflush(file->stream) == 0 && (!file->created || fsync(fileno(file->stream)) == 0), problem);
    if (discard && file->created)
        unlink(file->path);
    return check(file, fclose(file->stream) == 0, problem);
}
