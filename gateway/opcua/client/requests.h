// From the gateway's commands to open62541's requests. Each fills an empty request, which the caller clears.
#pragma once

#include "wire.h"

void take_endpoints(Reader *reader, void *message);
void take_read(Reader *reader, void *message);
void take_browse(Reader *reader, void *message);
void take_browse_next(Reader *reader, void *message);
void take_subscribe(Reader *reader, void *message);
void take_monitor(Reader *reader, void *message);
void take_unmonitor(Reader *reader, void *message);
void take_publish(Reader *reader, void *message);
void take_republish(Reader *reader, void *message);
void take_history(Reader *reader, void *message);
