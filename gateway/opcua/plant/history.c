/* Answers raw HistoryRead requests by computing the values again. */
#include <sys/param.h>

#include "history_range.h"
#include "plant.h"

/* Shared among the nodes of a request, so that no answer outgrows memory or holds up the ticks. */
#define VALUES_PER_RESPONSE 100000

/* It says where to go on, so the server keeps nothing and has nothing to release. */
typedef struct {
    int64_t sensor, tick;
} ContinuationPoint;

typedef struct {
    HistoryQuery query; /* in OPC UA's 100 ns, but from 1970 */
    int64_t page;
    UA_TimestampsToReturn timestamps;
} Request;

static int64_t query_time(UA_DateTime time)
{
    return time <= 0 ? UNSPECIFIED : time - UA_DATETIME_UNIX_EPOCH;
}

static Archive archive_of(const Plant *plant, const Sensor *sensor)
{
    int64_t period = sensor->signal->period;
    int64_t since = plant->options.history_since < 0 ? plant->started : plant->options.history_since * SECOND;
    return (Archive){period * UA_DATETIME_USEC, MIN(since, plant->time) / period, plant->time / period};
}

static UA_StatusCode fill(UA_HistoryData *data, const Sensor *sensor, const Request *request, Archive archive, TickRange page)
{
    data->dataValues = UA_Array_new((size_t)page.count, &UA_TYPES[UA_TYPES_DATAVALUE]);
    if (!data->dataValues)
        return UA_STATUSCODE_BADOUTOFMEMORY;
    data->dataValuesSize = (size_t)page.count;
    for (int64_t i = 0; i < page.count; i++) {
        UA_DataValue *value = &data->dataValues[i];
        int64_t tick = page.first + i * page.step;
        value->sourceTimestamp = value->serverTimestamp = history_time(archive, request->query, tick) + UA_DATETIME_UNIX_EPOCH;
        value->hasSourceTimestamp = request->timestamps != UA_TIMESTAMPSTORETURN_SERVER;
        value->hasServerTimestamp = request->timestamps != UA_TIMESTAMPSTORETURN_SOURCE;
        bool found = tick >= archive.oldest && tick <= archive.newest;
        value->status = found ? sensor_read(sensor, tick, &value->value) : UA_STATUSCODE_BADBOUNDNOTFOUND;
        value->hasStatus = value->status != UA_STATUSCODE_GOOD;
        value->hasValue = !value->hasStatus;
    }
    return page.count > 0 ? UA_STATUSCODE_GOOD : UA_STATUSCODE_GOODNODATA;
}

static UA_StatusCode read_node(const Plant *plant, const Request *request, const UA_HistoryReadValueId *node,
                               UA_HistoryData *data, UA_ByteString *continuation)
{
    void *context = NULL;
    if (UA_Server_getNodeContext(plant->server, node->nodeId, &context) != UA_STATUSCODE_GOOD)
        return UA_STATUSCODE_BADNODEIDUNKNOWN;
    const Sensor *sensor = sensor_of(plant, &node->nodeId, context);
    if (!sensor)
        return UA_STATUSCODE_BADHISTORYOPERATIONUNSUPPORTED;

    Archive archive = archive_of(plant, sensor);
    TickRange range = history_range(archive, request->query);
    ContinuationPoint point = {.sensor = sensor - plant->sensors};
    if (node->continuationPoint.length > 0) {
        ContinuationPoint given;
        if (node->continuationPoint.length != sizeof given)
            return UA_STATUSCODE_BADCONTINUATIONPOINTINVALID;
        memcpy(&given, node->continuationPoint.data, sizeof given);
        if (given.sensor != point.sensor || !range_resume(&range, given.tick))
            return UA_STATUSCODE_BADCONTINUATIONPOINTINVALID;
    }

    UA_StatusCode status = fill(data, sensor, request, archive, range_take(&range, request->page));
    if (status != UA_STATUSCODE_GOOD || range.count == 0)
        return status;
    point.tick = range.first;
    return UA_ByteString_copy(&(UA_ByteString){sizeof point, (UA_Byte *)&point}, continuation);
}

static void on_read_raw(UA_Server *server, void *context, const UA_NodeId *session, void *session_context,
                        const UA_RequestHeader *header, const UA_ReadRawModifiedDetails *details,
                        UA_TimestampsToReturn timestamps, UA_Boolean release, size_t node_count,
                        const UA_HistoryReadValueId *nodes, UA_HistoryReadResponse *response, UA_HistoryData *const *const data)
{
    const Plant *plant = context;
    if (release)
        return;
    if ((unsigned)timestamps >= UA_TIMESTAMPSTORETURN_NEITHER) {
        response->responseHeader.serviceResult = UA_STATUSCODE_BADTIMESTAMPSTORETURNINVALID;
        return;
    }

    Request request = {{query_time(details->startTime), query_time(details->endTime), details->returnBounds},
                       MIN(plant->options.history_page, MAX(VALUES_PER_RESPONSE / (int64_t)node_count, 1)),
                       timestamps};
    if (details->numValuesPerNode > 0)
        request.page = MIN(request.page, details->numValuesPerNode);
    bool two_of_three = (details->startTime > 0) + (details->endTime > 0) + (details->numValuesPerNode > 0) >= 2;
    for (size_t i = 0; i < node_count; i++) {
        UA_HistoryReadResult *result = &response->results[i];
        result->statusCode = two_of_three ? read_node(plant, &request, &nodes[i], data[i], &result->continuationPoint)
                                          : UA_STATUSCODE_BADHISTORYOPERATIONINVALID;
    }
}

void history_serve(Plant *plant)
{
    UA_Server_getConfig(plant->server)->historyDatabase = (UA_HistoryDatabase){.context = plant, .readRaw = on_read_raw};
}
