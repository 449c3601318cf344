#include <netinet/in.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include <open62541/client_config_default.h>
#include <open62541/client_highlevel.h>
#include <open62541/client_subscriptions.h>

#include "counters.h"
#include "listener.h"
#include "opcua_server.h"
#include "testing.h"

#define INDEX 2
#define PATIENCE (60 * NS_PER_SECOND)

typedef struct {
    size_t count;
    double values[256];
    UA_DateTime times[256];
} Heard;

static atomic_int packets;
static double shown_packets, constant = 7;
static Counters *counters;
static UA_Client *client;
static Problem problem;

static void refresh(void *context)
{
    shown_packets = packets;
}

static CountersOptions on_a_free_port(void)
{
    int probe = bind_tcp("127.0.0.1", 0, &problem);
    struct sockaddr_in address = {0};
    assert_int_equal(getsockname(probe, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    close(probe);
    return COUNTERS_DEFAULTS(ntohs(address.sin_port));
}

static void start_and_connect(CountersOptions options)
{
    counters = counters_new("Test", &options);
    counters_add(counters, &shown_packets, &UNIT_PACKETS, "Queue%d/Packets", 3);
    counters_add(counters, &constant, NULL, "Constant");
    assert_true(counters_start(counters, refresh, NULL, &problem));
    UA_ClientConfig config = {.logging = opcua_logger(false), .timeout = 60000};
    must(UA_ClientConfig_setDefault(&config), "configure the client");
    client = UA_Client_newWithConfig(&config);
    must(UA_Client_connect(client, opcua_url(options.host, (int)options.port).text), "connect");
}

static void on_change(UA_Client *from, UA_UInt32 subscription, void *subscription_context, UA_UInt32 item, void *context,
                      UA_DataValue *value)
{
    Heard *heard = context;
    assert_int_equal(value->status, UA_STATUSCODE_GOOD);
    heard->values[heard->count] = *(double *)value->value.data;
    heard->times[heard->count++] = value->sourceTimestamp;
}

static void subscribe(char *node, Heard *heard)
{
    UA_CreateSubscriptionRequest request = UA_CreateSubscriptionRequest_default();
    request.requestedPublishingInterval = 100;
    UA_UInt32 subscription = UA_Client_Subscriptions_create(client, request, NULL, NULL, NULL).subscriptionId;
    UA_MonitoredItemCreateRequest item = UA_MonitoredItemCreateRequest_default(UA_NODEID_STRING(INDEX, node));
    item.requestedParameters.queueSize = 100;
    must(UA_Client_MonitoredItems_createDataChange(client, subscription, UA_TIMESTAMPSTORETURN_SOURCE, item, heard, on_change,
                                                   NULL)
             .statusCode,
         "subscribe");
}

static void listen_until(const Heard *heard, size_t count, double value)
{
    for (int64_t end = monotonic_ns() + PATIENCE; heard->count < count || heard->values[heard->count - 1] != value;) {
        assert_true(monotonic_ns() < end);
        UA_Client_run_iterate(client, 20);
    }
}

static void *stop(void *unused)
{
    counters_stop(counters);
    return NULL;
}

static void every_refresh_reaches_a_subscriber_under_one_timestamp_and_so_does_the_last(void **state)
{
    CountersOptions options = on_a_free_port();
    options.linger = 60;
    start_and_connect(options);
    Heard moving = {0}, still = {0};
    subscribe("Test.Queue3.Packets", &moving);
    subscribe("Test.Constant", &still);
    listen_until(&still, 3, constant);

    packets = 42;
    pthread_t stopper;
    assert_int_equal(pthread_create(&stopper, NULL, stop, NULL), 0);
    listen_until(&moving, 3, 42);
    UA_Client_delete(client);
    pthread_join(stopper, NULL);

    size_t shared = 0;
    for (size_t i = 0; i < still.count; i++)
        for (size_t k = 0; k < moving.count; k++)
            shared += still.times[i] == moving.times[k];
    assert_in_range(shared, 3, still.count);
}

static void a_counter_has_its_unit_and_no_client_can_change_it(void **state)
{
    start_and_connect(on_a_free_port());
    UA_Variant unit;
    must(UA_Client_readValueAttribute(client, UA_NODEID_STRING(INDEX, "Test.Queue3.Packets.EngineeringUnits"), &unit), "read");
    assert_true(UA_String_equal(&((UA_EUInformation *)unit.data)->displayName.text, &(UA_String)UA_STRING_STATIC("packets")));
    UA_Variant_clear(&unit);

    UA_NodeId node = UA_NODEID_STRING(INDEX, "Test.Constant");
    UA_Variant forged;
    UA_Variant_setScalar(&forged, &(double){1}, &UA_TYPES[UA_TYPES_DOUBLE]);
    assert_true(UA_StatusCode_isBad(UA_Client_writeValueAttribute(client, node, &forged)));
    assert_int_equal(UA_Client_deleteNode(client, node, true), UA_STATUSCODE_BADUSERACCESSDENIED);
    assert_int_equal(UA_Client_deleteReference(client, UA_NODEID_STRING(INDEX, "Test"), UA_NODEID_NUMERIC(0, UA_NS0ID_ORGANIZES),
                                               true, UA_EXPANDEDNODEID_STRING(INDEX, "Test.Constant"), true),
                     UA_STATUSCODE_BADUSERACCESSDENIED);
    UA_Client_delete(client);
    counters_stop(counters);
}

static void two_programs_never_share_a_port(void **state)
{
    CountersOptions options = on_a_free_port();
    start_and_connect(options);
    Counters *second = counters_new("Second", &options);
    assert_false(counters_start(second, refresh, NULL, &problem));
    assert_contains(problem.text, "Address already in use; choose another --opcua-port");
    counters_stop(second);
    UA_Client_delete(client);
    counters_stop(counters);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_refresh_reaches_a_subscriber_under_one_timestamp_and_so_does_the_last),
        cmocka_unit_test(a_counter_has_its_unit_and_no_client_can_change_it),
        cmocka_unit_test(two_programs_never_share_a_port),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
