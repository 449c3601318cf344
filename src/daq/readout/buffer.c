#include "buffer.h"

#include <sys/param.h>

#include "basics.h"
#include "bundle.h"

#define BYTES_PER_TURN (1 << 20) /* of each link, so that messages never wait long for the generator */
#define LONGEST_REST (100 * NS_PER_MS)

uint32_t buffer_largest_fragment(const BufferSettings *settings)
{
    return (uint32_t)MIN(settings->memory / settings->page_size / DELETE_GROUP * settings->page_size, MAX_FRAGMENT);
}

Buffer buffer_new(const BufferSettings *settings, uint64_t run, int64_t now)
{
    Buffer buffer = {.settings = *settings, .run = run, .started = now, .last_taking = now};
    for (int link = 0; link < LINKS; link++)
        buffer.links[link] = pages_new((uint32_t)(settings->memory / settings->page_size), (uint32_t)settings->page_size);
    return buffer;
}

void buffer_free(Buffer *buffer)
{
    for (int link = 0; link < LINKS; link++)
        pages_free(&buffer->links[link]);
}

/* The links get fragments of one size and lose them together, so the first speaks for all. */
static bool is_full(const Buffer *buffer)
{
    return !pages_have_room(&buffer->links[0], (uint32_t)buffer->settings.fragment_size);
}

static bool has_event(const Buffer *buffer, uint64_t id)
{
    return pages_find(&buffer->links[0], id) != NO_PAGE;
}

static void note_occupancy(Buffer *buffer)
{
    buffer->figures.occupancy = 100.0 * buffer->links[0].used / buffer->links[0].count;
}

static bool has_all_triggers(const Buffer *buffer)
{
    return buffer->settings.events && buffer->figures.triggers == (uint64_t)buffer->settings.events;
}

bool buffer_is_done(const Buffer *buffer)
{
    return has_all_triggers(buffer) && buffer->links[0].used == 0;
}

/* Back-pressure is dead time: the trigger's clock stands still, and nothing is made up for afterwards. */
static int64_t time_of_trigger(const Buffer *buffer, uint64_t id, int64_t now)
{
    const double rate = (double)buffer->settings.rate;
    return rate > 0 ? buffer->started + buffer->figures.back_pressure + (int64_t)((double)id * NS_PER_SECOND / rate) : now;
}

int64_t buffer_take_triggers(Buffer *buffer, int64_t now)
{
    BufferFigures *figures = &buffer->figures;
    const uint32_t size = (uint32_t)buffer->settings.fragment_size;
    if (has_all_triggers(buffer))
        return LONGEST_REST;
    buffer->last_taking = now;
    if (buffer->held)
        figures->back_pressure += now - buffer->held_since;
    buffer->held = false;

    for (uint32_t left = BYTES_PER_TURN / MAX(size, buffer->links[0].page_size); left > 0 && !has_all_triggers(buffer); left--) {
        int64_t due = time_of_trigger(buffer, figures->triggers, now);
        if (due > now)
            break;
        if (is_full(buffer)) {
            buffer->held = true;
            buffer->held_since = due;
            break;
        }
        for (uint32_t link = 0; link < LINKS; link++)
            pages_add(&buffer->links[link], (Fragment){figures->triggers, link, size});
        figures->triggers++;
    }
    note_occupancy(buffer);
    /* Waking for each trigger would only cost time: none can be seen before the next message, which wakes the caller. */
    int64_t rest = time_of_trigger(buffer, figures->triggers + DELETE_GROUP, now) - now;
    return buffer->held ? LONGEST_REST : MAX(0, MIN(rest, LONGEST_REST));
}

/* Only a buffer that waits to be measured: neither paced, nor on its way to a set number of events. */
static uint32_t programmable_size(const Buffer *buffer)
{
    return buffer->settings.rate || buffer->settings.events ? 0 : buffer_largest_fragment(&buffer->settings);
}

static void send_status(Buffer *buffer, uint32_t tag, Outbox outbox)
{
    const BufferSettings *settings = &buffer->settings;
    message_post(outbox, MESSAGE_STATUS, tag, buffer->run, sizeof(Status))->status =
        (Status){.oldest = buffer->oldest,
                 .triggers = buffer->figures.triggers,
                 .event_limit = (uint64_t)settings->events,
                 .rate = (uint32_t)settings->rate,
                 .fragment_size = (uint32_t)settings->fragment_size,
                 .frame_size = (uint32_t)settings->frame_size,
                 .programmable_size = programmable_size(buffer),
                 .full = is_full(buffer)};
}

static void send_bundle(Buffer *buffer, uint32_t tag, const Request *request, Outbox outbox)
{
    const uint32_t size = (uint32_t)buffer->settings.fragment_size;
    const Bundle bundle = bundle_of(request, size, (uint32_t)buffer->settings.frame_size);
    for (uint32_t offset = 0; offset < bundle.size; offset += bundle.part_room) {
        const uint32_t part_size = bundle_part_size(&bundle, offset);
        Part *part = &message_post(outbox, MESSAGE_PART, tag, buffer->run, offsetof(Part, words) + part_size)->part;
        part->id = request->id;
        part->offset = offset;
        part->bundle_size = bundle.size;
        for (uint32_t done = 0; done < part_size;) {
            const Stretch stretch = bundle_stretch(&bundle, offset + done, part_size - done);
            const Pages *link = &buffer->links[stretch.link];
            pages_read(link, pages_find(link, request->id), stretch.offset, stretch.size, part->words + done / WORD);
            done += stretch.size;
        }
    }
    buffer->figures.sent_bytes += bundle.size;
}

static void answer_request(Buffer *buffer, const Message *message, Outbox outbox)
{
    const uint64_t id = message->request.id;
    buffer->figures.requests++;
    if (has_event(buffer, id)) {
        send_bundle(buffer, message->tag, &message->request, outbox);
    } else {
        buffer->figures.unknown_ids++;
        message_post(outbox, MESSAGE_UNKNOWN, message->tag, buffer->run, sizeof id)->unknown_id = id;
    }
}

/* Returns how many of the events were not there. */
static uint32_t delete_events(Buffer *buffer, const uint64_t *ids, size_t count)
{
    uint32_t unknown_count = 0;
    for (size_t i = 0; i < count; i++) {
        bool found = false;
        for (int link = 0; link < LINKS; link++)
            found = pages_remove(&buffer->links[link], ids[i]);
        unknown_count += !found;
    }
    while (buffer->oldest < buffer->figures.triggers && !has_event(buffer, buffer->oldest))
        buffer->oldest++;
    buffer->figures.deleted_events += count - unknown_count;
    buffer->figures.unknown_ids += unknown_count;
    note_occupancy(buffer);
    return unknown_count;
}

static void answer_delete(Buffer *buffer, const Message *message, Outbox outbox)
{
    PastDelete *past = &buffer->past_deletes[message->tag & UINT8_MAX];
    if (past->tag != message->tag || past->first_id != message->ids[0] || past->size != message->size) {
        uint32_t unknown_count = delete_events(buffer, message->ids, (message->size - MESSAGE_HEADER) / sizeof *message->ids);
        *past = (PastDelete){message->ids[0], message->tag, unknown_count, message->size};
    }
    message_post(outbox, MESSAGE_DELETED, message->tag, buffer->run, sizeof(uint32_t))->unknown_count = past->unknown_count;
}

/* It begins a new run, so a late copy of this message, or of any before it, does nothing. */
static void program(Buffer *buffer, uint32_t fragment_size)
{
    for (int link = 0; link < LINKS; link++)
        pages_clear(&buffer->links[link]);
    buffer->oldest = buffer->figures.deleted_events = buffer->figures.triggers;
    buffer->settings.fragment_size = fragment_size;
    buffer->run++;
    note_occupancy(buffer);
}

/* What is malformed gets no answer, so that two programs can never keep each other busy. */
void buffer_answer(Buffer *buffer, const Message *message, Outbox outbox)
{
    if (!message_is_valid(message) || message_is_answer(message)) {
        buffer->figures.malformed_messages++;
        return;
    }
    const MessageType type = message->run == buffer->run ? message->type : MESSAGE_QUERY;
    if (type == MESSAGE_REQUEST) {
        answer_request(buffer, message, outbox);
    } else if (type == MESSAGE_DELETE) {
        answer_delete(buffer, message, outbox);
    } else {
        if (type == MESSAGE_PROGRAM && message->fragment_size <= programmable_size(buffer))
            program(buffer, message->fragment_size);
        send_status(buffer, message->tag, outbox);
    }
}
