/* The sensors as OPC UA variables. They hold no value: each read computes the one of the plant's current tick. */
#include <stdio.h>
#include <stdlib.h>

#include "experiment.h"
#include "plant.h"

static const UA_DataType *type_of(Kind kind)
{
    static const int types[] = {[KIND_DOUBLE] = UA_TYPES_DOUBLE,
                                [KIND_BOOLEAN] = UA_TYPES_BOOLEAN,
                                [KIND_COUNTER] = UA_TYPES_UINT32,
                                [KIND_STATE] = UA_TYPES_STRING};
    return &UA_TYPES[types[kind]];
}

Sensor *sensor_of(const Plant *plant, const UA_NodeId *node, void *node_context)
{
    return node->namespaceIndex == plant->namespace_index ? node_context : NULL;
}

UA_StatusCode sensor_read(const Sensor *sensor, int64_t tick, UA_Variant *value)
{
    const Plant *plant = sensor->plant;
    const Signal *signal = sensor->signal;
    size_t index = (size_t)(sensor - plant->sensors);
    int64_t time = tick * signal->period;
    if (signal == &WARMING_COLD_PLATE)
        time += (EXCURSION_SECOND - plant->options.excursion_second) * SECOND;
    double number =
        plant->options.load ? load_value(index, tick) : signal_value(signal, (uint64_t)plant->options.seed, index, time);
    const UA_DataType *type = type_of(signal->kind);
    switch (signal->kind) {
    case KIND_BOOLEAN:
        return UA_Variant_setScalarCopy(value, &(UA_Boolean){number != 0}, type);
    case KIND_COUNTER:
        return UA_Variant_setScalarCopy(value, &(UA_UInt32){(UA_UInt32)number}, type);
    case KIND_STATE: {
        UA_String name = UA_STRING((char *)state_name(number));
        return UA_Variant_setScalarCopy(value, &name, type);
    }
    default:
        return UA_Variant_setScalarCopy(value, &number, type);
    }
}

static UA_StatusCode on_read(UA_Server *server, const UA_NodeId *session, void *session_context, const UA_NodeId *node,
                             void *node_context, UA_Boolean wants_source_time, const UA_NumericRange *range, UA_DataValue *value)
{
    if (range)
        return UA_STATUSCODE_BADINDEXRANGENODATA;
    const Sensor *sensor = node_context;
    int64_t tick = sensor->plant->time / sensor->signal->period;
    value->hasValue = value->hasSourceTimestamp = true;
    value->sourceTimestamp = to_date_time(tick * sensor->signal->period);
    return sensor_read(sensor, tick, &value->value);
}

/* Only the plant may write, and only because a write makes open62541 read the node for its subscribers. */
static UA_StatusCode on_write(UA_Server *server, const UA_NodeId *session, void *session_context, const UA_NodeId *node,
                              void *node_context, const UA_NumericRange *range, const UA_DataValue *value)
{
    return UA_STATUSCODE_GOOD;
}

static void on_watch(UA_Server *server, const UA_NodeId *session, void *session_context, const UA_NodeId *node,
                     void *node_context, UA_UInt32 attribute, UA_Boolean removed)
{
    Plant *plant = UA_Server_getConfig(server)->context;
    Sensor *sensor = sensor_of(plant, node, node_context);
    if (sensor) {
        sensor->watchers += removed ? -1 : 1;
        plant->watchers += removed ? -1 : 1;
    }
}

static void add_variable(const Plant *plant, Sensor *sensor, const char *name)
{
    const Signal *signal = sensor->signal;
    UA_VariableAttributes attributes = UA_VariableAttributes_default;
    attributes.dataType = type_of(signal->kind)->typeId;
    attributes.valueRank = UA_VALUERANK_SCALAR;
    attributes.historizing = !plant->options.no_history;
    attributes.accessLevel = UA_ACCESSLEVELMASK_READ | (attributes.historizing ? UA_ACCESSLEVELMASK_HISTORYREAD : 0);
    UA_NodeId folder = opcua_add_folders(plant->server, plant->namespace_index, signal->path);
    UA_NodeId type = UA_NODEID_NUMERIC(0, signal->unit ? UA_NS0ID_BASEANALOGTYPE : UA_NS0ID_BASEDATAVARIABLETYPE);
    must(UA_Server_addDataSourceVariableNode(plant->server, sensor->node, folder, UA_NODEID_NUMERIC(0, UA_NS0ID_ORGANIZES),
                                             UA_QUALIFIEDNAME(plant->namespace_index, (char *)name), type, attributes,
                                             (UA_DataSource){on_read, on_write}, sensor, NULL),
         "add a sensor");
    UA_NodeId_clear(&folder);
    if (signal->unit)
        opcua_add_unit(plant->server, sensor->node, signal->path, signal->unit);
}

void sensors_add(Plant *plant, int64_t now)
{
    const Options *options = &plant->options;
    plant->load_signal = (Signal){.path = "Load/", .kind = KIND_DOUBLE, .period = options->load_period};
    plant->tick_length = options->load ? options->load_period : EXPERIMENT_TICK;
    plant->started = now;
    plant->time = now - now % plant->tick_length;
    plant->sensor_count = options->load ? (size_t)options->load : EXPERIMENT_SIZE;
    plant->sensors = calloc(plant->sensor_count, sizeof(Sensor));
    if (!plant->sensors)
        die(EXIT_FAILED, "no memory for %zu sensors", plant->sensor_count);

    for (size_t i = 0; i < plant->sensor_count; i++) {
        Sensor *sensor = &plant->sensors[i];
        if (options->load) {
            char name[24];
            snprintf(name, sizeof name, "S%zu", i);
            *sensor = (Sensor){plant, &plant->load_signal, UA_NODEID_NUMERIC(plant->namespace_index, (UA_UInt32)i + 1), 0};
            add_variable(plant, sensor, name);
        } else {
            const Signal *signal = i == 0 && options->excursion ? &WARMING_COLD_PLATE : &EXPERIMENT[i];
            *sensor = (Sensor){plant, signal, opcua_path_node(plant->namespace_index, signal->path), 0};
            add_variable(plant, sensor, strrchr(signal->path, '/') + 1);
        }
    }
    UA_Server_getConfig(plant->server)->monitoredItemRegisterCallback = on_watch;
}

void sensors_advance(Plant *plant, int64_t now)
{
    if (now - plant->time < plant->tick_length)
        return;
    if (plant->watchers == 0) { /* nobody would miss the ticks between */
        plant->time = now - now % plant->tick_length;
        return;
    }
    plant->time += plant->tick_length;
    UA_WriteValue nudge = {.attributeId = UA_ATTRIBUTEID_VALUE};
    for (const Sensor *sensor = plant->sensors; sensor < plant->sensors + plant->sensor_count; sensor++) {
        if (sensor->watchers > 0 && plant->time % sensor->signal->period == 0) {
            nudge.nodeId = sensor->node;
            must(UA_Server_write(plant->server, &nudge), "update a sensor");
        }
    }
}

void sensors_free(Plant *plant)
{
    for (size_t i = 0; i < plant->sensor_count; i++)
        UA_NodeId_clear(&plant->sensors[i].node);
    free(plant->sensors);
}
