#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "histogram_files.h"

static const struct {
    const char *key, *word, *extension;
} KINDS[FILE_KINDS] = {
    [RAW_FILE] = {"raw_file", NULL, "bin"},
    [HISTOGRAM_FILE] = {"histogram_file", "histo", "csv"},
    [NUMPY_FILE] = {"numpy_file", "histo", "npy"},
    [LATENCY_FILE] = {"latency_file", NULL, "csv"},
    [SNAPSHOT_FILE] = {"snapshot_file", "snapshot", "npy"},
    [DESCRIPTION_FILE] = {"description_file", "run", "json"},
};

static Folder open_folder(const char *path)
{
    return (Folder){path, open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
}

bool files_open(Files *files, const char *directory, Problem *problem)
{
    files->began = time(NULL);
    files->folder = open_folder(directory);
    if (files->folder.descriptor < 0)
        return refuse(problem, "--directory %s: %s; give a folder that exists", directory, strerror(errno));
    if (!files->spare_directory)
        return true;
    Folder spare = open_folder(files->spare_directory);
    bool is_usable = spare.descriptor >= 0 && access(spare.path, W_OK) == 0;
    if (!is_usable)
        refuse(problem, "--spare-directory %s: %s; give a folder that can be written", spare.path, strerror(errno));
    if (spare.descriptor >= 0)
        close(spare.descriptor);
    return is_usable;
}

static bool create_in(const Files *files, FileKind kind, const Folder *folder, Output *output, Problem *problem)
{
    char began[32], stem[96] = "latency-stats";
    strftime(began, sizeof began, "%Y-%m-%d-%H-%M-%S", localtime_r(&files->began, &(struct tm){0}));
    if (kind != LATENCY_FILE)
        snprintf(stem, sizeof stem, "%s-%s-%s", files->prefix, kind == RAW_FILE ? files->mode : KINDS[kind].word, began);
    return output_create(output, folder, stem, KINDS[kind].extension, problem);
}

bool files_create(Files *files, FileKind kind, Problem *problem)
{
    return create_in(files, kind, &files->folder, &files->outputs[kind], problem);
}

static bool write_content(FILE *stream, FileKind kind, Content content)
{
    if (kind == DESCRIPTION_FILE)
        return json_dumpf(content.description, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(12)) == 0 && fputc('\n', stream) > 0;
    if (kind == HISTOGRAM_FILE)
        return histogram_write_csv(content.histogram, stream);
    return histogram_write_npy(content.histogram, stream);
}

static bool complete(Output *output, FileKind kind, Content content, Problem *problem)
{
    errno = EIO;
    int error = write_content(output->stream, kind, content) ? 0 : errno;
    return output_sync(output, error, problem) && output_publish(output, problem);
}

static bool ensure_draft(Files *files, FileKind kind, Problem *problem)
{
    Output *output = &files->outputs[kind];
    if (output->stream)
        return true;
    return output->is_whole ? output_redraft(output, problem) : files_create(files, kind, problem);
}

bool files_renew(Files *files, FileKind kind, Content content, Problem *problem)
{
    if (ensure_draft(files, kind, problem) && complete(&files->outputs[kind], kind, content, problem))
        return true;
    output_drop_draft(&files->outputs[kind]);
    return false;
}

/* Returns the file's whole path, or NULL. */
static char *save_in(const Files *files, const char *directory, FileKind kind, Content content)
{
    char absolute[PATH_MAX], *path = NULL;
    if (!directory || !realpath(directory, absolute))
        return NULL;
    Folder folder = open_folder(absolute);
    if (folder.descriptor < 0)
        return NULL;
    Output output;
    Problem ignored;
    if (!create_in(files, kind, &folder, &output, &ignored) || !complete(&output, kind, content, &ignored))
        output_remove(&output);
    else if (asprintf(&path, "%s/%s", absolute, output.name) < 0)
        die(EXIT_FAILED, "no memory for the name of %s, which is in %s", output.name, absolute);
    close(folder.descriptor);
    return path;
}

bool files_save(Files *files, FileKind kind, Content content, Problem *problem)
{
    Problem cause;
    if (ensure_draft(files, kind, &cause) && complete(&files->outputs[kind], kind, content, &cause))
        return true;
    const char *const spares[] = {files->spare_directory, ".", getenv("TMPDIR"), "/var/tmp", "/dev/shm"};
    for (size_t i = 0; i < COUNT(spares) && !files->rescued[kind]; i++)
        files->rescued[kind] = save_in(files, spares[i], kind, content);
    if (!files->rescued[kind])
        return refuse(problem, "%s. No other folder could take it; name one with --spare-directory", cause.text);
    output_drop_draft(&files->outputs[kind]);
    return refuse(problem, "%s. It is saved as %s instead", cause.text, files->rescued[kind]);
}

const char *files_name(const Files *files, FileKind kind)
{
    const Output *output = &files->outputs[kind];
    if (files->rescued[kind])
        return files->rescued[kind];
    if (!output->name[0])
        return NULL;
    return output->is_whole ? output->name : output->draft;
}

const char *files_key(FileKind kind)
{
    return KINDS[kind].key;
}

void files_close(Files *files)
{
    for (FileKind kind = 0; kind < FILE_KINDS; kind++) {
        if (files->outputs[kind].stream)
            output_drop_draft(&files->outputs[kind]);
        free(files->rescued[kind]);
    }
    if (files->folder.descriptor >= 0)
        close(files->folder.descriptor);
}
