#include "text.h"

#include "undecoded.h"

#include <inttypes.h>
#include <math.h>
#include <open62541/types_generated_handling.h>
#include <stdio.h>
#include <stdlib.h>

enum { NUMBER_MAX = 40 };

static const char ELLIPSIS[] = "...";
static const char END_OF_CUT_ARRAY[] = ",\"...\"]";

static void append(Text *text, UA_String more)
{
    size_t room = text->limit - text->length;
    size_t size = more.length < room ? more.length : room;
    if (size > 0) {
        memcpy(text->bytes + text->length, more.data, size);
    }
    text->length += size;
    text->cut |= more.length > room;
}

static void append_chars(Text *text, const char *more)
{
    append(text, UA_STRING((char *)more));
}

// With the fewest digits that read back as the same number.
static void append_real(Text *text, double value, bool single, bool quoted)
{
    char digits[NUMBER_MAX];
    if (!isfinite(value)) {
        const char *infinity = value > 0 ? "Infinity" : "-Infinity";
        snprintf(digits, sizeof digits, quoted ? "\"%s\"" : "%s", isnan(value) ? "NaN" : infinity);
    }
    for (int precision = single ? 6 : 15; isfinite(value) && precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (single ? strtof(digits, NULL) == (float)value : strtod(digits, NULL) == value) {
            break;
        }
    }
    append_chars(text, digits);
}

static void append_json(Text *text, const void *value, const UA_DataType *type, bool quoted)
{
    UA_String json = UA_STRING_NULL;
    if (UA_encodeJson(value, type, &json, NULL) != UA_STATUSCODE_GOOD) {
        text->cut = true;
    } else if (!quoted && json.length >= 2 && json.data[0] == '"') {
        append(text, (UA_String){json.length - 2, json.data + 1});
    } else {
        append(text, json);
    }
    UA_String_clear(&json);
}

static void append_string(Text *text, UA_String string, bool quoted)
{
    if (quoted) {
        string.length = string.length < text->limit ? string.length : text->limit;
        append_json(text, &string, &UA_TYPES[UA_TYPES_STRING], true);
    } else {
        append(text, string);
    }
}

static void append_node(Text *text, const UA_ExpandedNodeId *node, bool quoted)
{
    UA_String printed = UA_STRING_NULL;
    UA_ExpandedNodeId_print(node, &printed);
    append_string(text, printed, quoted);
    UA_String_clear(&printed);
}

static void append_status(Text *text, UA_StatusCode status, bool quoted)
{
    char code[NUMBER_MAX];
    snprintf(code, sizeof code, "0x%08" PRIX32, status);
    const char *name = UA_StatusCode_name(status);
    bool has_name = strcmp(name, UA_StatusCode_name(UINT32_MAX)) != 0;
    append_string(text, UA_STRING(has_name ? (char *)name : code), quoted);
}

static void append_encoded(Text *text, const UA_NodeId *type, const UA_ByteString *body)
{
    append_chars(text, "{\"TypeId\":");
    append_json(text, type, &UA_TYPES[UA_TYPES_NODEID], true);
    append_chars(text, ",\"Encoding\":1,\"Body\":");
    append_json(text, body, &UA_TYPES[UA_TYPES_BYTESTRING], true);
    append_chars(text, "}");
}

// A structure of the server's own as Base64. A value that only contains one is encoded whole in the same way.
static void append_undecoded(Text *text, const void *value, const UA_DataType *type)
{
    const UA_ExtensionObject *object = value;
    if (type->typeKind == UA_DATATYPEKIND_EXTENSIONOBJECT && object->encoding == UA_EXTENSIONOBJECT_ENCODED_BYTESTRING) {
        append_encoded(text, &object->content.encoded.typeId, &object->content.encoded.body);
        return;
    }
    UA_ByteString body = UA_BYTESTRING_NULL;
    text->cut |= UA_encodeBinary(value, type, &body) != UA_STATUSCODE_GOOD;
    append_encoded(text, UA_NodeId_isNull(&type->binaryEncodingId) ? &type->typeId : &type->binaryEncodingId, &body);
    UA_ByteString_clear(&body);
}

static void append_scalar(Text *text, const void *value, const UA_DataType *type, bool quoted)
{
    char digits[NUMBER_MAX];
    if (type == &UA_TYPES[UA_TYPES_EUINFORMATION]) {
        append_string(text, ((const UA_EUInformation *)value)->displayName.text, quoted);
        return;
    }
    if (holds_undecoded(value, type)) {
        append_undecoded(text, value, type);
        return;
    }
    switch (type->typeKind) {
    case UA_DATATYPEKIND_INT64:
        snprintf(digits, sizeof digits, "%" PRId64, *(const int64_t *)value);
        append_chars(text, digits);
        break;
    case UA_DATATYPEKIND_UINT64:
        snprintf(digits, sizeof digits, "%" PRIu64, *(const uint64_t *)value);
        append_chars(text, digits);
        break;
    case UA_DATATYPEKIND_FLOAT:
        append_real(text, *(const float *)value, true, quoted);
        break;
    case UA_DATATYPEKIND_DOUBLE:
        append_real(text, *(const double *)value, false, quoted);
        break;
    case UA_DATATYPEKIND_STRING:
    case UA_DATATYPEKIND_XMLELEMENT:
        append_string(text, *(const UA_String *)value, quoted);
        break;
    case UA_DATATYPEKIND_LOCALIZEDTEXT:
        append_string(text, ((const UA_LocalizedText *)value)->text, quoted);
        break;
    case UA_DATATYPEKIND_QUALIFIEDNAME:
        append_string(text, ((const UA_QualifiedName *)value)->name, quoted);
        break;
    case UA_DATATYPEKIND_STATUSCODE:
        append_status(text, *(const UA_StatusCode *)value, quoted);
        break;
    case UA_DATATYPEKIND_NODEID:
        append_node(text, &(UA_ExpandedNodeId){.nodeId = *(const UA_NodeId *)value}, quoted);
        break;
    case UA_DATATYPEKIND_EXPANDEDNODEID:
        append_node(text, value, quoted);
        break;
    default:
        append_json(text, value, type, quoted);
    }
}

static void append_array(Text *text, const UA_Variant *array)
{
    append_chars(text, "[");
    size_t whole = text->length;
    text->limit -= strlen(END_OF_CUT_ARRAY);
    for (size_t i = 0; i < array->arrayLength && !text->cut; i++) {
        whole = text->length;
        append_chars(text, i > 0 ? "," : "");
        append_scalar(text, (const uint8_t *)array->data + i * array->type->memSize, array->type, true);
    }
    text->limit += strlen(END_OF_CUT_ARRAY);
    if (text->cut) {
        text->length = whole;
        append_chars(text, whole > 1 ? END_OF_CUT_ARRAY : END_OF_CUT_ARRAY + strlen(","));
    } else {
        append_chars(text, "]");
    }
}

static void end_with_ellipsis(Text *text)
{
    size_t most = text->limit - strlen(ELLIPSIS);
    if (text->length > most) {
        text->length = most;
        // A UTF-8 character has at most three continuation bytes, and must not be split.
        for (int i = 0; i < 3 && (text->bytes[text->length] & 0xC0) == 0x80; i++) {
            text->length--;
        }
    }
    append_chars(text, ELLIPSIS);
}

UA_String text_of(const UA_Variant *value, size_t limit, Text *text)
{
    text->length = 0;
    text->limit = limit;
    text->cut = false;
    if (value->type && UA_Variant_isScalar(value)) {
        append_scalar(text, value->data, value->type, false);
        if (text->cut) {
            end_with_ellipsis(text);
        }
    } else if (value->type) {
        append_array(text, value);
    }
    return (UA_String){text->length, text->bytes};
}
