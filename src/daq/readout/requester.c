#include "requester.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#define MILLION 1000000
#define LONGEST_TIMEOUT (200 * NS_PER_MS) /* that backing off leads to */
#define LONGEST_REST (100 * NS_PER_MS)
#define DATAGRAM_OVERHEAD 1024 /* roughly what the kernel charges to a socket besides the payload, which it may double */

void requester_begin(Requester *requester, const Plan *plan, size_t socket_room)
{
    *requester = (Requester){.plan = *plan,
                             .socket_room = socket_room,
                             .share = (uint64_t)lround(plan->percent / 100 * MILLION),
                             .serial = requester->serial};
}

/* Spreads the requested events evenly, so that any hundred in a row hold exactly a whole percentage. */
static bool is_wanted(const Requester *requester, uint64_t id)
{
    return id % MILLION * requester->share % MILLION + requester->share >= MILLION;
}

static Request request_for(const Requester *requester, uint64_t id, uint32_t link)
{
    return requester->plan.unbundled ? (Request){id, 1U << link, STANDARD_FRAME} : (Request){id, ALL_LINKS, MAX_FRAME};
}

static Bundle bundle_for(const Requester *requester, Request request)
{
    return bundle_of(&request, requester->status.fragment_size, requester->status.frame_size);
}

static void post(const Requester *requester, const Call *call, Outbox outbox)
{
    const uint64_t run = requester->run;
    if (call->type == MESSAGE_REQUEST) {
        message_post(outbox, call->type, call->tag, run, sizeof(Request))->request = call->request;
    } else if (call->type == MESSAGE_DELETE) {
        Message *message = message_post(outbox, call->type, call->tag, run, call->outstanding * sizeof *message->ids);
        for (uint32_t i = 0; i < call->outstanding; i++)
            message->ids[i] = call->request.id + i;
    } else if (call->type == MESSAGE_PROGRAM) {
        message_post(outbox, call->type, call->tag, run, sizeof(uint32_t))->fragment_size = requester->plan.swept_size;
    } else {
        message_post(outbox, call->type, call->tag, run, 0);
    }
}

static void open_call(Requester *requester, uint32_t place, Call call, int64_t now, Outbox outbox)
{
    call.tag = ++requester->serial << 8 | place;
    call.timeout = (int64_t)(requester->plan.timeout_ms * NS_PER_MS);
    call.deadline = now + call.timeout;
    requester->calls[place] = call;
    post(requester, &call, outbox);
}

/* Patience is spent in timeouts rather than by the clock, so a requester that was itself suspended does not give up. */
static void retry(Requester *requester, Call *call, int64_t now, Outbox outbox)
{
    const double patience = requester->plan.patience;
    call->waited += call->timeout;
    if (patience > 0 && (double)call->waited >= patience * NS_PER_SECOND) {
        refuse(&requester->problem, "no answer for %g s; check that the buffer runs at this --to and --port%s", patience,
               call->type == MESSAGE_REQUEST ? ", and that the network carries its --frame-size" : "");
        requester->phase = PHASE_FAILED;
        return;
    }
    call->timeout = MAX(call->timeout, MIN(2 * call->timeout, LONGEST_TIMEOUT));
    call->deadline = now + call->timeout;
    requester->figures.retries += requester->phase != PHASE_ATTACHING;
    post(requester, call, outbox);
}

/* Passes over the events that nobody wants. Returns whether one is left to request. */
static bool find_wanted(Requester *requester)
{
    /* A limit to the lead over the deletes keeps one turn short, whatever the buffer claims to hold. */
    const uint64_t end = MIN(MIN(requester->status.triggers, requester->end), requester->next_delete + MILLION);
    while (requester->next_request < end && !is_wanted(requester, requester->next_request))
        requester->next_request++;
    return requester->next_request < end;
}

static Call next_request(Requester *requester)
{
    const Request request = request_for(requester, requester->next_request, requester->next_link);
    const Bundle bundle = bundle_for(requester, request);
    requester->next_link = requester->plan.unbundled ? (requester->next_link + 1) % LINKS : 0;
    requester->next_request += requester->next_link == 0;
    return (Call){.type = MESSAGE_REQUEST, .request = request, .outstanding = bundle_part_count(&bundle)};
}

/* No event below this id is needed any more. */
static uint64_t first_needed(const Requester *requester)
{
    uint64_t first = requester->next_request;
    for (uint32_t place = 1; place <= requester->window; place++)
        if (requester->calls[place].type == MESSAGE_REQUEST)
            first = MIN(first, requester->calls[place].request.id);
    return first;
}

/* Fills the window. Deletes go first, since they make room for triggers. Returns whether anything is left to do. */
static bool work(Requester *requester, int64_t now, Outbox outbox)
{
    const double duration = requester->plan.duration;
    if (duration > 0 && (double)(now - requester->started) >= duration * NS_PER_SECOND)
        requester->end = MIN(requester->end, requester->next_request + (requester->next_link > 0));
    find_wanted(requester);
    const uint64_t needed = first_needed(requester);
    bool busy = false;
    for (uint32_t place = 1; place <= requester->window; place++) {
        const uint64_t first = requester->next_delete;
        const uint32_t count = (uint32_t)MIN(DELETE_GROUP, requester->end - first);
        const bool is_free = !requester->calls[place].type;
        if (is_free && count > 0 && first + count <= needed) {
            open_call(requester, place, (Call){.type = MESSAGE_DELETE, .request.id = first, .outstanding = count}, now, outbox);
            requester->next_delete += count;
        } else if (is_free && find_wanted(requester)) {
            open_call(requester, place, next_request(requester), now, outbox);
        }
        busy |= requester->calls[place].type != 0;
    }
    return busy || requester->next_delete < requester->end;
}

static bool needs_status(const Requester *requester)
{
    if (requester->calls[0].type)
        return false;
    return requester->phase != PHASE_WORKING ||
           (requester->next_request >= requester->status.triggers && requester->next_request < requester->end);
}

static bool needs_programming(const Requester *requester)
{
    const uint32_t size = requester->status.fragment_size;
    return size && requester->plan.swept_size && size != requester->plan.swept_size;
}

int64_t requester_send(Requester *requester, int64_t now, Outbox outbox)
{
    if (requester->timing)
        requester->figures.nanoseconds = now - requester->started;
    if (requester->phase == PHASE_WORKING && !work(requester, now, outbox))
        requester->phase = requester->plan.swept_size ? PHASE_REFILLING : PHASE_DONE;
    if (requester->phase >= PHASE_DONE)
        return 0;

    if (needs_status(requester) && now >= requester->next_query)
        open_call(requester, 0, (Call){.type = needs_programming(requester) ? MESSAGE_PROGRAM : MESSAGE_QUERY}, now, outbox);
    int64_t wake = needs_status(requester) ? requester->next_query : now + LONGEST_REST;
    for (Call *call = requester->calls; call <= requester->calls + requester->window; call++) {
        if (call->type && call->deadline <= now)
            retry(requester, call, now, outbox);
        if (call->type)
            wake = MIN(wake, call->deadline);
    }
    return MAX(0, wake - now);
}

/* Asks for no more at once than the socket can hold of the answers. */
static uint32_t fitting_window(const Requester *requester)
{
    const Bundle bundle = bundle_for(requester, request_for(requester, 0, 0));
    const size_t fitting = requester->socket_room / (2 * bundle.size + bundle_part_count(&bundle) * DATAGRAM_OVERHEAD);
    return (uint32_t)MAX(1, MIN(fitting, (size_t)requester->plan.window));
}

static void attach(Requester *requester, int64_t now)
{
    const Plan *plan = &requester->plan;
    const Status *status = &requester->status;
    if (plan->swept_size > status->programmable_size) {
        if (status->programmable_size)
            refuse(&requester->problem, "the buffer holds too few fragments of %u bytes; give it more --memory",
                   plan->swept_size);
        else
            refuse(&requester->problem, "a sweep needs a buffer that was started with --rate 0 and without --events");
        requester->phase = PHASE_FAILED;
        return;
    }
    if (plan->swept_size && (needs_programming(requester) || !status->full))
        return;
    requester->phase = PHASE_WORKING;
    requester->started = requester->timing ? requester->started : now;
    requester->timing = true;
    requester->window = fitting_window(requester);
    requester->next_link = 0;
    requester->next_request = requester->next_delete = status->oldest;
    requester->end = status->event_limit ? status->event_limit : UINT64_MAX;
    if (plan->events)
        requester->end = MIN(requester->end, status->oldest + (uint64_t)plan->events - requester->figures.events);
}

/* Long enough for a group of triggers, and never a busy loop around a buffer that has nothing new. */
static int64_t rest_after(const Status *status, uint64_t earlier_triggers)
{
    const int64_t group = status->rate ? DELETE_GROUP * NS_PER_SECOND / status->rate : 0;
    return MIN(status->triggers > earlier_triggers ? group : MAX(group, NS_PER_MS), LONGEST_REST);
}

static void take_status(Requester *requester, const Message *message, int64_t now)
{
    if (message->run != requester->run) {
        requester->figures.restarts += requester->phase != PHASE_ATTACHING;
        requester->phase = PHASE_ATTACHING;
        requester->run = message->run;
        memset(requester->calls, 0, sizeof requester->calls);
    }
    requester->calls[0].type = 0;
    requester->next_query = now + rest_after(&message->status, requester->status.triggers);
    requester->status = message->status;
    if (requester->phase == PHASE_ATTACHING)
        attach(requester, now);
    else if (requester->phase == PHASE_REFILLING && message->status.full)
        requester->phase = PHASE_DONE;
}

/* Parts are kept from one attempt to the next, so a long bundle need not get through in one piece. */
static void take_part(Requester *requester, Call *call, const Message *message)
{
    const Bundle bundle = bundle_for(requester, call->request);
    if (!bundle_has_part(&bundle, message)) {
        if (requester->figures.wrong_answers++ == 0)
            requester->first_wrong_id = bundle.id;
        call->type = 0;
        return;
    }
    bool *has_part = &call->has_part[message->part.offset / bundle.part_room];
    call->outstanding -= !*has_part;
    *has_part = true;
    if (call->outstanding == 0) {
        requester->figures.requests++;
        requester->figures.checked_bytes += bundle.size;
        call->type = 0;
    }
}

void requester_take(Requester *requester, const Message *message, int64_t now)
{
    RequesterFigures *figures = &requester->figures;
    if (!message_is_valid(message) || !message_is_answer(message)) {
        figures->malformed_messages++;
        return;
    }
    Call *call = &requester->calls[message->tag & UINT8_MAX];
    if (!call->type || call->tag != message->tag)
        return; /* the answer to a retry that was not needed */

    if (message->type == MESSAGE_STATUS && (call == requester->calls || message->run != requester->run)) {
        take_status(requester, message, now);
    } else if (message->type == MESSAGE_PART && call->type == MESSAGE_REQUEST) {
        take_part(requester, call, message);
    } else if (message->type == MESSAGE_UNKNOWN && call->type == MESSAGE_REQUEST) {
        figures->unknown_ids++;
        call->type = 0;
    } else if (message->type == MESSAGE_DELETED && call->type == MESSAGE_DELETE) {
        figures->events += call->outstanding;
        figures->unknown_ids += message->unknown_count;
        call->type = 0;
    } else {
        figures->malformed_messages++;
    }
}
