#include "report.h"

#include <stdarg.h>
#include <stdio.h>

bool rx_fail(RxError *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    return false;
}

void rx_warn(const ScitsRxOptions *options, const char *format, ...)
{
    char text[2 * sizeof(RxError)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (options->on_warning)
        options->on_warning(options->context, text);
    else
        fprintf(stderr, "warning: %s\n", text);
}
