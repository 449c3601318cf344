/* A read-only variable that clients read straight from memory, whole or by an index range. */
#pragma once

#include <open62541/server.h>

typedef struct Display Display;
struct Display {
    Display *next;
    size_t count; /* 0 for a scalar */
    double values[];
};

/* Adds the variable, with zeros. Free the result after the server. */
Display *opcua_add_display(UA_Server *server, UA_UInt16 namespace_index, const char *path, size_t count);
