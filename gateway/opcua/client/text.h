// Values that are not plain numbers, as text of bounded length.
#pragma once

#include <open62541/types.h>

// TEXT_MAX is what every database stores unchanged.
enum { TEXT_MAX = 256 * 1024, TEXT_SHORT = 4096 };

typedef struct {
    size_t length, limit;
    bool cut;
    uint8_t bytes[TEXT_MAX];
} Text;

// A scalar in its usual form, or an array as JSON, in at most `limit` bytes. A scalar that does not fit ends in "...".
// An array that does not fit stays JSON, and has the string "..." as its last element. The result points into `text`.
UA_String text_of(const UA_Variant *value, size_t limit, Text *text);
