#include "responses.h"

#include "values.h"

#include <open62541/nodeids.h>
#include <open62541/types_generated_handling.h>

// What a server put into an extension object, or NULL if it is of another type.
static const void *content_of(const UA_ExtensionObject *object, size_t type)
{
    bool matches = object->encoding >= UA_EXTENSIONOBJECT_DECODED && object->content.decoded.type == &UA_TYPES[type];
    return matches ? object->content.decoded.data : NULL;
}

void put_endpoints(Writer *writer, const void *message)
{
    const UA_GetEndpointsResponse *response = message;
    put_u32(writer, (uint32_t)response->endpointsSize);
    for (size_t i = 0; i < response->endpointsSize; i++) {
        const UA_EndpointDescription *endpoint = &response->endpoints[i];
        put_string(writer, endpoint->transportProfileUri);
        put_u32(writer, endpoint->securityMode);
        put_string(writer, endpoint->securityPolicyUri);
        put_string(writer, endpoint->serverCertificate);
        put_u32(writer, (uint32_t)endpoint->userIdentityTokensSize);
        for (size_t j = 0; j < endpoint->userIdentityTokensSize; j++) {
            put_u32(writer, endpoint->userIdentityTokens[j].tokenType);
            put_string(writer, endpoint->userIdentityTokens[j].policyId);
            put_string(writer, endpoint->userIdentityTokens[j].securityPolicyUri);
        }
    }
}

void put_namespaces(Writer *writer, const void *message)
{
    const UA_ReadResponse *response = message;
    bool found = response->resultsSize == 1 && UA_Variant_hasArrayType(&response->results->value, &UA_TYPES[UA_TYPES_STRING]);
    size_t count = found ? response->results->value.arrayLength : 0;
    put_u32(writer, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        put_string(writer, ((const UA_String *)response->results->value.data)[i]);
    }
}

void put_read(Writer *writer, const void *message)
{
    const UA_ReadResponse *response = message;
    put_stamps(writer, response->responseHeader.timestamp);
    put_values(writer, response->results, response->resultsSize);
}

static void put_reference(Writer *writer, const UA_ReferenceDescription *reference)
{
    const UA_NodeId has_property = UA_NODEID_NUMERIC(0, UA_NS0ID_HASPROPERTY);
    put_node(writer, &reference->nodeId.nodeId);
    put_string(writer, reference->nodeId.namespaceUri);
    put_u32(writer, reference->nodeId.serverIndex);
    put_string(writer, reference->browseName.name);
    put_u32(writer, reference->nodeClass == UA_NODECLASS_VARIABLE);
    put_u32(writer, UA_NodeId_equal(&reference->referenceTypeId, &has_property));
}

static void put_browse_results(Writer *writer, const UA_BrowseResult *results, size_t count)
{
    put_u32(writer, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        put_status(writer, results[i].statusCode);
        put_string(writer, results[i].continuationPoint);
        put_u32(writer, (uint32_t)results[i].referencesSize);
        for (size_t j = 0; j < results[i].referencesSize; j++) {
            put_reference(writer, &results[i].references[j]);
        }
    }
}

void put_browse(Writer *writer, const void *message)
{
    const UA_BrowseResponse *response = message;
    put_browse_results(writer, response->results, response->resultsSize);
}

void put_browse_next(Writer *writer, const void *message)
{
    const UA_BrowseNextResponse *response = message;
    put_browse_results(writer, response->results, response->resultsSize);
}

void put_subscribe(Writer *writer, const void *message)
{
    const UA_CreateSubscriptionResponse *response = message;
    put_u32(writer, response->subscriptionId);
    put_double(writer, response->revisedPublishingInterval);
    put_u32(writer, response->revisedMaxKeepAliveCount);
}

void put_monitor(Writer *writer, const void *message)
{
    const UA_CreateMonitoredItemsResponse *response = message;
    put_u32(writer, (uint32_t)response->resultsSize);
    for (size_t i = 0; i < response->resultsSize; i++) {
        put_status(writer, response->results[i].statusCode);
        put_double(writer, response->results[i].revisedSamplingInterval);
        put_u32(writer, response->results[i].revisedQueueSize);
        put_u32(writer, response->results[i].monitoredItemId);
    }
}

static void put_notifications(Writer *writer, const UA_NotificationMessage *notifications)
{
    UA_StatusCode change = UA_STATUSCODE_GOOD;
    size_t count = 0;
    for (size_t i = 0; i < notifications->notificationDataSize; i++) {
        const UA_ExtensionObject *notification = &notifications->notificationData[i];
        const UA_DataChangeNotification *data = content_of(notification, UA_TYPES_DATACHANGENOTIFICATION);
        const UA_StatusChangeNotification *status = content_of(notification, UA_TYPES_STATUSCHANGENOTIFICATION);
        count += data ? data->monitoredItemsSize : 0;
        change = status ? status->status : change;
    }
    put_u32(writer, notifications->sequenceNumber);
    put_u32(writer, notifications->notificationDataSize == 0); // a keep-alive
    put_status(writer, change);
    put_stamps(writer, notifications->publishTime);

    Values values = values_begin(writer, count);
    for (size_t i = 0; i < notifications->notificationDataSize; i++) {
        const UA_DataChangeNotification *data = content_of(&notifications->notificationData[i], UA_TYPES_DATACHANGENOTIFICATION);
        for (size_t j = 0; data && j < data->monitoredItemsSize; j++) {
            values_put(&values, data->monitoredItems[j].clientHandle, &data->monitoredItems[j].value);
        }
    }
}

void put_publish(Writer *writer, const void *message)
{
    const UA_PublishResponse *response = message;
    put_u32(writer, response->subscriptionId);
    put_u32(writer, response->moreNotifications);
    put_notifications(writer, &response->notificationMessage);
}

void put_republish(Writer *writer, const void *message)
{
    put_notifications(writer, &((const UA_RepublishResponse *)message)->notificationMessage);
}

void put_nothing(Writer *writer, const void *message)
{
    (void)writer, (void)message;
}

void put_history(Writer *writer, const void *message)
{
    const UA_HistoryReadResponse *response = message;
    put_u32(writer, (uint32_t)response->resultsSize);
    for (size_t i = 0; i < response->resultsSize; i++) {
        const UA_HistoryData *data = content_of(&response->results[i].historyData, UA_TYPES_HISTORYDATA);
        put_status(writer, response->results[i].statusCode);
        put_string(writer, response->results[i].continuationPoint);
        put_values(writer, data ? data->dataValues : NULL, data ? data->dataValuesSize : 0);
    }
}
