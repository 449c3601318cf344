/* scits-plant: a simulated OPC UA server. See docs/plant.md. */
#include <errno.h>
#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include <open62541/server_config_default.h>

#include "plant.h"

#define LONGEST_WAIT (100 * MILLISECOND)
#define SMALL_MESSAGE 500 /* notifications */
#define SHUTDOWN_SECONDS 10

static volatile sig_atomic_t stopping;

static void on_signal(int number)
{
    stopping = true;
    alarm(SHUTDOWN_SECONDS); /* open62541 waits without end for a client that has stopped reading */
}

__attribute__((format(printf, 4, 0))) static void on_log(void *context, UA_LogLevel level, UA_LogCategory category,
                                                         const char *format, va_list arguments)
{
    const Options *options = context;
    if (level >= (options->verbose ? UA_LOGLEVEL_INFO : UA_LOGLEVEL_FATAL)) {
        vfprintf(stderr, format, arguments);
        fputc('\n', stderr);
    }
}

static int64_t now(void)
{
    return (UA_DateTime_now() - UA_DATETIME_UNIX_EPOCH) / UA_DATETIME_USEC;
}

static void set_only_url(UA_String **urls, size_t *count, const char *url)
{
    UA_String text = UA_STRING((char *)url);
    UA_Array_delete(*urls, *count, &UA_TYPES[UA_TYPES_STRING]);
    *count = 1;
    must(UA_Array_copy(&text, 1, (void **)urls, &UA_TYPES[UA_TYPES_STRING]), "set the address");
}

/* open62541 listens with SO_REUSEPORT, so two plants would share a port without a word. */
static void check_port_is_free(const Options *options)
{
    char port[8];
    snprintf(port, sizeof port, "%d", (int)options->port);
    struct addrinfo *addresses = NULL;
    int error = getaddrinfo(options->host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &addresses);
    if (error != 0)
        fail(EXIT_BAD_INPUT, "--host %s: %s; give an address of this machine", options->host, gai_strerror(error));
    int probe = socket(addresses->ai_family, SOCK_STREAM, 0);
    if (probe < 0 || setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(probe, addresses->ai_addr, addresses->ai_addrlen) != 0)
        fail(EXIT_FAILED, "cannot listen on %s port %s: %s; choose another --port or --host", options->host, port,
             strerror(errno));
    close(probe);
    freeaddrinfo(addresses);
}

static UA_Server *new_server(Plant *plant, UA_Logger *logger, const char *url)
{
    const Options *options = &plant->options;
    UA_ServerConfig config = {.context = plant, .logging = logger};
    must(UA_ServerConfig_setBasics_withPort(&config, (UA_UInt16)options->port), "configure the server");
    set_only_url(&config.serverUrls, &config.serverUrlsSize, url);
    UA_ApplicationDescription_clear(&config.applicationDescription);
    config.applicationDescription = (UA_ApplicationDescription){.applicationUri = UA_STRING_ALLOC(PLANT_NAMESPACE ":server"),
                                                                .productUri = UA_STRING_ALLOC("urn:scits"),
                                                                .applicationName = UA_LOCALIZEDTEXT_ALLOC("en", "SciTS plant"),
                                                                .applicationType = UA_APPLICATIONTYPE_SERVER};
    security_configure(&config, options);
    capacity_configure(&config, options);
    if (options->advertise || options->no_subscriptions)
        request_filter_install(&config, options);
    UA_Server *server = UA_Server_newWithConfig(&config);
    if (!server)
        fail(EXIT_FAILED, "could not create the server; --verbose shows why");
    return server;
}

static void build_address_space(Plant *plant)
{
    if (plant->options.extra_namespace)
        UA_Server_addNamespace(plant->server, "urn:scits:extra");
    plant->namespace_index = UA_Server_addNamespace(plant->server, PLANT_NAMESPACE);
    capacity_advertise(plant);
    sensors_add(plant, now());
    if (!plant->options.no_history)
        history_serve(plant);
    if (plant->options.oddities)
        oddities_add(plant);
    /* Last, since open62541 applies this limit to its own browsing as it adds nodes. */
    UA_Server_getConfig(plant->server)->maxReferencesPerNode = (UA_UInt32)plant->options.max_operations;
}

/* A turn of the loop sends one message of each subscription. A plant that is behind still takes enough turns
 * for a tick's values, or it would queue them faster than it sends them. */
static void serve_until_next_tick(const Plant *plant, UA_EventLoop *loop)
{
    int64_t wait = 0;
    for (size_t turn = 0; !stopping && (wait > 0 || turn <= plant->watchers / SMALL_MESSAGE); turn++) {
        loop->run(loop, (UA_UInt32)howmany(MIN(wait, LONGEST_WAIT), MILLISECOND));
        wait = MAX(plant->time + plant->tick_length - now(), 0);
    }
}

static void serve(Plant *plant, const char *url)
{
    UA_ServerConfig *config = UA_Server_getConfig(plant->server);
    check_port_is_free(&plant->options);
    must(UA_Server_run_startup(plant->server), "start the server (--verbose shows why)");
    if (plant->options.advertise)
        set_only_url(&config->applicationDescription.discoveryUrls, &config->applicationDescription.discoveryUrlsSize,
                     plant->options.advertise);
    printf("listening on %s\n", url);
    fflush(stdout);

    while (!stopping) {
        sensors_advance(plant, now());
        serve_until_next_tick(plant, config->eventLoop);
    }
    must(UA_Server_run_shutdown(plant->server), "stop the server");
}

int main(int argc, char **argv)
{
    Plant plant = {0};
    const Options *options = &plant.options;
    if (!options_parse(&plant.options, argc, argv, getenv(PASSWORD_VARIABLE)))
        fail(EXIT_BAD_INPUT, "%s; see --help", options->mistake);
    if (options->help) {
        fputs(OPTIONS_HELP, stdout);
        return 0;
    }
    const struct sigaction stop = {.sa_handler = on_signal};
    sigaction(SIGTERM, &stop, NULL);
    sigaction(SIGINT, &stop, NULL);

    char url[NI_MAXHOST + 32];
    bool ipv6 = strchr(options->host, ':') != NULL;
    snprintf(url, sizeof url, ipv6 ? "opc.tcp://[%s]:%d" : "opc.tcp://%s:%d", options->host, (int)options->port);
    UA_Logger logger = {.log = on_log, .context = &plant.options};
    plant.server = new_server(&plant, &logger, url);
    build_address_space(&plant);
    serve(&plant, url);
    UA_Server_delete(plant.server);
    sensors_free(&plant);
    return 0;
}
