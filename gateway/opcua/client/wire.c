#include "wire.h"

#include <errno.h>
#include <open62541/types_generated_handling.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static Writer reply;
static uint32_t reply_id;

void die(const char *reason)
{
    fprintf(stderr, "scits-opcua: %s\n", reason);
    _exit(EXIT_BROKEN);
}

static uint8_t *take_bytes(Reader *reader, size_t size)
{
    if (reader->broken || size > reader->left) {
        reader->broken = true;
        return NULL;
    }
    reader->at += size;
    reader->left -= size;
    return reader->at - size;
}

static void take_into(Reader *reader, void *target, size_t size)
{
    const uint8_t *bytes = take_bytes(reader, size);
    if (bytes) {
        memcpy(target, bytes, size);
    }
}

uint32_t take_u32(Reader *reader)
{
    uint32_t value = 0;
    take_into(reader, &value, sizeof value);
    return value;
}

int64_t take_i64(Reader *reader)
{
    int64_t value = 0;
    take_into(reader, &value, sizeof value);
    return value;
}

double take_double(Reader *reader)
{
    double value = 0;
    take_into(reader, &value, sizeof value);
    return value;
}

UA_String take_string(Reader *reader)
{
    size_t length = take_u32(reader);
    uint8_t *bytes = take_bytes(reader, length);
    return bytes && length > 0 ? (UA_String){length, bytes} : UA_STRING_NULL;
}

void take_copy(Reader *reader, UA_String *target)
{
    UA_String text = take_string(reader);
    UA_String_clear(target);
    UA_String_copy(&text, target);
}

UA_NodeId take_node(Reader *reader)
{
    UA_NodeId node = UA_NODEID_NULL;
    UA_String text = take_string(reader);
    return text.length > 0 && UA_NodeId_parse(&node, text) == UA_STATUSCODE_GOOD ? node : UA_NODEID_NULL;
}

void *take_array(Reader *reader, size_t *count, const UA_DataType *type)
{
    *count = take_u32(reader);
    if (*count > reader->left / sizeof(uint32_t)) {
        reader->broken = true;
        *count = 0;
    }
    void *elements = UA_Array_new(*count, type);
    if (!elements) {
        die("out of memory");
    }
    return elements;
}

size_t put_space(Writer *writer, size_t size)
{
    if (writer->full || size > WIRE_MAX_FRAME - writer->size) {
        writer->full = true;
        return 0;
    }
    if (writer->size + size > writer->capacity) {
        writer->capacity = 2 * (writer->size + size);
        uint8_t *larger = realloc(writer->data, writer->capacity);
        if (!larger) {
            die("out of memory");
        }
        writer->data = larger;
    }
    writer->size += size;
    return writer->size - size;
}

static void put_bytes(Writer *writer, const void *bytes, size_t size)
{
    size_t offset = put_space(writer, size);
    if (size > 0 && !writer->full) {
        memcpy(writer->data + offset, bytes, size);
    }
}

void put_u32(Writer *writer, uint32_t value)
{
    put_bytes(writer, &value, sizeof value);
}

void put_i64(Writer *writer, int64_t value)
{
    put_bytes(writer, &value, sizeof value);
}

void put_double(Writer *writer, double value)
{
    put_bytes(writer, &value, sizeof value);
}

void put_string(Writer *writer, UA_String text)
{
    put_u32(writer, (uint32_t)text.length);
    put_bytes(writer, text.data, text.length);
}

void put_node(Writer *writer, const UA_NodeId *node)
{
    UA_String text = UA_STRING_NULL;
    UA_NodeId_print(node, &text);
    put_string(writer, text);
    UA_String_clear(&text);
}

void put_status(Writer *writer, UA_StatusCode status)
{
    put_u32(writer, status);
    if (status != UA_STATUSCODE_GOOD) {
        put_string(writer, UA_STRING((char *)UA_StatusCode_name(status)));
    }
}

Writer *reply_begin(uint32_t id, UA_StatusCode status, bool session_lost)
{
    reply.size = 0;
    reply.full = false;
    reply_id = id;
    put_u32(&reply, 0);
    put_u32(&reply, id);
    put_status(&reply, status);
    put_u32(&reply, session_lost);
    return &reply;
}

void reply_send(void)
{
    if (reply.full) {
        reply_begin(reply_id, UA_STATUSCODE_BADRESPONSETOOLARGE, false);
    }
    uint32_t length = (uint32_t)(reply.size - sizeof length);
    memcpy(reply.data, &length, sizeof length);
    for (size_t sent = 0; sent < reply.size;) {
        ssize_t written = write(STDOUT_FILENO, reply.data + sent, reply.size - sent);
        if (written < 0 && errno != EINTR) {
            return; // The gateway is gone. Its closed input ends the program, once the session is closed.
        }
        sent += written > 0 ? (size_t)written : 0;
    }
}
