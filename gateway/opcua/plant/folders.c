/* Turns paths such as Magnets/Pinch/Current into folders and node ids. */
#include <stdio.h>

#include "plant.h"

UA_NodeId path_node(const Plant *plant, const char *path)
{
    UA_NodeId node = UA_NODEID_STRING_ALLOC(plant->namespace_index, path);
    for (size_t i = 0; i < node.identifier.string.length; i++)
        if (node.identifier.string.data[i] == '/')
            node.identifier.string.data[i] = '.';
    return node;
}

UA_NodeId add_folders(const Plant *plant, const char *path)
{
    UA_NodeId parent = UA_NODEID_NUMERIC(0, UA_NS0ID_OBJECTSFOLDER);
    for (const char *name = path, *slash; (slash = strchr(name, '/')) != NULL; name = slash + 1) {
        char prefix[128];
        snprintf(prefix, sizeof prefix, "%.*s", (int)(slash - path), path);
        UA_NodeId folder = path_node(plant, prefix);
        UA_NodeClass existing;
        if (UA_Server_readNodeClass(plant->server, folder, &existing) != UA_STATUSCODE_GOOD)
            must(UA_Server_addObjectNode(plant->server, folder, parent, UA_NODEID_NUMERIC(0, UA_NS0ID_ORGANIZES),
                                         UA_QUALIFIEDNAME(plant->namespace_index, prefix + (name - path)),
                                         UA_NODEID_NUMERIC(0, UA_NS0ID_FOLDERTYPE), UA_ObjectAttributes_default, NULL, NULL),
                 "add a folder");
        UA_NodeId_clear(&parent);
        parent = folder;
    }
    return parent;
}
