#include "services.h"

#include "arrays.h"
#include "requests.h"
#include "responses.h"

#include <stdlib.h>

// The gateway keeps the time. A timeout in open62541 would close the channel when the late response arrives.
enum { NO_TIMEOUT = INT32_MAX };

typedef struct {
    size_t request_type, response_type;
    void (*take)(Reader *reader, void *request);
    void (*put)(Writer *writer, const void *response);
} Service;

typedef struct {
    uint32_t id;
    const Service *service;
} Call;

#define TYPES(NAME) UA_TYPES_##NAME##REQUEST, UA_TYPES_##NAME##RESPONSE

static const Service SERVICES[] = {
    [COMMAND_ENDPOINTS] = {TYPES(GETENDPOINTS), take_endpoints, put_endpoints},
    [COMMAND_NAMESPACES] = {TYPES(READ), take_read, put_namespaces},
    [COMMAND_READ] = {TYPES(READ), take_read, put_read},
    [COMMAND_BROWSE] = {TYPES(BROWSE), take_browse, put_browse},
    [COMMAND_BROWSE_NEXT] = {TYPES(BROWSENEXT), take_browse_next, put_browse_next},
    [COMMAND_SUBSCRIBE] = {TYPES(CREATESUBSCRIPTION), take_subscribe, put_subscribe},
    [COMMAND_MONITOR] = {TYPES(CREATEMONITOREDITEMS), take_monitor, put_monitor},
    [COMMAND_PUBLISH] = {TYPES(PUBLISH), take_publish, put_publish},
    [COMMAND_HISTORY] = {TYPES(HISTORYREAD), take_history, put_history},
    [COMMAND_ARRAYS] = {TYPES(READ), take_arrays, put_arrays},
    [COMMAND_REPUBLISH] = {TYPES(REPUBLISH), take_republish, put_republish},
    [COMMAND_UNMONITOR] = {TYPES(DELETEMONITOREDITEMS), take_unmonitor, put_nothing},
};

static void reply_failure(UA_Client *client, const Call *call, UA_StatusCode status)
{
    UA_SecureChannelState channel = UA_SECURECHANNELSTATE_CLOSED;
    UA_SessionState session = UA_SESSIONSTATE_CLOSED;
    UA_Client_getState(client, &channel, &session, NULL);
    bool in_session = channel == UA_SECURECHANNELSTATE_OPEN && session == UA_SESSIONSTATE_ACTIVATED;
    reply_begin(call->id, status, !in_session && call->service != &SERVICES[COMMAND_ENDPOINTS]);
    reply_send();
}

static void on_response(UA_Client *client, void *context, UA_UInt32 request_id, void *response)
{
    (void)request_id;
    Call *call = context;
    UA_StatusCode status = ((const UA_ResponseHeader *)response)->serviceResult;
    if (UA_StatusCode_isBad(status)) {
        reply_failure(client, call, status);
    } else {
        call->service->put(reply_begin(call->id, UA_STATUSCODE_GOOD, false), response);
        reply_send();
    }
    free(call);
}

static void send_request(UA_Client *client, Call wanted, UA_RequestHeader *request)
{
    Call *call = malloc(sizeof *call);
    if (!call) {
        die("out of memory");
    }
    *call = wanted;
    request->timeoutHint = NO_TIMEOUT;
    UA_StatusCode status = __UA_Client_AsyncService(client, request, &UA_TYPES[call->service->request_type], on_response,
                                                    &UA_TYPES[call->service->response_type], call, NULL);
    if (status != UA_STATUSCODE_GOOD) {
        reply_failure(client, call, status);
        free(call);
    }
}

bool service_call(UA_Client *client, uint32_t id, Command command, Reader *request)
{
    if (command >= sizeof SERVICES / sizeof *SERVICES || !SERVICES[command].take) {
        return false;
    }
    const Service *service = &SERVICES[command];
    void *message = UA_new(&UA_TYPES[service->request_type]);
    if (!message) {
        die("out of memory");
    }
    service->take(request, message);
    if (!request->broken) {
        send_request(client, (Call){id, service}, message);
    }
    UA_delete(message, &UA_TYPES[service->request_type]);
    return !request->broken;
}
