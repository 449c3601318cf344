// The OPC UA services that the gateway calls. None of them writes to a server's variables.
#pragma once

#include "wire.h"

#include <open62541/client.h>

// Sends the request, and replies when the server has. Returns false if the command is no service or is malformed.
bool service_call(UA_Client *client, uint32_t id, Command command, Reader *request);
