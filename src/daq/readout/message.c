#include "message.h"

#include <string.h>

#define MAGIC "RO"
#define VERSION 1

Message *message_post(Outbox outbox, MessageType type, uint32_t tag, uint64_t run, size_t size)
{
    Message *message = outbox.next(outbox.context);
    message->size = MESSAGE_HEADER + size;
    memcpy(message->magic, MAGIC, sizeof message->magic);
    message->version = VERSION;
    message->type = (uint8_t)type;
    message->tag = tag;
    message->run = run;
    return message;
}

static bool is_frame_size(uint32_t size)
{
    return size >= MIN_FRAME && size <= MAX_FRAME;
}

static bool is_request(const Request *request)
{
    return request->links > 0 && request->links <= ALL_LINKS && is_frame_size(request->frame_size);
}

static bool is_status(const Status *status)
{
    return status->oldest <= status->triggers && status->triggers <= INT64_MAX &&
           (!status->event_limit || status->triggers <= status->event_limit) && is_fragment_size(status->fragment_size) &&
           is_frame_size(status->frame_size);
}

bool message_is_valid(const Message *message)
{
    if (message->size < MESSAGE_HEADER || message->size > MAX_DATAGRAM ||
        memcmp(message->magic, MAGIC, sizeof message->magic) != 0 || message->version != VERSION)
        return false;
    const size_t body = message->size - MESSAGE_HEADER;
    switch (message->type) {
    case MESSAGE_QUERY:
        return body == 0;
    case MESSAGE_REQUEST:
        return body == sizeof(Request) && is_request(&message->request);
    case MESSAGE_DELETE:
        return body > 0 && body <= sizeof message->ids && body % sizeof *message->ids == 0;
    case MESSAGE_PROGRAM:
        return body == sizeof message->fragment_size && is_fragment_size(message->fragment_size);
    case MESSAGE_STATUS:
        return body == sizeof(Status) && is_status(&message->status);
    case MESSAGE_PART:
        return message->size > PART_HEADERS && body % WORD == 0;
    case MESSAGE_DELETED:
        return body == sizeof message->unknown_count && message->unknown_count <= DELETE_GROUP;
    case MESSAGE_UNKNOWN:
        return body == sizeof message->unknown_id;
    default:
        return false;
    }
}
