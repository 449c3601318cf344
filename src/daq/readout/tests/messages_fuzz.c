/* A requester talks to a buffer, and the input damages their datagrams on the way: three bytes say where and how. */
#include <string.h>

#include "buffer.h"
#include "requester.h"
#include "tray.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    const uint8_t *next, *end;
} Input;

static void damage(Message *message, Input *input)
{
    assert(message_is_valid(message)); /* whatever they have been sent, both ends speak properly */
    for (bool again = true; again && input->end - input->next >= 3; input->next += 3) {
        const uint8_t how = input->next[0], place = input->next[1], value = input->next[2];
        if (how % 4 == 1)
            ((uint8_t *)message_datagram(message))[place % 80] = value;
        else if (how % 4 == 2)
            message->size = (size_t)place << 8 | value;
        again = how & 4;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const BufferSettings settings = {.fragment_size = 260, .frame_size = 576, .page_size = 256, .memory = 256 * 200};
    static Requester requester;
    static Tray questions, answers;
    if (size == 0)
        return 0;
    const Plan plan = {.percent = 2, .unbundled = data[0] & 1, .window = 2, .timeout_ms = 1, .swept_size = data[0] & 2 ? 16 : 0};
    Buffer buffer = buffer_new(&settings, 1, 0);
    requester.serial = 0;
    requester_begin(&requester, &plan, 1 << 20);

    Input input = {data + 1, data + size};
    for (int64_t now = 0; input.end - input.next >= 3 && requester.phase < PHASE_DONE; now += NS_PER_SECOND) {
        questions.count = answers.count = 0;
        requester_send(&requester, now, into(&questions));
        buffer_take_triggers(&buffer, now);
        for (Message *message = questions.messages; message < questions.messages + questions.count; message++) {
            damage(message, &input);
            const size_t said = answers.count;
            const uint64_t malformed = buffer.figures.malformed_messages;
            buffer_answer(&buffer, message, into(&answers));
            assert((answers.count > said) != (buffer.figures.malformed_messages > malformed));
        }
        for (Message *message = answers.messages; message < answers.messages + answers.count; message++) {
            damage(message, &input);
            requester_take(&requester, message, now);
        }
        const uint64_t pages_of_one = buffer.settings.fragment_size > settings.page_size ? 2 : 1;
        assert(buffer.links[LINKS - 1].used == (buffer.figures.triggers - buffer.figures.deleted_events) * pages_of_one);
    }
    buffer_free(&buffer);
    return 0;
}
