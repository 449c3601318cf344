/* Edits requests before open62541 sees them, for two habits that it has no setting for. It always echoes the address
 * that a client asks about, and it always has subscriptions. Only unsecured requests can be edited; discovery is unsecured. */
#include "plant.h"

/* A chunk begins with its kind, its size, four ids and, as a four-byte node id, the type of its request. */
enum { SIZE_OFFSET = 4, TYPE_OFFSET = 24, BODY_OFFSET = 28 };

/* The network callback has no room for a context of ours, and a process has one plant. */
static struct {
    const Options *options;
    UA_StatusCode (*open)(UA_ConnectionManager *, const UA_KeyValueMap *, void *, void *,
                          UA_ConnectionManager_connectionCallback);
    UA_ConnectionManager_connectionCallback deliver;
} filter;

static size_t read_uint32(const UA_Byte *bytes)
{
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (size_t)bytes[3] << 24;
}

static bool is_request(UA_ByteString chunk, size_t type)
{
    return memcmp(chunk.data, "MSGF", 4) == 0 && read_uint32(chunk.data + TYPE_OFFSET) == (type << 16 | 1);
}

/* Both discovery requests are a header, the address, and two lists of filters. Zeros make all three empty,
 * and open62541 ignores the bytes that are left over. */
static void forget_address(UA_ByteString chunk)
{
    UA_ByteString body = {chunk.length - BODY_OFFSET, chunk.data + BODY_OFFSET};
    UA_RequestHeader header;
    if (UA_decodeBinary(&body, &header, &UA_TYPES[UA_TYPES_REQUESTHEADER], NULL) != UA_STATUSCODE_GOOD)
        return;
    size_t header_size = UA_calcSizeBinary(&header, &UA_TYPES[UA_TYPES_REQUESTHEADER]);
    if (header_size < body.length)
        memset(body.data + header_size, 0, body.length - header_size);
    UA_RequestHeader_clear(&header);
}

static void edit(UA_ByteString chunk)
{
    if (filter.options->advertise && (is_request(chunk, UA_NS0ID_GETENDPOINTSREQUEST_ENCODING_DEFAULTBINARY) ||
                                      is_request(chunk, UA_NS0ID_FINDSERVERSREQUEST_ENCODING_DEFAULTBINARY)))
        forget_address(chunk);
    if (filter.options->no_subscriptions && is_request(chunk, UA_NS0ID_CREATESUBSCRIPTIONREQUEST_ENCODING_DEFAULTBINARY))
        memset(chunk.data + TYPE_OFFSET + 2, 0xff, 2); /* the type of no service */
}

/* Sees the chunks that arrive whole, as small requests do. */
static void on_receive(UA_ConnectionManager *manager, uintptr_t connection, void *application, void **context,
                       UA_ConnectionState state, const UA_KeyValueMap *parameters, UA_ByteString received)
{
    for (size_t offset = 0, size; received.length - offset >= BODY_OFFSET; offset += size) {
        size = read_uint32(received.data + offset + SIZE_OFFSET);
        if (size < BODY_OFFSET || size > received.length - offset)
            break;
        edit((UA_ByteString){size, received.data + offset});
    }
    filter.deliver(manager, connection, application, context, state, parameters, received);
}

static UA_StatusCode open_filtered(UA_ConnectionManager *manager, const UA_KeyValueMap *parameters, void *application,
                                   void *context, UA_ConnectionManager_connectionCallback deliver)
{
    filter.deliver = deliver;
    return filter.open(manager, parameters, application, context, on_receive);
}

void request_filter_install(UA_ServerConfig *config, const Options *options)
{
    const UA_String tcp = UA_STRING_STATIC("tcp");
    filter.options = options;
    for (UA_EventSource *source = config->eventLoop->eventSources; source; source = source->next) {
        UA_ConnectionManager *manager = (UA_ConnectionManager *)source;
        if (source->eventSourceType == UA_EVENTSOURCETYPE_CONNECTIONMANAGER && UA_String_equal(&manager->protocol, &tcp)) {
            filter.open = manager->openConnection;
            manager->openConnection = open_filtered;
        }
    }
}
