// Values that are not plain numbers, as text of bounded length.
#pragma once

#include <open62541/types.h>

enum { TEXT_MAX = 4096 };

typedef struct {
    size_t length;
    bool cut;
    uint8_t bytes[TEXT_MAX];
} Text;

// A scalar in its usual form, or an array as JSON. What does not fit is cut off, and "..." ends the text.
// The result points into `text`.
UA_String text_of(const UA_Variant *value, Text *text);
