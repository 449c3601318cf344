#include "opcua_display.h"

#include <stdlib.h>
#include <sys/param.h>

#include "opcua_server.h"
#include "problem.h"

static UA_StatusCode read_display(UA_Server *server, const UA_NodeId *session, void *session_context, const UA_NodeId *node,
                                  void *context, UA_Boolean wants_time, const UA_NumericRange *range, UA_DataValue *result)
{
    Display *display = context;
    UA_Variant whole;
    if (display->count == 0)
        UA_Variant_setScalar(&whole, display->values, &UA_TYPES[UA_TYPES_DOUBLE]);
    else
        UA_Variant_setArray(&whole, display->values, display->count, &UA_TYPES[UA_TYPES_DOUBLE]);
    UA_StatusCode status = range ? UA_Variant_copyRange(&whole, &result->value, *range) : UA_Variant_copy(&whole, &result->value);
    result->hasValue = status == UA_STATUSCODE_GOOD;
    return status;
}

Display *opcua_add_display(UA_Server *server, UA_UInt16 namespace_index, const char *path, size_t count)
{
    Display *display = calloc(1, sizeof(Display) + MAX(count, 1) * sizeof(double));
    if (!display)
        die(EXIT_FAILED, "no memory for %s", path);
    display->count = count;

    UA_UInt32 length = (UA_UInt32)count;
    UA_VariableAttributes attributes = UA_VariableAttributes_default;
    attributes.dataType = UA_TYPES[UA_TYPES_DOUBLE].typeId;
    attributes.accessLevel = UA_ACCESSLEVELMASK_READ;
    attributes.minimumSamplingInterval = 1000; /* nothing writes to it, so a subscription has to sample it */
    attributes.valueRank = UA_VALUERANK_SCALAR;
    if (count > 0) {
        attributes.valueRank = UA_VALUERANK_ONE_DIMENSION;
        attributes.arrayDimensions = &length;
        attributes.arrayDimensionsSize = 1;
    }
    UA_NodeId node = opcua_path_node(namespace_index, path), folder = opcua_add_folders(server, namespace_index, path);
    must(UA_Server_addDataSourceVariableNode(server, node, folder, UA_NODEID_NUMERIC(0, UA_NS0ID_ORGANIZES),
                                             UA_QUALIFIEDNAME(namespace_index, strrchr(path, '/') + 1),
                                             UA_NODEID_NUMERIC(0, UA_NS0ID_BASEDATAVARIABLETYPE), attributes,
                                             (UA_DataSource){.read = read_display}, display, NULL),
         "add a variable");
    UA_NodeId_clear(&node);
    UA_NodeId_clear(&folder);
    return display;
}
