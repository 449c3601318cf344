/* Reads the small files of /sys and /proc. A path is given as to printf. */
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PATH_FORMAT(place) __attribute__((format(printf, place, (place) + 1)))

typedef struct {
    char text[4096];
} FileText;

/* The beginning of the file, without its last line end. Empty if it cannot be read. */
PATH_FORMAT(1) FileText file_text(const char *path, ...);

/* -1 if the file cannot be read, or holds no number. */
PATH_FORMAT(1) int64_t file_number(const char *path, ...);

PATH_FORMAT(1) bool file_exists(const char *path, ...);

/* What follows `key` in the text, or an empty string. */
const char *text_after(const FileText *file, const char *key);

/* From and to the kernel's form of a list, such as 2,4-7. */
cpu_set_t cpus_from_text(const char *text);
FileText cpus_as_text(const cpu_set_t *cpus);
