#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "plant.h"

void fail(int exit_code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("scits-plant: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(exit_code); /* not exit(): LeakSanitizer would report the half-built server */
}

void must(UA_StatusCode status, const char *action)
{
    if (status != UA_STATUSCODE_GOOD)
        fail(EXIT_FAILED, "could not %s: %s", action, UA_StatusCode_name(status));
}
