// Logging in on an open channel.
#pragma once

#include "wire.h"

#include <open62541/client.h>

// Creates a session, or takes over the one whose token and nonce are in the request, to go on with it or to close it.
UA_StatusCode session_login(UA_Client *client, Reader *request);

// What a later process needs to take the session over.
void put_session(Writer *reply, UA_Client *client);
