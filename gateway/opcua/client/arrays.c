#include "arrays.h"

#include <open62541/types_generated_handling.h>

void take_arrays(Reader *reader, void *message)
{
    UA_ReadRequest *request = message;
    request->timestampsToReturn = UA_TIMESTAMPSTORETURN_NEITHER;
    request->nodesToRead = take_array(reader, &request->nodesToReadSize, &UA_TYPES[UA_TYPES_READVALUEID]);
    for (size_t i = 0; i < request->nodesToReadSize; i++) {
        UA_ReadValueId *wanted = &request->nodesToRead[i];
        *wanted = (UA_ReadValueId){.nodeId = take_node(reader), .attributeId = UA_ATTRIBUTEID_VALUE};
        take_copy(reader, &wanted->indexRange);
    }
}

static size_t count_doubles(const UA_Variant *value)
{
    if (value->type != &UA_TYPES[UA_TYPES_DOUBLE]) {
        return 0;
    }
    return UA_Variant_isScalar(value) ? 1 : value->arrayLength;
}

void put_arrays(Writer *writer, const void *message)
{
    const UA_ReadResponse *response = message;
    put_u32(writer, (uint32_t)response->resultsSize);
    for (size_t i = 0; i < response->resultsSize; i++) {
        const UA_DataValue *result = &response->results[i];
        size_t length = count_doubles(&result->value);
        put_status(writer, result->hasStatus ? result->status : UA_STATUSCODE_GOOD);
        put_u32(writer, (uint32_t)length);
        for (size_t j = 0; j < length; j++) {
            put_double(writer, ((const double *)result->value.data)[j]);
        }
    }
}
