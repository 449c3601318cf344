#include "session.h"

#include <sys/random.h>

enum { NONCE_SIZE = 32 };

static UA_SecurityPolicy *channel_policy(UA_ClientConfig *config)
{
    for (size_t i = 0; i < config->securityPoliciesSize; i++) {
        if (UA_String_equal(&config->securityPolicies[i].policyUri, &config->endpoint.securityPolicyUri)) {
            return &config->securityPolicies[i];
        }
    }
    die("the channel has no security policy");
}

// The server proves that it holds its certificate's key by signing our certificate and nonce.
static UA_StatusCode verify_server(const UA_SecurityPolicy *policy, const UA_ByteString *server_certificate,
                                   const UA_CreateSessionRequest *request, const UA_CreateSessionResponse *response)
{
    const UA_ByteString *certificate = &request->clientCertificate;
    UA_ByteString challenge = UA_BYTESTRING_NULL;
    void *context = NULL;
    UA_StatusCode status = UA_ByteString_allocBuffer(&challenge, certificate->length + NONCE_SIZE);
    status = status ? status : policy->channelModule.newContext(policy, server_certificate, &context);
    if (status == UA_STATUSCODE_GOOD) {
        memcpy(challenge.data, certificate->data, certificate->length);
        memcpy(challenge.data + certificate->length, request->clientNonce.data, NONCE_SIZE);
        const UA_SecurityPolicySignatureAlgorithm *algorithm = &policy->asymmetricModule.cryptoModule.signatureAlgorithm;
        bool genuine = algorithm->verify(context, &challenge, &response->serverSignature.signature) == UA_STATUSCODE_GOOD;
        status = genuine ? UA_STATUSCODE_GOOD : UA_STATUSCODE_BADAPPLICATIONSIGNATUREINVALID;
        policy->channelModule.deleteContext(context);
    }
    UA_ByteString_clear(&challenge);
    return status;
}

// open62541's own version refuses every server that sends its certificate with the issuers' attached.
static UA_StatusCode create_session(UA_Client *client, UA_String name, double timeout)
{
    UA_ClientConfig *config = UA_Client_getConfig(client);
    const UA_SecurityPolicy *policy = channel_policy(config);
    bool secure = config->endpoint.securityMode != UA_MESSAGESECURITYMODE_NONE;
    uint8_t nonce[NONCE_SIZE];
    UA_CreateSessionRequest request = {
        .clientDescription = config->clientDescription,
        .endpointUrl = config->endpointUrl,
        .sessionName = name,
        .clientNonce = {sizeof nonce, nonce},
        .clientCertificate = policy->localCertificate,
        .requestedSessionTimeout = timeout,
        .maxResponseMessageSize = config->localConnectionConfig.localMaxMessageSize,
    };
    // Not the policy's generator: that of None gives every process the same bytes, and servers refuse a nonce they have seen.
    if (getrandom(nonce, sizeof nonce, 0) != sizeof nonce) {
        die("the system gives no random numbers");
    }
    UA_CreateSessionResponse response;
    __UA_Client_Service(client, &request, &UA_TYPES[UA_TYPES_CREATESESSIONREQUEST], &response,
                        &UA_TYPES[UA_TYPES_CREATESESSIONRESPONSE]);
    UA_StatusCode status = response.responseHeader.serviceResult;
    if (status == UA_STATUSCODE_GOOD && secure) {
        status = verify_server(policy, &config->endpoint.serverCertificate, &request, &response);
    }
    status = status ? status : UA_Client_activateSession(client, response.authenticationToken, response.serverNonce);
    UA_CreateSessionResponse_clear(&response);
    return status;
}

UA_StatusCode session_login(UA_Client *client, Reader *request)
{
    UA_String name = take_string(request);
    double timeout = take_double(request);
    UA_NodeId token = take_node(request);
    UA_ByteString nonce = take_string(request);
    UA_StatusCode status =
        UA_NodeId_isNull(&token) ? create_session(client, name, timeout) : UA_Client_activateSession(client, token, nonce);
    UA_NodeId_clear(&token);
    return status;
}

void put_session(Writer *reply, UA_Client *client)
{
    UA_NodeId token = UA_NODEID_NULL;
    UA_ByteString nonce = UA_BYTESTRING_NULL;
    UA_Client_getSessionAuthenticationToken(client, &token, &nonce);
    put_node(reply, &token);
    put_string(reply, nonce);
    UA_NodeId_clear(&token);
    UA_ByteString_clear(&nonce);
}
