/* What the OPC UA servers here have in common. A failure of any of these ends the program. */
#pragma once

#include <open62541/server.h>

#include "unit.h"

/* Dies with "could not ACTION" unless the status is good. */
void must(UA_StatusCode status, const char *action);

typedef struct {
    char text[1100];
} OpcUaUrl;

OpcUaUrl opcua_url(const char *host, int port);
UA_Logger *opcua_logger(bool verbose);

/* Gives a zeroed configuration, with its logger set, everything but policies, endpoints and logins. */
void opcua_configure(UA_ServerConfig *config, const char *url, const char *application_uri, const char *name);
/* NULL if open62541 refuses the config. */
UA_Server *opcua_new_server(UA_ServerConfig *config);
/* Call it after setting the logins, whose defaults let any client add and delete nodes. */
void opcua_fix_address_space(UA_ServerConfig *config);
void opcua_set_only_url(UA_String **urls, size_t *count, const char *url);

/* A node's id is its path under Objects, with dots for slashes. The caller clears it. */
UA_NodeId opcua_path_node(UA_UInt16 namespace_index, const char *path);
/* Adds the folders that lead to the path. Returns the last one's id, which the caller clears. */
UA_NodeId opcua_add_folders(UA_Server *server, UA_UInt16 namespace_index, const char *path);
void opcua_add_unit(UA_Server *server, UA_NodeId variable, const char *path, const Unit *unit);
