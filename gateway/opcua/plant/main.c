/* scits-plant: a simulated OPC UA server. See docs/plant.md. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "listener.h"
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

static int64_t now(void)
{
    return (UA_DateTime_now() - UA_DATETIME_UNIX_EPOCH) / UA_DATETIME_USEC;
}

/* open62541 listens with SO_REUSEPORT, so two plants would share a port without a word. */
static void check_port_is_free(const Options *options)
{
    Problem problem;
    int probe = bind_tcp(options->host, (int)options->port, &problem);
    if (probe < 0)
        die(errno == EADDRNOTAVAIL ? EXIT_BAD_INPUT : EXIT_FAILED, "%s; choose another --port or --host", problem.text);
    close(probe);
}

static UA_Server *new_server(Plant *plant, const char *url)
{
    const Options *options = &plant->options;
    UA_ServerConfig config = {.context = plant, .logging = opcua_logger(options->verbose)};
    opcua_configure(&config, url, PLANT_NAMESPACE ":server", "SciTS plant");
    security_configure(&config, options);
    capacity_configure(&config, options);
    if (options->advertise || options->no_subscriptions)
        request_filter_install(&config, options);
    UA_Server *server = opcua_new_server(&config);
    if (!server)
        die(EXIT_FAILED, "could not create the server; --verbose shows why");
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
        opcua_set_only_url(&config->applicationDescription.discoveryUrls, &config->applicationDescription.discoveryUrlsSize,
                           plant->options.advertise);
    printf("listening on %s\n", url);
    fflush(stdout);

    while (!stopping) {
        sensors_advance(plant, now());
        oddities_advance(plant, now());
        serve_until_next_tick(plant, config->eventLoop);
    }
    must(UA_Server_run_shutdown(plant->server), "stop the server");
}

int main(int argc, char **argv)
{
    Plant plant = {0};
    const Options *options = &plant.options;
    Problem problem;
    if (!options_parse(&plant.options, argc, argv, getenv(PASSWORD_VARIABLE), &problem))
        die(EXIT_BAD_INPUT, "%s; see --help", problem.text);
    const struct sigaction stop = {.sa_handler = on_signal};
    sigaction(SIGTERM, &stop, NULL);
    sigaction(SIGINT, &stop, NULL);

    OpcUaUrl url = opcua_url(options->host, (int)options->port);
    plant.server = new_server(&plant, url.text);
    build_address_space(&plant);
    serve(&plant, url.text);
    UA_Server_delete(plant.server);
    sensors_free(&plant);
    return 0;
}
