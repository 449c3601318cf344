// cmocka, with the headers that it needs before it.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "wire.h"

static inline Reader reader_of(const Writer *writer)
{
    return (Reader){.at = writer->data, .left = writer->size};
}
