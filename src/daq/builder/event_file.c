#include "event_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void put(EventFile *file, const void *bytes, size_t size)
{
    if (file->error == 0 && fwrite_unlocked(bytes, 1, size, file->stream) < size)
        file->error = errno;
}

static bool cannot_create(const char *path, int error, Problem *problem)
{
    return refuse(problem, "cannot create %s: %s; choose another --output", path, strerror(error));
}

static const char *working_name(const EventFile *file)
{
    const char *last_slash = strrchr(file->working_path, '/');
    return last_slash ? last_slash + 1 : file->working_path;
}

/* By anything but the link to the working name. */
static bool name_is_taken(const EventFile *file)
{
    char target[PATH_MAX] = "";
    if (readlink(file->path, target, sizeof target - 1) < 0)
        return errno == EINVAL;
    return strcmp(target, working_name(file)) != 0;
}

static bool create(EventFile *file, Problem *problem)
{
    if ((size_t)snprintf(file->working_path, sizeof file->working_path, "%s.incomplete", file->path) >= sizeof file->working_path)
        return cannot_create(file->path, ENAMETOOLONG, problem);
    if (name_is_taken(file))
        return cannot_create(file->path, EEXIST, problem);
    file->stream = fopen(file->working_path, "wxe");
    if (!file->stream && errno == EEXIST)
        return refuse(problem, "%s holds the events of a node that died or still runs; move it away, or choose another --output",
                      file->working_path);
    if (!file->stream)
        return cannot_create(file->working_path, errno, problem);
    /* It may be there from an earlier life, and some file systems have no links. Neither is a reason to refuse a run. */
    (void)!symlink(working_name(file), file->path);
    return true;
}

bool event_file_open(EventFile *file, const char *path, unsigned nodes, unsigned builder, Problem *problem)
{
    struct stat status;
    bool is_stream = stat(path, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode));
    *file = (EventFile){.path = path, .created = !is_stream};
    if (is_stream)
        file->stream = fopen(path, "we");
    else if (!create(file, problem))
        return false;
    if (!file->stream)
        return cannot_create(path, errno, problem);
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

/* If this fails, the worst that a power cut can do is bring the working name back. */
static void sync_folder(const EventFile *file)
{
    char path[PATH_MAX];
    memcpy(path, file->working_path, sizeof path);
    int folder = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    fsync(folder);
    close(folder);
}

/* A file may have taken the name during the run. Looking first also works where renameat2's flags do not, as on NFS. */
static bool publish(const EventFile *file, Problem *problem)
{
    const bool is_taken = name_is_taken(file);
    if (is_taken || rename(file->working_path, file->path) != 0)
        return refuse(problem, "cannot name the events %s: %s; they are whole in %s", file->path,
                      strerror(is_taken ? EEXIST : errno), file->working_path);
    sync_folder(file);
    return true;
}

bool event_file_close(EventFile *file, bool discard, Problem *problem)
{
    check(file, fflush(file->stream) == 0 && (!file->created || fsync(fileno(file->stream)) == 0), problem);
    const bool is_whole = check(file, fclose(file->stream) == 0, problem);
    if (!file->created)
        return is_whole;
    if (!discard)
        return is_whole && publish(file, problem);
    if (!name_is_taken(file))
        unlink(file->path);
    unlink(file->working_path);
    return is_whole;
}
