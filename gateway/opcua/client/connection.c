#include "connection.h"

#include <open62541/client_config_default.h>

enum { MAX_MESSAGE = 64 * 1024 * 1024 };

// The gateway has decided whom it trusts. Only that certificate passes, alone or at the head of its chain.
static UA_StatusCode verify_certificate(const UA_CertificateVerification *verification, const UA_ByteString *certificate)
{
    const UA_ByteString *expected = verification->context;
    bool same = expected->length > 0 && certificate->length >= expected->length &&
                memcmp(certificate->data, expected->data, expected->length) == 0;
    return same ? UA_STATUSCODE_GOOD : UA_STATUSCODE_BADCERTIFICATEUNTRUSTED;
}

// open62541 asks this only about our own URI, which the gateway took from our certificate.
static UA_StatusCode verify_uri(const UA_CertificateVerification *verification, const UA_ByteString *certificate,
                                const UA_String *uri)
{
    (void)verification, (void)certificate, (void)uri;
    return UA_STATUSCODE_GOOD;
}

// Without this, open62541 would ask for the password of an unreadable key on standard input.
static UA_StatusCode refuse_key_password(UA_ClientConfig *config, UA_ByteString *password)
{
    (void)config, (void)password;
    return UA_STATUSCODE_BADCERTIFICATEINVALID;
}

// open62541 reopens the channel once when a server advertises another address. Left to itself, it would also
// retry without pause against a port that accepts and closes. So it may reconnect once, after a channel was open.
static void limit_reconnects(UA_Client *client, UA_SecureChannelState channel, UA_SessionState session, UA_StatusCode status)
{
    (void)session, (void)status;
    UA_ClientConfig *config = UA_Client_getConfig(client);
    if (channel == UA_SECURECHANNELSTATE_OPEN) {
        config->noReconnect = false;
    } else if (!config->noReconnect && channel != UA_SECURECHANNELSTATE_CLOSING) {
        config->noReconnect = true;
        config->stateCallback = NULL;
    }
}

// With a filled-in endpoint, open62541 chooses nothing by itself: no other address, and no weaker security.
static UA_StatusCode take_endpoint(Reader *request, UA_EndpointDescription *endpoint)
{
    UA_UserTokenPolicy *login = UA_UserTokenPolicy_new();
    if (!login) {
        return UA_STATUSCODE_BADOUTOFMEMORY;
    }
    endpoint->userIdentityTokens = login;
    endpoint->userIdentityTokensSize = 1;
    take_copy(request, &endpoint->endpointUrl);
    endpoint->securityMode = (UA_MessageSecurityMode)take_u32(request);
    take_copy(request, &endpoint->securityPolicyUri);
    take_copy(request, &endpoint->serverCertificate);
    login->tokenType = (UA_UserTokenType)take_u32(request);
    take_copy(request, &login->policyId);
    take_copy(request, &login->securityPolicyUri);
    return UA_STATUSCODE_GOOD;
}

static UA_StatusCode take_application(Reader *request, UA_ClientConfig *config)
{
    take_copy(request, &config->clientDescription.applicationUri);
    UA_ByteString certificate = take_string(request);
    UA_ByteString key = take_string(request);
    config->clientDescription.applicationName = UA_LOCALIZEDTEXT_ALLOC("en", "SciTS");
    config->clientDescription.productUri = UA_STRING_ALLOC("urn:scits");
    return certificate.length > 0 ? UA_ClientConfig_setDefaultEncryption(config, certificate, key, NULL, 0, NULL, 0)
                                  : UA_STATUSCODE_GOOD;
}

// A name and its password, or a certificate and its key.
static UA_StatusCode take_user(Reader *request, UA_ClientConfig *config)
{
    UA_String identity = take_string(request);
    UA_ByteString secret = take_string(request);
    UA_UserNameIdentityToken token = {.userName = identity, .password = secret};
    switch (config->endpoint.userIdentityTokens->tokenType) {
    case UA_USERTOKENTYPE_USERNAME:
        return UA_ExtensionObject_setValueCopy(&config->userIdentityToken, &token, &UA_TYPES[UA_TYPES_USERNAMEIDENTITYTOKEN]);
    case UA_USERTOKENTYPE_CERTIFICATE:
        return UA_ClientConfig_setAuthenticationCert(config, identity, secret);
    default:
        return UA_STATUSCODE_GOOD;
    }
}

static UA_StatusCode configure(Reader *request, UA_ClientConfig *config)
{
    config->timeout = take_u32(request);
    UA_StatusCode status = take_endpoint(request, &config->endpoint);
    status = status ? status : take_application(request, config);
    status = status ? status : take_user(request, config);
    status = status ? status : UA_String_copy(&config->endpoint.endpointUrl, &config->endpointUrl);

    UA_CertificateVerification *verification = &config->certificateVerification;
    if (verification->clear) {
        verification->clear(verification);
    }
    *verification = (UA_CertificateVerification){
        .context = &config->endpoint.serverCertificate,
        .verifyCertificate = verify_certificate,
        .verifyApplicationURI = verify_uri,
        .logging = config->logging,
    };
    config->localConnectionConfig.localMaxMessageSize = MAX_MESSAGE;
    return status;
}

UA_StatusCode connection_open(UA_EventLoop *loop, Reader *request, UA_Client **client)
{
    UA_ClientConfig defaults = {
        .logging = (UA_Logger *)loop->logger,
        .eventLoop = loop,
        .externalEventLoop = true,
        .noSession = true,
        .noReconnect = true,
        .noNewSession = true,
        .stateCallback = limit_reconnects,
        .privateKeyPasswordCallback = refuse_key_password,
    };
    *client = UA_ClientConfig_setDefault(&defaults) == UA_STATUSCODE_GOOD ? UA_Client_newWithConfig(&defaults) : NULL;
    if (!*client) {
        die("out of memory");
    }
    UA_ClientConfig *config = UA_Client_getConfig(*client);
    UA_StatusCode status = configure(request, config);
    if (status == UA_STATUSCODE_GOOD && !request->broken) {
        status = __UA_Client_connect(*client, false);
    }
    config->stateCallback = NULL;
    config->noReconnect = true;
    return status;
}
