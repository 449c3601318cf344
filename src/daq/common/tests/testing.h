/* cmocka, and what the DAQ programs' tests add to it. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* Stands for the argc and argv of a command line. */
#define COMMAND_LINE(...)                                                                                                        \
    (int)(sizeof((char *[]){"program", __VA_ARGS__}) / sizeof(char *)), (char *[])                                               \
    {                                                                                                                            \
        "program", __VA_ARGS__, NULL                                                                                             \
    }

static inline void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("expected '%s' in: %s", part, text);
}
