/* Policies, trust and logins, through a real client. */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <open62541/plugin/create_certificate.h>
#include <open62541/plugin/log_stdout.h>
#include <open62541/plugin/pki_default.h>

#include "harness.h"
#include "options.h"

#define SECURED "--load", "1", "--certificate", "server.pem", "--key", "server.key"

typedef struct {
    char *uri;
    UA_ByteString certificate, key;
} Identity;

static Identity server = {.uri = "URI:urn:test:server"}, known = {.uri = "URI:urn:test:known"},
                stranger = {.uri = "URI:urn:test:stranger"};
static char folder[] = "/tmp/scits-plant-test.XXXXXX";

static void save(const char *path, UA_ByteString bytes)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes.data, 1, bytes.length, file), bytes.length);
    fclose(file);
}

static void create(Identity *identity, UA_CertificateFormat format)
{
    UA_String subject[] = {UA_STRING("O=SciTS"), UA_STRING("CN=test")};
    UA_String names[] = {UA_STRING("DNS:localhost"), UA_STRING(identity->uri)};
    UA_KeyValuePair bits = {UA_QUALIFIEDNAME(0, "key-size-bits"),
                            {.type = &UA_TYPES[UA_TYPES_UINT16], .data = &(UA_UInt16){2048}}};
    assert_good(UA_CreateCertificate(UA_Log_Stdout, subject, COUNT(subject), names, COUNT(names), format,
                                     &(UA_KeyValueMap){1, &bits}, &identity->key, &identity->certificate));
}

static int make_files(void **state)
{
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
    assert_int_equal(mkdir("trusted", S_IRWXU), 0);
    create(&server, UA_CERTIFICATEFORMAT_PEM);
    create(&known, UA_CERTIFICATEFORMAT_DER);
    create(&stranger, UA_CERTIFICATEFORMAT_DER);
    save("server.pem", server.certificate);
    save("server.key", server.key);
    save("trusted/known.der", known.certificate);
    save("known.key", known.key);
    return setenv(PASSWORD_VARIABLE, "cold", true);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    return remove(path);
}

static int remove_files(void **state)
{
    return nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static UA_ClientConfig *secure_client(const Identity *identity, const char *policy, UA_MessageSecurityMode mode)
{
    UA_ClientConfig *config = new_client();
    assert_good(UA_ClientConfig_setDefaultEncryption(config, identity->certificate, identity->key, NULL, 0, NULL, 0));
    UA_CertificateVerification_AcceptAll(&config->certificateVerification);
    UA_String_clear(&config->clientDescription.applicationUri);
    config->clientDescription.applicationUri = UA_STRING_ALLOC(identity->uri + strlen("URI:"));
    char uri[128];
    snprintf(uri, sizeof uri, "http://opcfoundation.org/UA/SecurityPolicy#%s", policy);
    config->securityPolicyUri = UA_STRING_ALLOC(uri);
    config->securityMode = mode;
    return config;
}

static UA_ClientConfig *encrypting_client(const Identity *identity)
{
    return secure_client(identity, "Basic256Sha256", UA_MESSAGESECURITYMODE_SIGNANDENCRYPT);
}

static bool connects(void)
{
    return UA_Client_connect(running.client, running.url) == UA_STATUSCODE_GOOD;
}

static void every_policy_works_in_both_modes(void **state)
{
    const char *policies[] = {"Basic256Sha256", "Aes128_Sha256_RsaOaep", "Aes256_Sha256_RsaPss"};
    start_and_connect(ARGUMENTS(SECURED));
    for (size_t i = 0; i < 2 * COUNT(policies); i++) {
        secure_client(&stranger, policies[i / 2], i % 2 ? UA_MESSAGESECURITYMODE_SIGN : UA_MESSAGESECURITYMODE_SIGNANDENCRYPT);
        assert_true(connects());
    }
}

static void secure_only_has_no_plain_endpoint(void **state)
{
    start_plant(ARGUMENTS("--certificate", "trusted/known.der", "--key", "known.key", "--secure-only"));
    new_client();
    assert_false(connects());
    encrypting_client(&stranger);
    assert_true(connects());
}

static void a_client_is_trusted_while_its_certificate_is_in_the_folder(void **state)
{
    start_plant(ARGUMENTS(SECURED, "--trust", "trusted"));
    encrypting_client(&stranger);
    assert_false(connects());
    save("trusted/stranger.der", stranger.certificate);
    encrypting_client(&stranger);
    bool connected = connects();
    remove("trusted/stranger.der");
    assert_true(connected);
}

static void a_user_needs_the_password(void **state)
{
    for (int secure = 0; secure <= 1; secure++) {
        start_plant(secure ? ARGUMENTS(SECURED, "--user", "ada") : ARGUMENTS("--user", "ada"));
        const char *passwords[] = {NULL, "warm", "cold"};
        for (size_t i = 0; i < COUNT(passwords); i++) {
            UA_ClientConfig *config = secure ? encrypting_client(&known) : new_client();
            if (passwords[i])
                assert_good(UA_ClientConfig_setAuthenticationUsername(config, "ada", passwords[i]));
            assert_int_equal(connects(), i == 2);
        }
        assert_int_equal(stop_plant(state), 0);
    }
}

static bool logs_in_as(const Identity *user)
{
    assert_good(UA_ClientConfig_setAuthenticationCert(encrypting_client(&known), user->certificate, user->key));
    return connects();
}

static void a_trusted_certificate_is_a_login(void **state)
{
    start_plant(ARGUMENTS(SECURED, "--user", "ada", "--trust", "trusted"));
    assert_true(logs_in_as(&known));
    assert_false(logs_in_as(&stranger));
}

static void no_certificate_is_a_login_without_a_trust_folder(void **state)
{
    start_plant(ARGUMENTS(SECURED, "--user", "ada"));
    assert_false(logs_in_as(&known));
}

static void bad_files_are_named(void **state)
{
    save("junk", UA_BYTESTRING("junk"));
    assert_plant_exits(ARGUMENTS("--certificate", "absent", "--key", "server.key"), 2, "--certificate: cannot read absent");
    assert_plant_exits(ARGUMENTS("--certificate", "server.pem", "--key", "trusted"), 2, "--key: cannot read trusted");
    assert_plant_exits(ARGUMENTS("--certificate", "server.pem", "--key", "junk"), 2, "junk");
    assert_plant_exits(ARGUMENTS("--certificate", "junk", "--key", "server.key"), 2, "junk");
    assert_plant_exits(ARGUMENTS("--certificate", "server.pem", "--key", "known.key"), 2, "is not the key of server.pem");
    assert_plant_exits(ARGUMENTS(SECURED, "--trust", "absent"), 2, "--trust: cannot read absent");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLANT_TEST(every_policy_works_in_both_modes),
        PLANT_TEST(secure_only_has_no_plain_endpoint),
        PLANT_TEST(a_client_is_trusted_while_its_certificate_is_in_the_folder),
        PLANT_TEST(a_user_needs_the_password),
        PLANT_TEST(a_trusted_certificate_is_a_login),
        PLANT_TEST(no_certificate_is_a_login_without_a_trust_folder),
        PLANT_TEST(bad_files_are_named),
    };
    return cmocka_run_group_tests(tests, make_files, remove_files);
}
