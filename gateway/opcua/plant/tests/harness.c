#include "harness.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <open62541/plugin/log_stdout.h>

struct RunningPlant running;

static void choose_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int probe = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(probe, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(getsockname(probe, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    close(probe);
    snprintf(running.port, sizeof running.port, "%d", ntohs(address.sin_port));
    snprintf(running.url, sizeof running.url, "opc.tcp://127.0.0.1:%s", running.port);
}

/* Starts a plant, and waits for the first line that it writes to `stream`. */
static pid_t spawn(const char *const *options, int stream, char *line, int line_size)
{
    const char *folder = getenv("SCITS_BIN"); /* ctest sets it */
    char program[4096];
    snprintf(program, sizeof program, "%s/scits-plant", folder ? folder : "$SCITS_BIN");
    const char *arguments[32] = {program, "--port", running.port};
    for (size_t i = 0; options[i]; i++)
        arguments[3 + i] = options[i];

    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    pid_t process = fork();
    if (process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(ends[1], stream);
        execv(program, (char **)arguments);
        perror(program);
        _exit(127);
    }
    assert_true(process > 0);
    close(ends[1]);
    FILE *output = fdopen(ends[0], "r");
    if (!fgets(line, line_size, output))
        line[0] = '\0';
    fclose(output);
    return process;
}

static int exit_code_of(pid_t process)
{
    int status = 0;
    waitpid(process, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void start_plant(const char *const *options)
{
    choose_port();
    char line[128], expected[128];
    running.process = spawn(options, STDOUT_FILENO, line, sizeof line);
    snprintf(expected, sizeof expected, "listening on %s\n", running.url);
    assert_string_equal(line, expected);
}

static void delete_client(void)
{
    if (running.client)
        UA_Client_delete(running.client);
    running.client = NULL;
}

int stop_plant(void **state)
{
    delete_client();
    pid_t process = running.process;
    running.process = 0;
    return process > 0 && kill(process, SIGTERM) == 0 ? exit_code_of(process) : 0;
}

void assert_plant_exits(const char *const *options, int exit_code, const char *message)
{
    if (running.process == 0)
        choose_port();
    char line[512];
    assert_int_equal(exit_code_of(spawn(options, STDERR_FILENO, line, sizeof line)), exit_code);
    if (!strstr(line, message))
        fail_msg("expected '%s' in: %s", message, line);
}

UA_ClientConfig *new_client(void)
{
    delete_client();
    UA_ClientConfig config = {.logging = UA_Log_Stdout_new(UA_LOGLEVEL_FATAL), .timeout = 60000};
    assert_good(UA_ClientConfig_setDefault(&config));
    running.client = UA_Client_newWithConfig(&config);
    return UA_Client_getConfig(running.client);
}

void start_and_connect(const char *const *options)
{
    start_plant(options);
    new_client();
    assert_good(UA_Client_connect(running.client, running.url));
}

int64_t now(void)
{
    return to_micros(UA_DateTime_now());
}

int64_t to_micros(UA_DateTime time)
{
    return (time - UA_DATETIME_UNIX_EPOCH) / UA_DATETIME_USEC;
}

UA_NodeId named(const char *id)
{
    return UA_NODEID_STRING(PLANT_INDEX, (char *)id);
}

UA_NodeId load_node(size_t index)
{
    return UA_NODEID_NUMERIC(PLANT_INDEX, (UA_UInt32)index + 1);
}

UA_DataValue read_value(UA_NodeId node)
{
    UA_ReadValueId item = {.nodeId = node, .attributeId = UA_ATTRIBUTEID_VALUE};
    UA_ReadResponse response =
        UA_Client_Service_read(running.client, (UA_ReadRequest){.nodesToRead = &item, .nodesToReadSize = 1});
    assert_good(response.responseHeader.serviceResult);
    UA_DataValue value;
    assert_good(UA_DataValue_copy(response.results, &value));
    UA_ReadResponse_clear(&response);
    return value;
}

double number_in(const UA_DataValue *value)
{
    assert_true(UA_Variant_hasScalarType(&value->value, &UA_TYPES[UA_TYPES_DOUBLE]));
    return *(double *)value->value.data;
}

void assert_text(UA_String actual, const char *expected)
{
    char text[256];
    snprintf(text, sizeof text, "%.*s", (int)actual.length, actual.length > 0 ? (char *)actual.data : "");
    assert_string_equal(text, expected);
}
