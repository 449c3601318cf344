#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define MAX_NAMESAKES 100000
#define INCOMPLETE ".incomplete"

static bool exists(const Folder *folder, const char *name, const char *ending)
{
    char whole[NAME_MAX + sizeof INCOMPLETE];
    snprintf(whole, sizeof whole, "%s%s", name, ending);
    return faccessat(folder->descriptor, whole, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

bool output_create(Output *output, const Folder *folder, const char *stem, const char *extension, Problem *problem)
{
    *output = (Output){.folder = folder};
    int file = -1, error = EEXIST;
    for (int number = 1; error == EEXIST && number <= MAX_NAMESAKES; number++) {
        if (number == 1)
            snprintf(output->name, sizeof output->name, "%s.%s", stem, extension);
        else
            snprintf(output->name, sizeof output->name, "%s-%d.%s", stem, number, extension);
        if (!exists(folder, output->name, INCOMPLETE)) {
            file = openat(folder->descriptor, output->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
            error = file < 0 ? errno : 0;
        }
    }
    if (error != 0) {
        refuse(problem, "cannot create %s in %s: %s; choose another --directory", output->name, folder->path, strerror(error));
        output->name[0] = '\0';
        return false;
    }
    output->stream = fdopen(file, "w");
    if (!output->stream)
        die(EXIT_FAILED, "no memory for %s", output->name);
    return true;
}

static void mark_incomplete(Output *output)
{
    char marked[sizeof output->name];
    int folder = output->folder->descriptor;
    if (snprintf(marked, sizeof marked, "%s" INCOMPLETE, output->name) < (int)sizeof marked &&
        !exists(output->folder, marked, "") && renameat(folder, output->name, folder, marked) == 0)
        memcpy(output->name, marked, sizeof marked);
}

bool output_finish(Output *output, int error, Problem *problem)
{
    if (!output->stream)
        return true;
    bool synced = fflush(output->stream) == 0 && fsync(fileno(output->stream)) == 0;
    if (error == 0 && (!synced || ferror(output->stream)))
        error = synced ? EIO : errno;
    if (fclose(output->stream) != 0 && error == 0)
        error = errno;
    output->stream = NULL;
    /* The file's name is only safe once its folder is synced. Some file systems have no such call. */
    if (error == 0 && fsync(output->folder->descriptor) != 0 && errno != EINVAL)
        error = errno;
    if (error == 0)
        return true;
    mark_incomplete(output);
    return refuse(problem, "could not write all of %s/%s: %s; make room or choose another --directory", output->folder->path,
                  output->name, strerror(error));
}

void output_discard(Output *output)
{
    if (!output->stream)
        return;
    fclose(output->stream);
    unlinkat(output->folder->descriptor, output->name, 0);
    *output = (Output){0};
}
