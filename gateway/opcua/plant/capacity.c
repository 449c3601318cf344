/* How much a client may ask for, and what the server says about that. */
#include <sys/param.h>

#include "plant.h"

/* About what one subscriber to every variable can queue. The queues of a killed client fill until its subscriptions expire. */
#define QUEUED_VALUES 2000000

void capacity_configure(UA_ServerConfig *config, const Options *options)
{
    UA_UInt32 operations = (UA_UInt32)options->max_operations;
    config->maxNodesPerRead = operations; /* HistoryRead too */
    config->maxNodesPerWrite = operations;
    config->maxNodesPerBrowse = operations;
    config->maxNodesPerRegisterNodes = operations;
    config->maxNodesPerTranslateBrowsePathsToNodeIds = operations;
    config->maxMonitoredItemsPerCall = operations;
    config->maxMonitoredItemsPerSubscription = (UA_UInt32)options->max_items;
    config->maxSessions = (UA_UInt16)options->max_sessions;
    config->maxSecureChannels = config->maxSessions + 100;

    config->accessHistoryDataCapability = !options->no_history;
    config->maxReturnDataValues = (UA_UInt32)options->history_page;

    config->publishingIntervalLimits.min = 10;
    config->queueSizeLimits.max = (UA_UInt32)MAX(QUEUED_VALUES / MAX(options->load, 100), 100);
    config->maxNotificationsPerPublish = 10000;
    config->maxRetransmissionQueueSize = 32;

    /* open62541 samples on a timer, which misses ticks, unless the interval is 0: then it samples on every write. */
    config->samplingIntervalLimits.min = options->load ? 0 : 10;
    if (options->load)
        config->samplingIntervalLimits.max = 0;
}

static void add_limit(const Plant *plant, UA_UInt32 parent, UA_UInt32 node, char *name, UA_UInt32 limit)
{
    UA_VariableAttributes attributes = UA_VariableAttributes_default;
    attributes.dataType = UA_TYPES[UA_TYPES_UINT32].typeId;
    UA_Variant_setScalar(&attributes.value, &limit, &UA_TYPES[UA_TYPES_UINT32]);
    UA_Server_deleteNode(plant->server, UA_NODEID_NUMERIC(0, node), true); /* in case this open62541 has its own */
    must(UA_Server_addVariableNode(plant->server, UA_NODEID_NUMERIC(0, node), UA_NODEID_NUMERIC(0, parent),
                                   UA_NODEID_NUMERIC(0, UA_NS0ID_HASPROPERTY), UA_QUALIFIEDNAME(0, name),
                                   UA_NODEID_NUMERIC(0, UA_NS0ID_PROPERTYTYPE), attributes, NULL, NULL),
         "advertise a limit");
}

void capacity_advertise(const Plant *plant)
{
    const UA_UInt32 limits = UA_NS0ID_SERVER_SERVERCAPABILITIES_OPERATIONLIMITS;
    if (plant->options.hide_limits) {
        must(UA_Server_deleteNode(plant->server, UA_NODEID_NUMERIC(0, limits), true), "hide the limits");
        return;
    }
    /* open62541 advertises the others itself. */
    add_limit(plant, limits, UA_NS0ID_SERVER_SERVERCAPABILITIES_OPERATIONLIMITS_MAXNODESPERHISTORYREADDATA,
              "MaxNodesPerHistoryReadData", (UA_UInt32)plant->options.max_operations);
    add_limit(plant, UA_NS0ID_SERVER_SERVERCAPABILITIES, UA_NS0ID_SERVER_SERVERCAPABILITIES_MAXMONITOREDITEMSPERSUBSCRIPTION,
              "MaxMonitoredItemsPerSubscription", (UA_UInt32)plant->options.max_items);
}
