/* The readout buffer: takes in triggers and answers messages. It has no socket and no clock of its own. */
#pragma once

#include "message.h"
#include "pages.h"

typedef struct {
    int64_t rate;   /* or 0, for as fast as pages come free */
    int64_t events; /* or 0, for no end */
    int64_t fragment_size, frame_size, page_size;
    int64_t memory; /* of each link */
} BufferSettings;

#define BUFFER_DEFAULTS                                                                                                          \
    ((BufferSettings){.rate = 1000, .fragment_size = 1024, .frame_size = MAX_FRAME, .page_size = 1024, .memory = 32 << 20})

typedef struct {
    uint64_t triggers, requests, deleted_events, sent_bytes, unknown_ids, malformed_messages;
    int64_t back_pressure; /* nanoseconds */
    double occupancy;      /* percent of the pages */
} BufferFigures;

/* Lets a repeated delete get its first answer again, rather than count as unknown ids. */
typedef struct {
    uint64_t first_id;
    uint32_t tag, unknown_count;
    size_t size;
} PastDelete;

typedef struct {
    BufferSettings settings;
    BufferFigures figures;
    Pages links[LINKS];
    uint64_t run, oldest;
    int64_t started, last_taking;
    bool held;
    int64_t held_since;
    PastDelete past_deletes[UINT8_MAX + 1]; /* by the tag's low byte */
} Buffer;

/* The largest fragments of which a link holds a group of deletes. With fewer, a requester would wait for ever. */
uint32_t buffer_largest_fragment(const BufferSettings *settings);

Buffer buffer_new(const BufferSettings *settings, uint64_t run, int64_t now);
void buffer_free(Buffer *buffer);

/* Takes in the triggers that are due. Returns how long the next call can wait, unless a message comes. */
int64_t buffer_take_triggers(Buffer *buffer, int64_t now);

void buffer_answer(Buffer *buffer, const Message *message, Outbox outbox);

/* Whether the set number of events has been taken in and deleted. */
bool buffer_is_done(const Buffer *buffer);
