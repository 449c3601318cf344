#include "counters.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <open62541/plugin/accesscontrol_default.h>
#include <open62541/server_config_default.h>

#include "listener.h"
#include "opcua_display.h"
#include "opcua_server.h"

#define TURN_MS 50
/* Longer than the default linger, since the next run may start the moment that this one has reported. */
#define PORT_PATIENCE (5 * NS_PER_SECOND)
#define SHUTDOWN_SECONDS 3

const Unit UNIT_PACKETS = {"packets", NULL}, UNIT_EVENTS = {"events", NULL}, UNIT_BYTES = {"B", "AD"},
           UNIT_NANOSECONDS = {"ns", "C47"}, UNIT_SECONDS = {"s", "SEC"}, UNIT_PERCENT = {"%", "P1"};

typedef struct {
    UA_NodeId node;
    const double *source;
    double value;
} Counter;

struct Counters {
    const char *folder;
    CountersOptions options;
    UA_Server *server;
    UA_UInt16 namespace_index;
    Counter *all;
    size_t count;
    Display *displays;
    bool flicker;

    pthread_t thread;
    pthread_mutex_t refreshing;
    CountersRefresh *refresh; /* NULL before the start, and once the values are final */
    void *context;
    atomic_bool stopping;
};

Counters *counters_new(const char *folder, const CountersOptions *options)
{
    if (options->off)
        return NULL;
    UA_ServerConfig config = {.logging = opcua_logger(false)};
    opcua_configure(&config, opcua_url(options->host, (int)options->port).text, COUNTERS_NAMESPACE ":server", folder);
    must(UA_ServerConfig_addSecurityPolicyNone(&config, NULL), "add the security policy None");
    config.sessionPKI.verifyCertificate = NULL;
    must(UA_AccessControl_default(&config, true, NULL, 0, NULL), "allow anonymous logins");
    opcua_fix_address_space(&config);
    must(UA_ServerConfig_addAllEndpoints(&config), "add the endpoint");
    config.samplingIntervalLimits = (UA_DurationRange){0, 0}; /* on every write, where a timer would miss refreshes */
    config.queueSizeLimits.max = 1000;

    Counters *counters = malloc(sizeof *counters);
    UA_Server *server = opcua_new_server(&config);
    if (!counters || !server)
        die(EXIT_FAILED, "no memory for the OPC UA server");
    *counters = (Counters){.folder = folder,
                           .options = *options,
                           .server = server,
                           .namespace_index = UA_Server_addNamespace(server, COUNTERS_NAMESPACE),
                           .refreshing = PTHREAD_MUTEX_INITIALIZER};
    return counters;
}

void counters_add(Counters *counters, const double *source, const Unit *unit, const char *name_format, ...)
{
    if (!counters)
        return;
    char name[96], path[128];
    va_list arguments;
    va_start(arguments, name_format);
    vsnprintf(name, sizeof name, name_format, arguments);
    va_end(arguments);
    snprintf(path, sizeof path, "%s/%s", counters->folder, name);

    Counter *all = reallocarray(counters->all, counters->count + 1, sizeof(Counter));
    if (!all)
        die(EXIT_FAILED, "no memory for the counter %s", path);
    counters->all = all;
    Counter *counter = &all[counters->count++];
    *counter = (Counter){.node = opcua_path_node(counters->namespace_index, path), .source = source};

    UA_VariableAttributes attributes = UA_VariableAttributes_default;
    attributes.dataType = UA_TYPES[UA_TYPES_DOUBLE].typeId;
    attributes.valueRank = UA_VALUERANK_SCALAR;
    attributes.accessLevel = UA_ACCESSLEVELMASK_READ;
    UA_Variant_setScalar(&attributes.value, &counter->value, &UA_TYPES[UA_TYPES_DOUBLE]);
    UA_NodeId folder = opcua_add_folders(counters->server, counters->namespace_index, path);
    must(UA_Server_addVariableNode(counters->server, counter->node, folder, UA_NODEID_NUMERIC(0, UA_NS0ID_ORGANIZES),
                                   UA_QUALIFIEDNAME(counters->namespace_index, strrchr(path, '/') + 1),
                                   UA_NODEID_NUMERIC(0, unit ? UA_NS0ID_BASEANALOGTYPE : UA_NS0ID_BASEDATAVARIABLETYPE),
                                   attributes, NULL, NULL),
         "add a counter");
    UA_NodeId_clear(&folder);
    if (unit)
        opcua_add_unit(counters->server, counter->node, path, unit);
}

double *counters_add_display(Counters *counters, const char *path, size_t count)
{
    Display *display = opcua_add_display(counters->server, counters->namespace_index, path, count);
    display->next = counters->displays;
    counters->displays = display;
    return display->values;
}

static void take_values(Counters *counters, bool final)
{
    pthread_mutex_lock(&counters->refreshing);
    if (counters->refresh) {
        counters->refresh(counters->context);
        for (Counter *counter = counters->all; counter < counters->all + counters->count; counter++)
            counter->value = *counter->source;
    }
    if (final)
        counters->refresh = NULL;
    pthread_mutex_unlock(&counters->refreshing);
}

static void publish(Counters *counters, bool final)
{
    take_values(counters, final);
    /* A subscriber hears only of changes, but a rate of zero needs points too. To open62541, spelling out
     * the status Good or leaving it implied is a change; to a client, the two are the same. */
    counters->flicker = !counters->flicker;
    UA_DataValue value = {
        .hasValue = true, .hasStatus = counters->flicker, .hasSourceTimestamp = true, .sourceTimestamp = UA_DateTime_now()};
    for (Counter *counter = counters->all; counter < counters->all + counters->count; counter++) {
        UA_Variant_setScalar(&value.value, &counter->value, &UA_TYPES[UA_TYPES_DOUBLE]);
        UA_Server_writeDataValue(counters->server, counter->node, value);
    }
}

static void *serve(void *argument)
{
    Counters *counters = argument;
    UA_EventLoop *loop = UA_Server_getConfig(counters->server)->eventLoop;
    for (int64_t due = monotonic_ns() + NS_PER_SECOND; !counters->stopping; loop->run(loop, TURN_MS)) {
        int64_t late = monotonic_ns() - due;
        if (late >= 0) {
            publish(counters, false);
            due += (late / NS_PER_SECOND + 1) * NS_PER_SECOND;
        }
    }
    publish(counters, true);
    int64_t end = monotonic_ns() + (int64_t)(counters->options.linger * NS_PER_SECOND);
    while (monotonic_ns() < end && UA_Server_getStatistics(counters->server).ss.currentSessionCount > 0)
        loop->run(loop, TURN_MS);
    UA_Server_run_shutdown(counters->server);
    return NULL;
}

/* open62541 listens with SO_REUSEPORT, so two programs would share a port without a word. */
static bool wait_for_port(const CountersOptions *options, Problem *problem)
{
    Problem cause;
    int probe;
    for (int64_t end = monotonic_ns() + PORT_PATIENCE; (probe = bind_tcp(options->host, (int)options->port, &cause)) < 0;) {
        if (errno != EADDRINUSE || monotonic_ns() > end)
            return refuse(problem, "%s; choose another --opcua-port or --opcua-host, or --no-opcua", cause.text);
        usleep(TURN_MS * 1000);
    }
    close(probe);
    return true;
}

bool counters_start(Counters *counters, CountersRefresh *refresh, void *context, Problem *problem)
{
    if (!counters)
        return true;
    if (!wait_for_port(&counters->options, problem))
        return false;
    counters->refresh = refresh;
    counters->context = context;
    publish(counters, false);
    must(UA_Server_run_startup(counters->server), "start the OPC UA server");
    int error = pthread_create(&counters->thread, NULL, serve, counters);
    if (error != 0)
        die(EXIT_FAILED, "cannot start the thread of the OPC UA server: %s", strerror(error));
    pthread_setname_np(counters->thread, "counters");
    return true;
}

void counters_stop(Counters *counters)
{
    if (!counters)
        return;
    if (counters->refresh) {
        counters->stopping = true;
        struct timespec limit = {.tv_sec = time(NULL) + (time_t)counters->options.linger + 1 + SHUTDOWN_SECONDS};
        if (pthread_timedjoin_np(counters->thread, NULL, &limit) != 0) {
            /* open62541 waits without end for a client that has stopped reading. Cut the thread off from the caller's memory. */
            take_values(counters, true);
            pthread_detach(counters->thread);
            return;
        }
    }
    UA_Server_delete(counters->server);
    for (size_t i = 0; i < counters->count; i++)
        UA_NodeId_clear(&counters->all[i].node);
    while (counters->displays) {
        Display *display = counters->displays;
        counters->displays = display->next;
        free(display);
    }
    free(counters->all);
    free(counters);
}
