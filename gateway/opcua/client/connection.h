// A secure channel to exactly the endpoint and certificate that the gateway chose.
#pragma once

#include "wire.h"

#include <open62541/client.h>

// Sets *client even when it fails. The caller deletes it.
UA_StatusCode connection_open(UA_EventLoop *loop, Reader *request, UA_Client **client);
