#include "folder.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "problem.h"

typedef struct {
    char text[PATH_MAX + NAME_MAX];
} Path;

static Path path_in(const char *folder, const char *name)
{
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

static void make_with_parents(const char *folder)
{
    Path path = path_in(folder, "");
    for (char *slash = path.text; (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
        *slash = '\0';
        if (mkdir(path.text, 0777) != 0 && errno != EEXIST)
            die(EXIT_BAD_INPUT, "cannot make the folder %s: %s; choose another --out", path.text, strerror(errno));
    }
    if (access(path.text, W_OK | X_OK) != 0)
        die(EXIT_BAD_INPUT, "cannot write in %s: %s; choose another --out", folder, strerror(errno));
}

const char *folder_prepare(const char *wanted, const char *const *files, size_t count)
{
    static char dated[40];
    strftime(dated, sizeof dated, "readout-sweep-%Y%m%d-%H%M%S", gmtime(&(time_t){time(NULL)}));
    const char *folder = wanted ? wanted : dated;
    make_with_parents(folder);
    for (size_t i = 0; i < count; i++) {
        const Path path = path_in(folder, files[i]);
        if (access(path.text, F_OK) == 0)
            die(EXIT_BAD_INPUT, "%s exists already; choose another --out", path.text);
    }
    return folder;
}

FILE *folder_create(const char *folder, const char *name)
{
    const Path path = path_in(folder, name);
    FILE *file = fopen(path.text, "wxe");
    if (!file)
        die(EXIT_FAILED, "cannot create %s: %s", path.text, strerror(errno));
    return file;
}

void folder_finish(FILE *file, const char *folder, const char *name)
{
    const bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        die(EXIT_FAILED, "could not write all of %s/%s; is the disk full?", folder, name);
}
