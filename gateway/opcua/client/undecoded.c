#include "undecoded.h"

// NOLINTBEGIN(misc-no-recursion): values nest, and open62541's decoder has bounded their depth.
static bool any_holds_undecoded(const void *values, size_t count, const UA_DataType *type)
{
    for (size_t i = 0; i < count; i++) {
        if (holds_undecoded((const uint8_t *)values + i * type->memSize, type)) {
            return true;
        }
    }
    return false;
}

static bool member_holds_undecoded(const uint8_t *structure, const UA_DataType *type)
{
    const uint8_t *at = structure;
    for (size_t i = 0; i < type->membersSize; i++) {
        const UA_DataTypeMember *member = &type->members[i];
        at += member->padding;
        const void *values = at;
        size_t count = 1;
        if (member->isArray) {
            memcpy(&count, at, sizeof count);
            memcpy((void *)&values, at + sizeof count, sizeof values);
        }
        at += member->isArray ? sizeof count + sizeof values : member->memberType->memSize;
        if (any_holds_undecoded(values, count, member->memberType)) {
            return true;
        }
    }
    return false;
}

bool holds_undecoded(const void *value, const UA_DataType *type)
{
    const UA_ExtensionObject *object = value;
    const UA_Variant *variant = value;
    switch (type->typeKind) {
    case UA_DATATYPEKIND_EXTENSIONOBJECT:
        if (object->encoding < UA_EXTENSIONOBJECT_DECODED) {
            return object->encoding == UA_EXTENSIONOBJECT_ENCODED_BYTESTRING;
        }
        return holds_undecoded(object->content.decoded.data, object->content.decoded.type);
    case UA_DATATYPEKIND_VARIANT:
        return variant->type &&
               any_holds_undecoded(variant->data, UA_Variant_isScalar(variant) ? 1 : variant->arrayLength, variant->type);
    case UA_DATATYPEKIND_DATAVALUE:
        return holds_undecoded(&((const UA_DataValue *)value)->value, &UA_TYPES[UA_TYPES_VARIANT]);
    case UA_DATATYPEKIND_STRUCTURE:
        return member_holds_undecoded(value, type);
    default:
        return false;
    }
}
// NOLINTEND(misc-no-recursion)
