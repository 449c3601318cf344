// From open62541's responses to the bodies of replies. A list is its count and its elements.
#pragma once

#include "wire.h"

void put_endpoints(Writer *writer, const void *message);
void put_namespaces(Writer *writer, const void *message);
void put_read(Writer *writer, const void *message);
void put_browse(Writer *writer, const void *message);
void put_browse_next(Writer *writer, const void *message);
void put_subscribe(Writer *writer, const void *message);
void put_monitor(Writer *writer, const void *message);
void put_publish(Writer *writer, const void *message);
void put_republish(Writer *writer, const void *message);
void put_nothing(Writer *writer, const void *message);
void put_history(Writer *writer, const void *message);
