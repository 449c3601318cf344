/* Objects/Oddities: constant variables that are legal OPC UA, and that have broken clients. */
#include <math.h>
#include <stdio.h>

#include "plant.h"

#define FOLDER "Oddities/"
#define LONG_STRING_SIZE 100000
#define LATE (3 * SECOND)

/* A variant that points at a temporary: SCALAR(Int32, INT32, -1). */
#define SCALAR(Type, TYPE, ...) ((UA_Variant){.type = &UA_TYPES[UA_TYPES_##TYPE], .data = (UA_##Type[]){__VA_ARGS__}})
#define ARRAY(Type, TYPE, length, ...)                                                                                           \
    ((UA_Variant){.type = &UA_TYPES[UA_TYPES_##TYPE], .arrayLength = (length), .data = (UA_##Type[length]){__VA_ARGS__}})
#define NUMBER(value) SCALAR(Double, DOUBLE, value)

static void add_node(const Plant *plant, UA_NodeId node, const char *name, UA_DataValue value)
{
    UA_NodeId folder = opcua_add_folders(plant->server, plant->namespace_index, FOLDER);
    must(UA_Server_addVariableNode(plant->server, node, folder, UA_NODEID_NUMERIC(0, UA_NS0ID_ORGANIZES),
                                   UA_QUALIFIEDNAME(plant->namespace_index, (char *)name),
                                   UA_NODEID_NUMERIC(0, UA_NS0ID_BASEDATAVARIABLETYPE), UA_VariableAttributes_default, NULL,
                                   NULL),
         "add an oddity");
    UA_NodeId_clear(&folder);
    value.hasValue = value.hasSourceTimestamp = true;
    value.hasStatus = value.status != UA_STATUSCODE_GOOD;
    must(UA_Server_writeDataValue(plant->server, node, value), "set an oddity");
}

static void add_data_value(const Plant *plant, const char *name, UA_DataValue value)
{
    char id[64];
    snprintf(id, sizeof id, "Oddities.%s", name);
    add_node(plant, UA_NODEID_STRING(plant->namespace_index, id), name, value);
}

static UA_DataValue since_start(const Plant *plant, UA_Variant value, UA_StatusCode status)
{
    return (UA_DataValue){.value = value, .status = status, .sourceTimestamp = to_date_time(plant->started)};
}

static void add(const Plant *plant, const char *name, UA_Variant value)
{
    add_data_value(plant, name, since_start(plant, value, UA_STATUSCODE_GOOD));
}

static void add_built_in_types(const Plant *plant)
{
    add(plant, "Boolean", SCALAR(Boolean, BOOLEAN, true));
    add(plant, "SByte", SCALAR(SByte, SBYTE, INT8_MIN));
    add(plant, "Byte", SCALAR(Byte, BYTE, UINT8_MAX));
    add(plant, "Int16", SCALAR(Int16, INT16, INT16_MIN));
    add(plant, "UInt16", SCALAR(UInt16, UINT16, UINT16_MAX));
    add(plant, "Int32", SCALAR(Int32, INT32, INT32_MIN));
    add(plant, "UInt32", SCALAR(UInt32, UINT32, UINT32_MAX));
    add(plant, "Int64", SCALAR(Int64, INT64, -(INT64_C(1) << 53)));
    add(plant, "UInt64", SCALAR(UInt64, UINT64, UINT64_C(1) << 53));
    add(plant, "Float", SCALAR(Float, FLOAT, 1.5F));
    add(plant, "Double", NUMBER(0.1));
    add(plant, "String", SCALAR(String, STRING, UA_STRING("it's \"4,2 °K\"\n<b>\\")));
    add(plant, "DateTime", SCALAR(DateTime, DATETIME, to_date_time(1640995200 * SECOND)));
    add(plant, "Guid", SCALAR(Guid, GUID, UA_GUID("01234567-89ab-cdef-0123-456789abcdef")));
    add(plant, "ByteString", SCALAR(ByteString, BYTESTRING, {4, (UA_Byte[]){0x00, 0x01, 0xfe, 0xff}}));
    add(plant, "XmlElement", SCALAR(XmlElement, XMLELEMENT, UA_STRING("<a b=\"c\"/>")));
    add(plant, "NodeId", SCALAR(NodeId, NODEID, UA_NODEID_NUMERIC(0, UA_NS0ID_OBJECTSFOLDER)));
    add(plant, "ExpandedNodeId",
        SCALAR(ExpandedNodeId, EXPANDEDNODEID, {UA_NODEID_NUMERIC(0, 7), UA_STRING("urn:scits:elsewhere"), 0}));
    add(plant, "StatusCode", SCALAR(StatusCode, STATUSCODE, UA_STATUSCODE_BADOUTOFRANGE));
    add(plant, "QualifiedName", SCALAR(QualifiedName, QUALIFIEDNAME, UA_QUALIFIEDNAME(1, "Name")));
    add(plant, "LocalizedText", SCALAR(LocalizedText, LOCALIZEDTEXT, UA_LOCALIZEDTEXT("de", "Kühlung")));
    add(plant, "ExtensionObject", SCALAR(Range, RANGE, {.low = 1, .high = 2}));
    add(plant, "DataValue", SCALAR(DataValue, DATAVALUE, {.hasValue = true, .value = NUMBER(2.5)}));
    /* A variant may hold variants only as an array. */
    add(plant, "Variant", ARRAY(Variant, VARIANT, 2, NUMBER(1), SCALAR(String, STRING, UA_STRING("two"))));
    add(plant, "DiagnosticInfo",
        SCALAR(DiagnosticInfo, DIAGNOSTICINFO, {.hasAdditionalInfo = true, .additionalInfo = UA_STRING("details")}));
}

static void add_awkward_values(const Plant *plant)
{
    add(plant, "DoubleArray", ARRAY(Double, DOUBLE, 3, 1, 2.5, -3));
    add(plant, "StringArray", ARRAY(String, STRING, 2, UA_STRING("a"), UA_STRING("b,c")));
    add(plant, "EmptyArray", (UA_Variant){.type = &UA_TYPES[UA_TYPES_DOUBLE], .data = UA_EMPTY_ARRAY_SENTINEL});
    UA_Variant matrix = ARRAY(Int32, INT32, 6, 1, 2, 3, 4, 5, 6);
    matrix.arrayDimensions = (UA_UInt32[]){2, 3};
    matrix.arrayDimensionsSize = 2;
    add(plant, "Matrix", matrix);
    add(plant, "Empty", (UA_Variant){0});
    add(plant, "NaN", NUMBER(NAN));
    add(plant, "Infinity", NUMBER(INFINITY));
    add(plant, "NegativeInfinity", NUMBER(-INFINITY));
    add(plant, "HugeUInt64", SCALAR(UInt64, UINT64, UINT64_MAX));
    add(plant, "HugeInt64", SCALAR(Int64, INT64, (INT64_C(1) << 53) + 1));
    static UA_Byte letters[LONG_STRING_SIZE];
    memset(letters, 'x', sizeof letters);
    add(plant, "LongString", SCALAR(String, STRING, {sizeof letters, letters}));
}

static void add_statuses_and_times(const Plant *plant)
{
    const UA_StatusCode at_high_limit = UA_STATUSCODE_INFOTYPE_DATAVALUE | 0x200;
    add_data_value(plant, "Bad", since_start(plant, NUMBER(1), UA_STATUSCODE_BADSENSORFAILURE));
    add_data_value(plant, "Uncertain", since_start(plant, NUMBER(2), UA_STATUSCODE_UNCERTAINLASTUSABLEVALUE));
    add_data_value(plant, "GoodWithInfoBits", since_start(plant, NUMBER(3), at_high_limit));
    add_data_value(plant, "GoodClamped", since_start(plant, NUMBER(4), UA_STATUSCODE_GOODCLAMPED));
    /* The null time. open62541 would replace an absent one with the present. */
    add_data_value(plant, "NoSourceTime", (UA_DataValue){.value = NUMBER(5), .sourceTimestamp = 0});
    add_data_value(plant, "Year1601", (UA_DataValue){.value = NUMBER(6), .sourceTimestamp = UA_DATETIME_SEC});
    add_data_value(plant, "Year9999", (UA_DataValue){.value = NUMBER(7), .sourceTimestamp = to_date_time(253370764800 * SECOND)});
}

static void add_cycle(const Plant *plant)
{
    UA_NodeId oddities = opcua_add_folders(plant->server, plant->namespace_index, FOLDER);
    UA_NodeId loop = opcua_add_folders(plant->server, plant->namespace_index, FOLDER "Loop/");
    must(UA_Server_addReference(plant->server, loop, UA_NODEID_NUMERIC(0, UA_NS0ID_ORGANIZES), UA_EXPANDEDNODEID_NODEID(oddities),
                                true),
         "add a cycle");
    UA_NodeId_clear(&oddities);
    UA_NodeId_clear(&loop);
}

void oddities_add(Plant *plant)
{
    add_built_in_types(plant);
    add_awkward_values(plant);
    add_statuses_and_times(plant);
    add_cycle(plant);
    char name[] = "a;b=c 'd' \"e\"/<b>ü温";
    add_node(plant, UA_NODEID_STRING(plant->namespace_index, name), name, since_start(plant, NUMBER(8), UA_STATUSCODE_GOOD));
}

/* Not with a one-shot timer: open62541 1.4 divides by its interval of 0 if a client subscribes shortly before it is due.
 * https://github.com/open62541/open62541/pull/7861 */
void oddities_advance(Plant *plant, int64_t now)
{
    if (plant->options.oddities && !plant->has_late_node && now - plant->started >= LATE) {
        add(plant, "Late", NUMBER(9));
        plant->has_late_node = true;
    }
}
