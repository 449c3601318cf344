// Structures that a server defines itself. open62541 leaves them as bytes, which its JSON encoder would take for text.
#pragma once

#include <open62541/types.h>

// Whether the value is such a structure, or has one anywhere inside it.
bool holds_undecoded(const void *value, const UA_DataType *type);
