/* Where a sweep's files go. A failure of any of these ends the program. */
#pragma once

#include <stdio.h>

/* Makes the folder, or for NULL one that is named after the time, and returns it.
 * It refuses one that has any of the files, so that nothing is replaced and nothing is measured in vain. */
const char *folder_prepare(const char *wanted, const char *const *files, size_t count);

FILE *folder_create(const char *folder, const char *name);
void folder_finish(FILE *file, const char *folder, const char *name);
