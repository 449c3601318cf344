/* Security policies, endpoints, trust and logins. */
#include <dirent.h>
#include <errno.h>
#include <stdio.h>

#include <open62541/plugin/accesscontrol_default.h>
#include <open62541/plugin/pki_default.h>
#include <open62541/server_config_default.h>

#include "plant.h"

#define MAX_FILE_SIZE 65536

static UA_ByteString read_file(const char *option, const char *path)
{
    UA_ByteString bytes;
    must(UA_ByteString_allocBuffer(&bytes, MAX_FILE_SIZE), "read a file");
    FILE *file = fopen(path, "rb");
    if (file)
        bytes.length = fread(bytes.data, 1, MAX_FILE_SIZE, file);
    if (!file || ferror(file))
        die(EXIT_BAD_INPUT, "%s: cannot read %s: %s", option, path, strerror(errno));
    fclose(file);
    if (bytes.length == 0 || bytes.length == MAX_FILE_SIZE)
        die(EXIT_BAD_INPUT, "%s: %s is empty or over 64 kB; give a DER or PEM file", option, path);
    return bytes;
}

/* Takes one element off the front of DER bytes, and gives its content. Returns its tag, or -1. */
static int take_element(UA_ByteString *der, UA_ByteString *content)
{
    if (der->length < 2)
        return -1;
    size_t header = 2, length = der->data[1];
    if (length & 0x80) {
        header += length & 0x7f;
        length = 0;
        for (size_t i = 2; i < header && i < der->length; i++)
            length = length << 8 | der->data[i];
    }
    if (header > der->length || length > der->length - header)
        return -1;
    int tag = der->data[0];
    *content = (UA_ByteString){length, der->data + header};
    *der = (UA_ByteString){der->length - header - length, content->data + length};
    return tag;
}

/* The URI among a certificate's alternative names, which open62541 can check but not tell. Empty if there is none. */
static UA_String application_uri(UA_ByteString certificate)
{
    enum { OCTET_STRING = 0x04, SEQUENCE = 0x30, URI = 0x86 };
    static const UA_Byte subject_alt_name[] = {0x06, 0x03, 0x55, 0x1d, 0x11};
    UA_Byte *found = memmem(certificate.data, certificate.length, subject_alt_name, sizeof subject_alt_name);
    if (!found)
        return UA_STRING_NULL;
    UA_ByteString rest = {certificate.length - (size_t)(found - certificate.data), found}, content;
    for (int tag; (tag = take_element(&rest, &content)) >= 0;) {
        if (tag == URI)
            return content;
        if (tag == OCTET_STRING || tag == SEQUENCE)
            rest = content;
    }
    return UA_STRING_NULL;
}

/* open62541 would ask on the terminal. */
static UA_StatusCode refuse_locked_key(UA_ServerConfig *config, UA_ByteString *password)
{
    return UA_STATUSCODE_BADSECURITYCHECKSFAILED;
}

/* Otherwise the mistake would show only as clients that fail to connect. */
static bool key_fits_certificate(const UA_SecurityPolicy *policy)
{
    void *channel = NULL;
    if (policy->channelModule.newContext(policy, &policy->localCertificate, &channel) != UA_STATUSCODE_GOOD)
        return false;
    const UA_SecurityPolicySignatureAlgorithm *algorithm = &policy->asymmetricModule.cryptoModule.signatureAlgorithm;
    UA_ByteString message = UA_BYTESTRING("test"), signature;
    must(UA_ByteString_allocBuffer(&signature, algorithm->getLocalSignatureSize(channel)), "check the key");
    bool fits = algorithm->sign(channel, &message, &signature) == UA_STATUSCODE_GOOD &&
                algorithm->verify(channel, &message, &signature) == UA_STATUSCODE_GOOD;
    UA_ByteString_clear(&signature);
    policy->channelModule.deleteContext(channel);
    return fits;
}

static void add_secure_policies(UA_ServerConfig *config, const Options *options)
{
    UA_ByteString certificate = read_file("--certificate", options->certificate);
    UA_ByteString key = read_file("--key", options->key);
    config->privateKeyPasswordCallback = refuse_locked_key;
    if (UA_ServerConfig_addSecurityPolicyBasic256Sha256(config, &certificate, &key) != UA_STATUSCODE_GOOD ||
        UA_ServerConfig_addSecurityPolicyAes128Sha256RsaOaep(config, &certificate, &key) != UA_STATUSCODE_GOOD ||
        UA_ServerConfig_addSecurityPolicyAes256Sha256RsaPss(config, &certificate, &key) != UA_STATUSCODE_GOOD)
        die(EXIT_BAD_INPUT, "%s and %s are not a certificate and an RSA key without a password, in DER or PEM",
            options->certificate, options->key);
    UA_ByteString_clear(&certificate);
    UA_ByteString_clear(&key);

    const UA_SecurityPolicy *policy = &config->securityPolicies[config->securityPoliciesSize - 1];
    if (!key_fits_certificate(policy))
        die(EXIT_BAD_INPUT, "--key: %s is not the key of %s", options->key, options->certificate);
    UA_String uri = application_uri(policy->localCertificate);
    if (uri.length == 0 || UA_String_equal(&uri, &(UA_String)UA_STRING_STATIC(PLANT_NAMESPACE)))
        die(EXIT_BAD_INPUT, "--certificate: %s needs a URI of its own in subjectAltName, such as " PLANT_NAMESPACE ":server",
            options->certificate);
    UA_String_clear(&config->applicationDescription.applicationUri);
    must(UA_String_copy(&uri, &config->applicationDescription.applicationUri), "name the server");
}

/* The folder is read at each check, so a certificate can be added while the plant runs. */
static void trust_folder(UA_CertificateVerification *verification, const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        die(EXIT_BAD_INPUT, "--trust: cannot read %s: %s", folder, strerror(errno));
    closedir(listing);
    must(UA_CertificateVerification_CertFolders(verification, folder, "", ""), "read the trusted certificates");
}

static void add_logins(UA_ServerConfig *config, const Options *options)
{
    if (options->trust) {
        trust_folder(&config->secureChannelPKI, options->trust);
        trust_folder(&config->sessionPKI, options->trust);
    } else {
        config->sessionPKI.verifyCertificate = NULL; /* or any certificate would be a login */
    }
    UA_UsernamePasswordLogin login = {UA_STRING((char *)options->user), UA_STRING((char *)options->password)};
    config->allowNonePolicyPassword = !options->certificate;
    must(UA_AccessControl_default(config, !options->user, &UA_SECURITY_POLICY_NONE_URI, options->user ? 1 : 0, &login),
         "set up the logins");
    opcua_fix_address_space(config);
}

void security_configure(UA_ServerConfig *config, const Options *options)
{
    must(UA_ServerConfig_addSecurityPolicyNone(config, NULL), "add the security policy None");
    if (options->certificate)
        add_secure_policies(config, options);
    add_logins(config, options);
    config->securityPolicyNoneDiscoveryOnly = options->secure_only;
    must(options->secure_only ? UA_ServerConfig_addAllSecureEndpoints(config) : UA_ServerConfig_addAllEndpoints(config),
         "add the endpoints");
}
