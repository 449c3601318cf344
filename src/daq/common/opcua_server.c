#include "opcua_server.h"

#include <stdio.h>
#include <sys/random.h>

#include <open62541/server_config_default.h>

#include "problem.h"

#define MAX_PATH 160

void must(UA_StatusCode status, const char *action)
{
    if (status != UA_STATUSCODE_GOOD)
        die(EXIT_FAILED, "could not %s: %s", action, UA_StatusCode_name(status));
}

OpcUaUrl opcua_url(const char *host, int port)
{
    OpcUaUrl url;
    bool ipv6 = strchr(host, ':') != NULL;
    snprintf(url.text, sizeof url.text, ipv6 ? "opc.tcp://[%s]:%d" : "opc.tcp://%s:%d", host, port);
    return url;
}

__attribute__((format(printf, 4, 0))) static void on_log(void *least_level, UA_LogLevel level, UA_LogCategory category,
                                                         const char *format, va_list arguments)
{
    if (level >= (uintptr_t)least_level) {
        vfprintf(stderr, format, arguments);
        fputc('\n', stderr);
    }
}

UA_Logger *opcua_logger(bool verbose)
{
    static UA_Logger talkative = {.log = on_log, .context = (void *)UA_LOGLEVEL_INFO};
    static UA_Logger quiet = {.log = on_log, .context = (void *)UA_LOGLEVEL_FATAL};
    return verbose ? &talkative : &quiet;
}

void opcua_set_only_url(UA_String **urls, size_t *count, const char *url)
{
    UA_String text = UA_STRING((char *)url);
    UA_Array_delete(*urls, *count, &UA_TYPES[UA_TYPES_STRING]);
    *count = 1;
    must(UA_Array_copy(&text, 1, (void **)urls, &UA_TYPES[UA_TYPES_STRING]), "set the address");
}

void opcua_configure(UA_ServerConfig *config, const char *url, const char *application_uri, const char *name)
{
    must(UA_ServerConfig_setBasics(config), "configure the server");
    opcua_set_only_url(&config->serverUrls, &config->serverUrlsSize, url);
    UA_ApplicationDescription_clear(&config->applicationDescription);
    config->applicationDescription = (UA_ApplicationDescription){.applicationUri = UA_STRING_ALLOC(application_uri),
                                                                 .productUri = UA_STRING_ALLOC("urn:scits"),
                                                                 .applicationName = UA_LOCALIZEDTEXT_ALLOC("en", name),
                                                                 .applicationType = UA_APPLICATIONTYPE_SERVER};
}

UA_Server *opcua_new_server(UA_ServerConfig *config)
{
    UA_Server *server = UA_Server_newWithConfig(config);
    /* open62541 has just seeded the source of its session tokens with the time of day, which a client could guess. */
    uint64_t seed;
    if (getrandom(&seed, sizeof seed, 0) != sizeof seed)
        die(EXIT_FAILED, "the system gives no random numbers");
    UA_random_seed(seed);
    return server;
}

static UA_Boolean refuse_new_node(UA_Server *server, UA_AccessControl *control, const UA_NodeId *session, void *session_context,
                                  const UA_AddNodesItem *item)
{
    return false;
}

static UA_Boolean refuse_deletion(UA_Server *server, UA_AccessControl *control, const UA_NodeId *session, void *session_context,
                                  const UA_DeleteNodesItem *item)
{
    return false;
}

static UA_Boolean refuse_new_reference(UA_Server *server, UA_AccessControl *control, const UA_NodeId *session,
                                       void *session_context, const UA_AddReferencesItem *item)
{
    return false;
}

static UA_Boolean refuse_unlinking(UA_Server *server, UA_AccessControl *control, const UA_NodeId *session, void *session_context,
                                   const UA_DeleteReferencesItem *item)
{
    return false;
}

void opcua_fix_address_space(UA_ServerConfig *config)
{
    config->accessControl.allowAddNode = refuse_new_node;
    config->accessControl.allowDeleteNode = refuse_deletion;
    config->accessControl.allowAddReference = refuse_new_reference;
    config->accessControl.allowDeleteReference = refuse_unlinking;
}

UA_NodeId opcua_path_node(UA_UInt16 namespace_index, const char *path)
{
    UA_NodeId node = UA_NODEID_STRING_ALLOC(namespace_index, path);
    for (size_t i = 0; i < node.identifier.string.length; i++)
        if (node.identifier.string.data[i] == '/')
            node.identifier.string.data[i] = '.';
    return node;
}

UA_NodeId opcua_add_folders(UA_Server *server, UA_UInt16 namespace_index, const char *path)
{
    UA_NodeId parent = UA_NODEID_NUMERIC(0, UA_NS0ID_OBJECTSFOLDER);
    for (const char *name = path, *slash; (slash = strchr(name, '/')) != NULL; name = slash + 1) {
        char prefix[MAX_PATH];
        snprintf(prefix, sizeof prefix, "%.*s", (int)(slash - path), path);
        UA_NodeId folder = opcua_path_node(namespace_index, prefix);
        UA_NodeClass existing;
        if (UA_Server_readNodeClass(server, folder, &existing) != UA_STATUSCODE_GOOD)
            must(UA_Server_addObjectNode(server, folder, parent, UA_NODEID_NUMERIC(0, UA_NS0ID_ORGANIZES),
                                         UA_QUALIFIEDNAME(namespace_index, prefix + (name - path)),
                                         UA_NODEID_NUMERIC(0, UA_NS0ID_FOLDERTYPE), UA_ObjectAttributes_default, NULL, NULL),
                 "add a folder");
        UA_NodeId_clear(&parent);
        parent = folder;
    }
    return parent;
}

void opcua_add_unit(UA_Server *server, UA_NodeId variable, const char *path, const Unit *unit)
{
    UA_EUInformation information = {.namespaceUri = UA_STRING("http://www.opcfoundation.org/UA/units/un/cefact"),
                                    .unitId = unit->code ? 0 : -1,
                                    .displayName = UA_LOCALIZEDTEXT("en", (char *)unit->symbol)};
    for (const char *letter = unit->code; letter && *letter; letter++)
        information.unitId = information.unitId << 8 | *letter;

    UA_VariableAttributes attributes = UA_VariableAttributes_default;
    attributes.dataType = UA_TYPES[UA_TYPES_EUINFORMATION].typeId;
    UA_Variant_setScalar(&attributes.value, &information, &UA_TYPES[UA_TYPES_EUINFORMATION]);
    char property[MAX_PATH];
    snprintf(property, sizeof property, "%s/EngineeringUnits", path);
    UA_NodeId node = opcua_path_node(variable.namespaceIndex, property);
    must(UA_Server_addVariableNode(server, node, variable, UA_NODEID_NUMERIC(0, UA_NS0ID_HASPROPERTY),
                                   UA_QUALIFIEDNAME(0, "EngineeringUnits"), UA_NODEID_NUMERIC(0, UA_NS0ID_PROPERTYTYPE),
                                   attributes, NULL, NULL),
         "add a unit");
    UA_NodeId_clear(&node);
}
