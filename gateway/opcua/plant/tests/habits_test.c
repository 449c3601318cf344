/* The plant as a process, and the habits of other servers that it can take on. */
#include <signal.h>

#include "harness.h"

#define READ_LIMIT UA_NS0ID_SERVER_SERVERCAPABILITIES_OPERATIONLIMITS_MAXNODESPERREAD
#define HISTORY_LIMIT UA_NS0ID_SERVER_SERVERCAPABILITIES_OPERATIONLIMITS_MAXNODESPERHISTORYREADDATA
#define ITEM_LIMIT UA_NS0ID_SERVER_SERVERCAPABILITIES_MAXMONITOREDITEMSPERSUBSCRIPTION

/* -1 if the server has no such node. */
static int64_t advertised(UA_UInt32 limit)
{
    UA_DataValue value = read_value(UA_NODEID_NUMERIC(0, limit));
    const UA_UInt32 *found = value.value.data;
    int64_t number = found ? (int64_t)*found : -1;
    UA_DataValue_clear(&value);
    return number;
}

static UA_StatusCode read_many(size_t count)
{
    UA_ReadValueId items[8] = {0};
    UA_ReadResponse response =
        UA_Client_Service_read(running.client, (UA_ReadRequest){.nodesToRead = items, .nodesToReadSize = count});
    UA_StatusCode status = response.responseHeader.serviceResult;
    UA_ReadResponse_clear(&response);
    return status;
}

static UA_CreateSubscriptionResponse subscribe(void)
{
    return UA_Client_Subscriptions_create(running.client, UA_CreateSubscriptionRequest_default(), NULL, NULL, NULL);
}

static void expect_limits_of_five_operations_and_two_items(void)
{
    assert_good(read_many(5));
    assert_status(read_many(6), UA_STATUSCODE_BADTOOMANYOPERATIONS);
    UA_UInt32 subscription = subscribe().subscriptionId;
    for (size_t i = 0; i < 3; i++) {
        UA_MonitoredItemCreateResult result =
            UA_Client_MonitoredItems_createDataChange(running.client, subscription, UA_TIMESTAMPSTORETURN_SOURCE,
                                                      UA_MonitoredItemCreateRequest_default(load_node(i)), NULL, NULL, NULL);
        assert_status(result.statusCode, i < 2 ? UA_STATUSCODE_GOOD : UA_STATUSCODE_BADTOOMANYMONITOREDITEMS);
    }
}

static void limits_are_advertised_and_enforced(void **state)
{
    start_and_connect(ARGUMENTS("--load", "3", "--max-operations", "5", "--max-items", "2"));
    assert_int_equal(advertised(READ_LIMIT), 5);
    assert_int_equal(advertised(HISTORY_LIMIT), 5);
    assert_int_equal(advertised(ITEM_LIMIT), 2);
    expect_limits_of_five_operations_and_two_items();
}

static void hidden_limits_are_still_enforced(void **state)
{
    start_and_connect(ARGUMENTS("--load", "3", "--max-operations", "5", "--max-items", "2", "--hide-limits"));
    assert_true(advertised(READ_LIMIT) < 0 && advertised(HISTORY_LIMIT) < 0 && advertised(ITEM_LIMIT) < 0);
    expect_limits_of_five_operations_and_two_items();
}

static void a_long_list_of_children_needs_a_continuation(void **state)
{
    start_and_connect(ARGUMENTS("--load", "6", "--max-operations", "5"));
    UA_BrowseDescription folder = {.nodeId = named("Load")};
    UA_BrowseResponse response =
        UA_Client_Service_browse(running.client, (UA_BrowseRequest){.nodesToBrowse = &folder, .nodesToBrowseSize = 1});
    assert_int_equal(response.results->referencesSize, 5);
    assert_true(response.results->continuationPoint.length > 0);
    UA_BrowseResponse_clear(&response);
}

static void a_session_too_many_is_refused(void **state)
{
    start_and_connect(ARGUMENTS("--max-sessions", "1"));
    UA_Client *first = running.client;
    running.client = NULL;
    new_client();
    assert_status(UA_Client_connect(running.client, running.url), UA_STATUSCODE_BADTOOMANYSESSIONS);
    UA_Client_delete(first);
    new_client();
    assert_good(UA_Client_connect(running.client, running.url));
}

static void without_subscriptions_reading_still_works(void **state)
{
    start_and_connect(ARGUMENTS("--no-subscriptions"));
    assert_status(subscribe().responseHeader.serviceResult, UA_STATUSCODE_BADSERVICEUNSUPPORTED);
    assert_good(read_many(1));
}

static void the_namespace_can_move(void **state)
{
    start_and_connect(ARGUMENTS("--load", "1", "--extra-namespace"));
    UA_UInt16 index = 0;
    assert_good(UA_Client_NamespaceGetIndex(running.client, &(UA_String)UA_STRING_STATIC("urn:scits:plant"), &index));
    assert_int_equal(index, PLANT_INDEX + 1);
    assert_status(read_value(load_node(0)).status, UA_STATUSCODE_BADNODEIDUNKNOWN);
}

static void discovery_gives_only_the_advertised_address(void **state)
{
    start_plant(ARGUMENTS("--advertise", "opc.tcp://127.0.0.1:1"));
    /* With an endpoint of its own, the client does not follow what it is told. */
    UA_EndpointDescription *own = &new_client()->endpoint;
    own->endpointUrl = UA_STRING_ALLOC(running.url);
    own->securityMode = UA_MESSAGESECURITYMODE_NONE;
    own->securityPolicyUri = UA_STRING_ALLOC("http://opcfoundation.org/UA/SecurityPolicy#None");
    assert_good(UA_Client_connectSecureChannel(running.client, running.url));

    size_t count = 0;
    UA_EndpointDescription *endpoints = NULL;
    assert_good(UA_Client_getEndpoints(running.client, running.url, &count, &endpoints));
    assert_int_equal(count, 1);
    assert_text(endpoints->endpointUrl, "opc.tcp://127.0.0.1:1");
    UA_Array_delete(endpoints, count, &UA_TYPES[UA_TYPES_ENDPOINTDESCRIPTION]);

    UA_ApplicationDescription *servers = NULL;
    assert_good(UA_Client_findServers(running.client, running.url, 0, NULL, 0, NULL, &count, &servers));
    assert_int_equal(servers->discoveryUrlsSize, 1);
    assert_text(servers->discoveryUrls[0], "opc.tcp://127.0.0.1:1");
    UA_Array_delete(servers, count, &UA_TYPES[UA_TYPES_APPLICATIONDESCRIPTION]);
}

static void bad_usage_exits_with_two_and_a_busy_port_with_one(void **state)
{
    start_plant(ARGUMENTS(NULL));
    assert_plant_exits(ARGUMENTS("--rate", "1"), 2, "--rate needs --load; see --help");
    assert_plant_exits(ARGUMENTS(NULL), 1, "Address already in use");
}

static void an_interrupt_is_a_clean_end(void **state)
{
    start_and_connect(ARGUMENTS(NULL));
    assert_good(subscribe().responseHeader.serviceResult);
    kill(running.process, SIGINT); /* it comes before the teardown's SIGTERM, which checks the exit code */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLANT_TEST(limits_are_advertised_and_enforced),
        PLANT_TEST(hidden_limits_are_still_enforced),
        PLANT_TEST(a_long_list_of_children_needs_a_continuation),
        PLANT_TEST(a_session_too_many_is_refused),
        PLANT_TEST(without_subscriptions_reading_still_works),
        PLANT_TEST(the_namespace_can_move),
        PLANT_TEST(discovery_gives_only_the_advertised_address),
        PLANT_TEST(bad_usage_exits_with_two_and_a_busy_port_with_one),
        PLANT_TEST(an_interrupt_is_a_clean_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
