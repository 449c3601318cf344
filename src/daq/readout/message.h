/* The datagrams between a requester and a buffer. docs/readout.md gives the layout. */
#pragma once

#include <stddef.h>

#include "fragment.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "messages are these structures as they lie in memory");

/* A frame size is that of the IP packet, like an MTU. */
enum { MIN_FRAME = 576, STANDARD_FRAME = 1500, MAX_FRAME = 6144, IP_AND_UDP_HEADERS = 28, PART_HEADERS = 32 };
enum { MAX_DATAGRAM = MAX_FRAME - IP_AND_UDP_HEADERS, DELETE_GROUP = 100 };

typedef enum {
    MESSAGE_QUERY = 1,
    MESSAGE_REQUEST,
    MESSAGE_DELETE,
    MESSAGE_PROGRAM,
    MESSAGE_STATUS = 129,
    MESSAGE_PART,
    MESSAGE_DELETED,
    MESSAGE_UNKNOWN,
} MessageType;

typedef struct {
    uint64_t id;
    uint32_t links; /* a bit for each */
    uint32_t frame_size;
} Request;

typedef struct {
    uint64_t oldest, triggers; /* every event in the buffer is from the first id to below the second */
    uint64_t event_limit;      /* or 0 */
    uint32_t rate;             /* or 0 */
    uint32_t fragment_size, frame_size;
    uint32_t programmable_size; /* the largest, or 0 if this buffer cannot be programmed */
    uint64_t full;
} Status;

/* One frame of a bundle. */
typedef struct {
    uint64_t id;
    uint32_t offset, bundle_size;
    uint32_t words[(MAX_DATAGRAM - PART_HEADERS) / WORD];
} Part;

typedef struct {
    size_t size; /* of the datagram, which begins at `magic` */
    char magic[2];
    uint8_t version, type;
    uint32_t tag; /* chosen by the requester, and repeated in the answers */
    uint64_t run; /* tells one life of a buffer from the next */
    union {
        Request request;
        uint64_t ids[DELETE_GROUP];
        uint32_t fragment_size;
        Status status;
        Part part;
        uint32_t unknown_count;
        uint64_t unknown_id;
    };
} Message;

enum { MESSAGE_HEADER = offsetof(Message, ids) - offsetof(Message, magic) };

/* Where messages go. `next` gives room for one, which must be filled before the next call. */
typedef struct {
    Message *(*next)(void *context);
    void *context;
} Outbox;

static inline void *message_datagram(Message *message)
{
    return (char *)message + offsetof(Message, magic);
}

static inline bool message_is_answer(const Message *message)
{
    return message->type >= MESSAGE_STATUS;
}

/* Writes the header. The caller writes the body, which has `size` bytes. */
Message *message_post(Outbox outbox, MessageType type, uint32_t tag, uint64_t run, size_t size);

/* Nothing of a received message may be used before it has passed this. */
bool message_is_valid(const Message *message);
