#include "problem.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

bool refuse(Problem *problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    return false;
}

void die(int exit_code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
    _exit(exit_code); /* not exit(): LeakSanitizer would report whatever is half built */
}
