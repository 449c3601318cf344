#include "loops.h"

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>

/* The answer to the last delete may be lost, so a buffer that is done stays until its requester is silent. */
#define FINAL_SILENCE NS_PER_SECOND

static uint64_t new_run(void)
{
    uint64_t run;
    if (getrandom(&run, sizeof run, 0) != sizeof run)
        die(EXIT_FAILED, "cannot draw a number for the run: %s", strerror(errno));
    return run;
}

Served serve(const BufferSettings *settings, Endpoint *endpoint, Monitor *monitor, int stop)
{
    Buffer buffer = buffer_new(settings, new_run(), monotonic_ns());
    for (int64_t rest = 0, last_message = 0; endpoint_wait(endpoint, stop, rest);) {
        /* Triggers that fell due during the rest came before the messages that ended it. */
        const int64_t now = monotonic_ns();
        rest = buffer_take_triggers(&buffer, now);
        for (const Message *message; (message = endpoint_next(endpoint)) != NULL; rest = 0, last_message = now)
            buffer_answer(&buffer, message, endpoint_outbox(endpoint));
        endpoint_flush(endpoint);
        monitor_show(monitor, STATE_READY, &buffer.figures);
        if (buffer_is_done(&buffer) && now - last_message >= FINAL_SILENCE)
            break;
    }
    monitor_show(monitor, STATE_CLOSED, &buffer.figures);
    buffer_free(&buffer);
    return (Served){buffer.figures, (double)(buffer.last_taking - buffer.started) / NS_PER_SECOND};
}

bool follow_plan(Requester *requester, const Plan *plan, Endpoint *endpoint, int stop)
{
    const RequesterFigures *figures = &requester->figures;
    requester_begin(requester, plan, endpoint_socket_room(endpoint));
    for (int64_t rest = 0; requester->phase < PHASE_DONE && endpoint_wait(endpoint, stop, rest);) {
        const int64_t now = monotonic_ns();
        const bool all_were_right = figures->wrong_answers == 0;
        for (const Message *message; (message = endpoint_next(endpoint)) != NULL;)
            requester_take(requester, message, now);
        if (all_were_right && figures->wrong_answers)
            warnx("event %" PRIu64 " came with wrong bytes; any others are only counted", requester->first_wrong_id);
        rest = requester_send(requester, now, endpoint_outbox(endpoint));
        endpoint_flush(endpoint);
    }
    if (requester->phase == PHASE_FAILED)
        return false;
    if (figures->wrong_answers)
        return refuse(&requester->problem, "%" PRIu64 " answers had wrong bytes; the buffer or the network damages data",
                      figures->wrong_answers);
    return !figures->unknown_ids ||
           refuse(&requester->problem, "the buffer did not know %" PRIu64 " ids; does another requester delete its events?",
                  figures->unknown_ids);
}
