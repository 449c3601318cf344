/* The files of one run: their names, and where they go when the disk is full. */
#pragma once

#include <jansson.h>

#include "histogram.h"
#include "output.h"

typedef enum { RAW_FILE, HISTOGRAM_FILE, NUMPY_FILE, LATENCY_FILE, SNAPSHOT_FILE, DESCRIPTION_FILE, FILE_KINDS } FileKind;

typedef struct {
    char prefix[32]; /* of the names, such as tristan-be0 */
    const char *mode;
    const char *spare_directory; /* or NULL */

    Folder folder;
    time_t began;
    Output outputs[FILE_KINDS];
    char *rescued[FILE_KINDS]; /* the whole path of a file that went to another folder */
} Files;

/* What a file is written from: the description for DESCRIPTION_FILE, and else the histogram. */
typedef struct {
    const Histogram *histogram;
    const json_t *description;
} Content;

/* Set the first three fields, and leave the rest zero. End with files_close even if this fails. */
bool files_open(Files *files, const char *directory, Problem *problem);

/* Makes the file before its content is there, so that a folder that cannot be written shows at once. */
bool files_create(Files *files, FileKind kind, Problem *problem);

/* Writes or replaces the file. A failure leaves the earlier version, and nothing else. */
bool files_renew(Files *files, FileKind kind, Content content, Problem *problem);

/* Writes the file for the last time. If that fails it tries other folders, and still returns false. */
bool files_save(Files *files, FileKind kind, Content content, Problem *problem);

/* As it is on disk now, or NULL if the run has no such file. */
const char *files_name(const Files *files, FileKind kind);

/* What the report and the description call the file. */
const char *files_key(FileKind kind);

/* Removes the files that were made and never written. */
void files_close(Files *files);
