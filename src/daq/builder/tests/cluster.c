#include "cluster.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <open62541/client_config_default.h>
#include <open62541/client_highlevel.h>

#include "basics.h"
#include "opcua_server.h"

#define FIRST_PORT 17000
#define FIRST_OPCUA_PORT 17100

Cluster cluster;
static char folder[32];
static json_t *report;

void cluster_wait_for(const char *what, int waited)
{
    if (waited == 12000) {
        for (unsigned node = 0; node < cluster.nodes; node++)
            print_error("%s", cluster_log(node));
        fail_msg("it never came true that %s", what);
    }
    usleep(5000);
}

const char *cluster_file(unsigned node, const char *extension)
{
    static char path[64];
    snprintf(path, sizeof path, "%s/n%u.%s", folder, node, extension);
    return path;
}

const char *cluster_earlier_file(unsigned node, unsigned life)
{
    static char path[64];
    snprintf(path, sizeof path, "%s/n%u.%u", folder, node, life);
    return path;
}

void cluster_configure(unsigned nodes, int frequency)
{
    cluster = (Cluster){.nodes = nodes};
    /* A loopback address that no other process uses, so that every port is free. */
    const unsigned id = (unsigned)getpid();
    snprintf(cluster.host, sizeof cluster.host, "127.%u.%u.%u", 64 + (id >> 16 & 63), id >> 8 & 255, id & 255);
    snprintf(folder, sizeof folder, "/tmp/scits-builder-XXXXXX");
    assert_non_null(mkdtemp(folder));
    json_t *endpoints = json_object();
    for (unsigned node = 0; node < nodes; node++)
        json_object_set_new(endpoints, (char[]){'n', (char)('0' + node), '\0'},
                            json_pack("{ss si}", "HOST", cluster.host, "PORT", FIRST_PORT + node));
    json_t *config =
        json_pack("{s{si si si} s{si si si} so}", "GENERATOR", "MEAN", 40, "STD_DEV", 25, "FREQUENCY", frequency, "GENERAL",
                  "MAX_FRAGMENT_SIZE", 75, "BULKED_EVENTS", BULK, "CREDITS", CREDITS, "ENDPOINTS", endpoints);
    assert_int_equal(json_dump_file(config, cluster_file(0, "json"), 0), 0);
    json_decref(config);
}

int cluster_remove(void **state)
{
    static const char *const extensions[] = {"json", "events", "events.incomplete", "report", "log"};
    for (unsigned node = 0; node < cluster.nodes; node++) {
        if (cluster.processes[node] > 0 && kill(cluster.processes[node], SIGKILL) == 0)
            waitpid(cluster.processes[node], NULL, 0);
        for (size_t i = 0; i < COUNT(extensions); i++)
            unlink(cluster_file(node, extensions[i]));
        for (unsigned life = 0; life < cluster.restarts[node]; life++)
            unlink(cluster_earlier_file(node, life));
    }
    return rmdir(folder);
}

void cluster_start(unsigned node, const char *flags)
{
    char program[PATH_MAX], line[400], *arguments[40] = {program};
    assert_non_null(getenv("SCITS_BIN"));
    snprintf(program, sizeof program, "%s/scits-builder", getenv("SCITS_BIN"));
    snprintf(line, sizeof line, "-c n0.json -n n%u -o n%u.events --timeout 100 --opcua-host %s --opcua-port %u %s", node, node,
             cluster.host, FIRST_OPCUA_PORT + node, flags);
    size_t count = 1;
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " "))
        arguments[count++] = word;

    int output = creat(cluster_file(node, "report"), 0600), log = creat(cluster_file(node, "log"), 0600);
    cluster.processes[node] = fork();
    assert_true(cluster.processes[node] >= 0);
    if (cluster.processes[node] == 0) {
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && chdir(folder) == 0 && dup2(output, 1) == 1 && dup2(log, 2) == 2)
            execv(program, arguments);
        _exit(127);
    }
    close(output);
    close(log);
}

void cluster_restart(unsigned node, const char *flags)
{
    const char *kept = cluster_earlier_file(node, cluster.restarts[node]++);
    assert_int_equal(rename(cluster_file(node, "events.incomplete"), kept), 0);
    cluster_start(node, flags);
}

void cluster_signal(unsigned node, int signal)
{
    assert_true(cluster.processes[node] > 0);
    assert_int_equal(kill(cluster.processes[node], signal), 0);
}

void cluster_expect(unsigned node, int ending)
{
    int status = 0;
    EVENTUALLY(waitpid(cluster.processes[node], &status, WNOHANG) > 0)
    cluster.processes[node] = 0;
    /* The sanitizers exit with 1 too. */
    if ((WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status)) != ending || strstr(cluster_log(node), "Sanitizer") ||
        strstr(cluster_log(node), "runtime error"))
        fail_msg("n%u ended with status %#x:\n%s", node, status, cluster_log(node));
}

const char *cluster_log(unsigned node)
{
    static char text[8000];
    int file = open(cluster_file(node, "log"), O_RDONLY);
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = '\0';
    return text;
}

json_t *cluster_report(unsigned node)
{
    json_decref(report);
    report = json_load_file(cluster_file(node, "report"), 0, NULL);
    assert_non_null(report);
    return report;
}

off_t cluster_written(unsigned node)
{
    struct stat status;
    return stat(cluster_file(node, "events"), &status) == 0 ? status.st_size : 0;
}

double cluster_counter(unsigned node, const char *name)
{
    char id[64];
    snprintf(id, sizeof id, "Builder.%s", name);
    UA_ClientConfig config = {.logging = opcua_logger(false), .timeout = 60000};
    UA_ClientConfig_setDefault(&config);
    UA_Client *client = UA_Client_newWithConfig(&config);
    UA_Variant value = {0};
    assert_int_equal(UA_Client_connect(client, opcua_url(cluster.host, FIRST_OPCUA_PORT + (int)node).text), UA_STATUSCODE_GOOD);
    assert_int_equal(UA_Client_readValueAttribute(client, UA_NODEID_STRING(2, id), &value), UA_STATUSCODE_GOOD);
    double number = *(double *)value.data;
    UA_Variant_clear(&value);
    UA_Client_delete(client);
    return number;
}
