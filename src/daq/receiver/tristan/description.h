/* The JSON that stands beside a run's data and says how to read it. docs/receiver-files.md lists its members. */
#pragma once

#include "run.h"

#define DESCRIPTION_FORMAT 1

/* `state` is running, closed or failed, and `error` may be NULL. The caller frees the result. */
json_t *description_of_run(const Run *run, const char *state, const char *error);

/* The parts that a merged histogram's description has too. */
json_t *description_of_histogram(const Format *format);
void description_add_files(json_t *description, const Files *files);

/* JSON's null for NULL, and for text that is not UTF-8. */
json_t *description_text(const char *text);
