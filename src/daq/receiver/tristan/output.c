#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define MAX_NAMESAKES 100000

static bool final_name_is_taken(const Output *output)
{
    return faccessat(output->folder->descriptor, output->name, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

/* Returns an errno, or 0. */
static int open_draft(Output *output)
{
    int file = openat(output->folder->descriptor, output->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return errno;
    output->stream = fdopen(file, "w");
    if (!output->stream)
        die(EXIT_FAILED, "no memory for %s", output->draft);
    return 0;
}

/* The draft comes first: it keeps other receivers from the final name. */
static int claim_name(Output *output)
{
    snprintf(output->draft, sizeof output->draft, "%s" INCOMPLETE, output->name);
    int error = open_draft(output);
    if (error != 0 || !final_name_is_taken(output))
        return error;
    output_drop_draft(output);
    return EEXIST;
}

static bool cannot_create(const Output *output, int error, Problem *problem)
{
    return refuse(problem, "cannot create %s in %s: %s; choose another --directory", output->draft, output->folder->path,
                  strerror(error));
}

bool output_create(Output *output, const Folder *folder, const char *stem, const char *extension, Problem *problem)
{
    *output = (Output){.folder = folder};
    int error = EEXIST;
    for (int number = 1; error == EEXIST && number <= MAX_NAMESAKES; number++) {
        if (number == 1)
            snprintf(output->name, sizeof output->name, "%s.%s", stem, extension);
        else
            snprintf(output->name, sizeof output->name, "%s-%d.%s", stem, number, extension);
        error = claim_name(output);
    }
    if (error == 0)
        return true;
    output->name[0] = '\0';
    return cannot_create(output, error, problem);
}

bool output_redraft(Output *output, Problem *problem)
{
    int error = open_draft(output);
    return error == 0 || cannot_create(output, error, problem);
}

bool output_sync(Output *output, int error, Problem *problem)
{
    bool synced = fflush(output->stream) == 0 && fsync(fileno(output->stream)) == 0;
    if (error == 0 && (!synced || ferror(output->stream)))
        error = synced ? EIO : errno;
    if (fclose(output->stream) != 0 && error == 0)
        error = errno;
    output->stream = NULL;
    return error == 0 || refuse(problem, "could not write all of %s/%s: %s; make room or choose another --directory",
                                output->folder->path, output->draft, strerror(error));
}

bool output_publish(Output *output, Problem *problem)
{
    const int folder = output->folder->descriptor;
    if (!output->is_whole && final_name_is_taken(output))
        return refuse(problem, "%s/%s keeps its name, because another program has made %s", output->folder->path, output->draft,
                      output->name);
    if (renameat(folder, output->draft, folder, output->name) != 0)
        return refuse(problem, "cannot rename %s/%s: %s; leave a run's files in place until it ends", output->folder->path,
                      output->draft, strerror(errno));
    output->is_whole = true;
    /* The name is only safe once its folder is synced. Some file systems have no such call. */
    return fsync(folder) == 0 || errno == EINVAL ||
           refuse(problem, "cannot sync %s: %s; check the disk", output->folder->path, strerror(errno));
}

void output_drop_draft(Output *output)
{
    if (!output->name[0])
        return;
    if (output->stream)
        fclose(output->stream);
    output->stream = NULL;
    unlinkat(output->folder->descriptor, output->draft, 0);
    if (!output->is_whole)
        output->name[0] = '\0';
}

void output_remove(Output *output)
{
    if (output->is_whole)
        unlinkat(output->folder->descriptor, output->name, 0);
    output->is_whole = false;
    output_drop_draft(output);
}
