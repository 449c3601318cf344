/* The running server, and the parts that set it up. */
#pragma once

#include "opcua_server.h"
#include "options.h"
#include "signals.h"

#define PLANT_NAMESPACE "urn:scits:plant"

typedef struct Plant Plant;

typedef struct {
    const Plant *plant;
    const Signal *signal;
    UA_NodeId node;
    uint32_t watchers; /* monitored items */
} Sensor;

struct Plant {
    Options options;
    UA_Server *server;
    UA_UInt16 namespace_index;
    Sensor *sensors;
    size_t sensor_count, watchers;
    Signal load_signal;
    int64_t tick_length;
    int64_t started;
    int64_t time; /* the latest tick that clients can see; behind the clock while the plant catches up */
    bool has_late_node;
};

static inline UA_DateTime to_date_time(int64_t micros)
{
    return micros * UA_DATETIME_USEC + UA_DATETIME_UNIX_EPOCH;
}

/* sensors.c */
void sensors_add(Plant *plant, int64_t now);
/* Moves on to the next tick, if it is due, and notifies subscribers. */
void sensors_advance(Plant *plant, int64_t now);
void sensors_free(Plant *plant);
/* NULL if the node is no sensor. */
Sensor *sensor_of(const Plant *plant, const UA_NodeId *node, void *node_context);
UA_StatusCode sensor_read(const Sensor *sensor, int64_t tick, UA_Variant *value);

/* history.c */
void history_serve(Plant *plant);

/* oddities.c */
void oddities_add(Plant *plant);
void oddities_advance(Plant *plant, int64_t now);

/* capacity.c */
void capacity_configure(UA_ServerConfig *config, const Options *options);
void capacity_advertise(const Plant *plant);

/* security.c: adds the policies, the endpoints and the logins. */
void security_configure(UA_ServerConfig *config, const Options *options);

/* request_filter.c: for --advertise and --no-subscriptions. */
void request_filter_install(UA_ServerConfig *config, const Options *options);
