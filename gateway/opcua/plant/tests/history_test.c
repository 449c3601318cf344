/* HistoryRead, through a real client. */
#include "harness.h"

#define PERIOD (100 * MILLISECOND)
#define SINCE (1640995200 * SECOND)
#define OLD_PLANT "--load", "2", "--rate", "10", "--history-since", "1640995200"

static UA_HistoryReadResponse response;

static UA_ReadRawModifiedDetails between(int64_t start, int64_t end)
{
    return (UA_ReadRawModifiedDetails){.startTime = start * UA_DATETIME_USEC + UA_DATETIME_UNIX_EPOCH,
                                       .endTime = end * UA_DATETIME_USEC + UA_DATETIME_UNIX_EPOCH};
}

/* Returns the status of the request if that is bad, else of the node. */
static UA_StatusCode read_page(UA_NodeId node, UA_ReadRawModifiedDetails details, UA_ByteString continuation)
{
    UA_HistoryReadValueId item = {.nodeId = node, .continuationPoint = continuation};
    UA_HistoryReadRequest request = {.nodesToRead = &item, .nodesToReadSize = 1};
    UA_ExtensionObject_setValueNoDelete(&request.historyReadDetails, &details, &UA_TYPES[UA_TYPES_READRAWMODIFIEDDETAILS]);
    UA_HistoryReadResponse previous = response; /* may own the continuation point */
    response = UA_Client_Service_historyRead(running.client, request);
    UA_HistoryReadResponse_clear(&previous);
    return response.resultsSize > 0 ? response.results->statusCode : response.responseHeader.serviceResult;
}

static const UA_HistoryData *page(void)
{
    return response.results->historyData.content.decoded.data;
}

static void expect_pages(UA_ReadRawModifiedDetails details, int64_t time, int64_t step, size_t values, size_t pages)
{
    UA_ByteString continuation = UA_BYTESTRING_NULL;
    do {
        assert_good(read_page(load_node(1), details, continuation));
        for (size_t i = 0; i < page()->dataValuesSize; i++, values--, time += step) {
            assert_int_equal(to_micros(page()->dataValues[i].sourceTimestamp), time);
            assert_true(number_in(&page()->dataValues[i]) == load_value(1, time / PERIOD));
        }
        continuation = response.results->continuationPoint;
    } while (--pages > 0 && continuation.length > 0);
    assert_int_equal(values, 0);
    assert_int_equal(pages, 0);
    assert_int_equal(continuation.length, 0);
}

static void history_comes_in_pages_in_both_directions(void **state)
{
    start_and_connect(ARGUMENTS(OLD_PLANT, "--history-page", "40"));
    UA_ReadRawModifiedDetails details = between(SINCE - MINUTE, SINCE + 10 * SECOND);
    expect_pages(details, SINCE, PERIOD, 100, 3);
    details.numValuesPerNode = 25;
    expect_pages(details, SINCE, PERIOD, 100, 4);
    expect_pages(between(SINCE + 10 * SECOND, SINCE), SINCE + 10 * SECOND, -PERIOD, 100, 3);
}

static void history_runs_from_the_start_of_the_plant_to_its_present_value(void **state)
{
    int64_t before = now();
    start_and_connect(ARGUMENTS("--load", "2", "--rate", "10"));
    UA_DataValue live = read_value(load_node(1));
    assert_good(read_page(load_node(1), between(SINCE, before + 60 * MINUTE), UA_BYTESTRING_NULL));
    int64_t live_time = to_micros(live.sourceTimestamp);
    assert_in_range(to_micros(page()->dataValues[0].sourceTimestamp), before - PERIOD, live_time);
    assert_in_range(to_micros(page()->dataValues[page()->dataValuesSize - 1].sourceTimestamp), live_time, now());
    UA_DataValue_clear(&live);
    assert_status(read_page(load_node(1), between(SINCE, SINCE + MINUTE), UA_BYTESTRING_NULL), UA_STATUSCODE_GOODNODATA);
}

static void a_bound_before_the_archive_is_marked(void **state)
{
    start_and_connect(ARGUMENTS(OLD_PLANT));
    UA_ReadRawModifiedDetails details = between(SINCE - 7, SINCE + 7);
    details.returnBounds = true;
    assert_good(read_page(load_node(1), details, UA_BYTESTRING_NULL));
    assert_int_equal(page()->dataValuesSize, 3);
    assert_status(page()->dataValues[0].status, UA_STATUSCODE_BADBOUNDNOTFOUND);
    assert_int_equal(page()->dataValues[0].sourceTimestamp, details.startTime);
    assert_int_equal(to_micros(page()->dataValues[2].sourceTimestamp), SINCE + PERIOD);
}

static void bad_requests_get_their_status(void **state)
{
    start_and_connect(ARGUMENTS(OLD_PLANT, "--oddities"));
    const UA_ByteString none = UA_BYTESTRING_NULL;
    UA_ReadRawModifiedDetails all = {.startTime = 1, .endTime = INT64_MAX};
    assert_status(read_page(load_node(2), all, none), UA_STATUSCODE_BADNODEIDUNKNOWN);
    assert_status(read_page(named("Oddities.Double"), all, none), UA_STATUSCODE_BADHISTORYOPERATIONUNSUPPORTED);
    assert_status(read_page(load_node(0), (UA_ReadRawModifiedDetails){.startTime = 1}, none),
                  UA_STATUSCODE_BADHISTORYOPERATIONINVALID);
    assert_status(read_page(load_node(0), all, UA_BYTESTRING("short")), UA_STATUSCODE_BADCONTINUATIONPOINTINVALID);
    assert_good(read_page(load_node(0), all, none));
    assert_status(read_page(load_node(1), all, response.results->continuationPoint), UA_STATUSCODE_BADCONTINUATIONPOINTINVALID);
}

static void expect_historizing(bool expected)
{
    UA_Boolean historizing = !expected;
    UA_Byte access = 0;
    assert_good(UA_Client_readHistorizingAttribute(running.client, load_node(0), &historizing));
    assert_good(UA_Client_readAccessLevelAttribute(running.client, load_node(0), &access));
    assert_int_equal(historizing, expected);
    assert_int_equal((access & UA_ACCESSLEVELMASK_HISTORYREAD) != 0, expected);
}

static void sensors_say_that_they_have_history(void **state)
{
    start_and_connect(ARGUMENTS("--load", "1"));
    expect_historizing(true);
}

static void history_can_be_turned_off(void **state)
{
    start_and_connect(ARGUMENTS("--load", "1", "--no-history"));
    expect_historizing(false);
    assert_status(read_page(load_node(0), between(SINCE, now()), UA_BYTESTRING_NULL), UA_STATUSCODE_BADNOTSUPPORTED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLANT_TEST(history_comes_in_pages_in_both_directions),
        PLANT_TEST(history_runs_from_the_start_of_the_plant_to_its_present_value),
        PLANT_TEST(a_bound_before_the_archive_is_marked),
        PLANT_TEST(bad_requests_get_their_status),
        PLANT_TEST(sensors_say_that_they_have_history),
        PLANT_TEST(history_can_be_turned_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
