#include <stdlib.h>
#include <sys/param.h>

#include "buffer.h"
#include "random.h"
#include "tests/testing.h"
#include "tray.h"

#define RUN 7
#define START (5 * NS_PER_SECOND)
#define BYTES(text) text, sizeof(text) - 1
/* The header of version 1, with the tag 0x04030201. */
#define HEADER(type) "RO\1" type "\1\2\3\4\7\0\0\0\0\0\0\0"
#define U32(low_bytes) low_bytes "\0\0"
#define U64(low_bytes) low_bytes "\0\0\0\0\0\0"

static Buffer buffer;
static Tray questions, answers;
static uint32_t last_tag;

static int free_buffer(void **state)
{
    buffer_free(&buffer);
    return 0;
}

/* It has 200 pages unless the fragments need more, and has taken in the triggers of its first instant. */
static void start(int64_t rate, int64_t fragment_size, int64_t frame_size)
{
    const BufferSettings settings = {.rate = rate,
                                     .fragment_size = fragment_size,
                                     .frame_size = frame_size,
                                     .page_size = 256,
                                     .memory = 256 * MAX(200, 100 * howmany(fragment_size, 256))};
    buffer = buffer_new(&settings, RUN, START);
    buffer_take_triggers(&buffer, START);
}

static Message *question(MessageType type, size_t size)
{
    questions.count = 0;
    return message_post(into(&questions), type, ++last_tag, buffer.run, size);
}

static const Message *ask(const Message *message)
{
    answers.count = 0;
    buffer_answer(&buffer, message, into(&answers));
    return answers.messages;
}

static const Message *request(uint64_t id, uint32_t links)
{
    Message *message = question(MESSAGE_REQUEST, sizeof(Request));
    message->request = (Request){id, links, MAX_FRAME};
    return ask(message);
}

static Message *deletion(uint64_t first, size_t count)
{
    Message *message = question(MESSAGE_DELETE, count * sizeof(uint64_t));
    for (size_t i = 0; i < count; i++)
        message->ids[i] = first + i;
    return message;
}

static void ask_in_bytes(const char *bytes, size_t size)
{
    Message message = {.size = size};
    memcpy(message_datagram(&message), bytes, size);
    ask(&message);
}

static void assert_answer(const char *bytes, size_t size)
{
    assert_int_equal(answers.count, 1);
    assert_int_equal(answers.messages[0].size, size);
    assert_memory_equal(message_datagram(answers.messages), bytes, size);
}

/* By the manual, not by the program's own generator. */
static void assert_whole_bundle(uint64_t id)
{
    const uint32_t size = (uint32_t)buffer.settings.fragment_size;
    uint32_t offset = 0;
    request(id, ALL_LINKS);
    for (const Message *message = answers.messages; message < answers.messages + answers.count; message++) {
        assert_int_equal(message->type, MESSAGE_PART);
        assert_int_equal(message->part.offset, offset);
        assert_in_range(message->size + 28, 0, buffer.settings.frame_size);
        for (size_t k = 0; k < (message->size - 32) / 4; k++, offset += 4) {
            const uint32_t link = offset / size, i = offset % size / 4, header[] = {(uint32_t)id, 0, link, size};
            assert_int_equal(message->part.words[k],
                             i < 4 ? header[i] : (uint32_t)((3 * id + link) * 0x9e3779b1 + i * 0x85ebca6b));
        }
    }
    assert_int_equal(offset, 3 * size);
}

static void the_bytes_of_version_1_keep_their_meaning(void **state)
{
    start(0, 20, 1500);
    ask_in_bytes(BYTES(HEADER("\2") U64("\2\0") U32("\4\0") U32("\xdc\5")));
    assert_answer(
        BYTES(HEADER("\x82") U64("\2\0") U32("\0\0") U32("\x14\0") U64("\2\0") U32("\2\0") U32("\x14\0") "\x34\xf7\x6a\x09"));
    ask_in_bytes(BYTES(HEADER("\3") U64("\0\0") U64("\0\1")));
    assert_answer(BYTES(HEADER("\x83") U32("\1\0")));
    ask_in_bytes(BYTES(HEADER("\2") U64("\0\1") U32("\7\0") U32("\xdc\5")));
    assert_answer(BYTES(HEADER("\x84") U64("\0\1")));
    ask_in_bytes(BYTES(HEADER("\1")));
    assert_answer(BYTES(HEADER("\x81") U64("\1\0") U64("\xc8\0") U64("\0\0") U32("\0\0") U32("\x14\0") U32("\xdc\5") U32("\0\2")
                            U64("\0\0")));
    ask_in_bytes(BYTES(HEADER("\4") U32("\0\1")));
    assert_int_equal(answers.messages[0].status.fragment_size, 256);
}

static void a_bundle_is_split_only_above_the_frame_size(void **state)
{
    const struct {
        int64_t fragment, frame;
        size_t parts;
    } cases[] = {{16, 576, 1},    {480, 1500, 1},  {484, 1500, 2},  {480, 1499, 2},  {1024, 1500, 3},
                 {1024, 6144, 1}, {2028, 6144, 1}, {2032, 6144, 2}, {16384, 576, 96}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        start(0, cases[i].fragment, cases[i].frame);
        assert_whole_bundle(42);
        assert_int_equal(answers.count, cases[i].parts);
        assert_int_equal(buffer.figures.sent_bytes, 3 * cases[i].fragment);
        buffer_free(&buffer);
    }
}

static void triggers_keep_their_rate_and_let_the_caller_sleep(void **state)
{
    start(2000, 100, MAX_FRAME);
    assert_in_range(buffer_take_triggers(&buffer, START + 30 * NS_PER_MS), 50 * NS_PER_MS, 51 * NS_PER_MS);
    assert_int_equal(buffer.figures.triggers, 61);
    assert_int_equal(buffer.figures.back_pressure, 0);
    assert_float_equal(buffer.figures.occupancy, 30.5, 1e-6);
}

static void full_pages_hold_the_trigger_back_and_that_time_is_dead(void **state)
{
    start(1000, 300, MAX_FRAME);
    assert_true(buffer_take_triggers(&buffer, START + 150 * NS_PER_MS) > 0);
    buffer_take_triggers(&buffer, START + 1000 * NS_PER_MS);
    assert_int_equal(buffer.figures.triggers, 100);
    assert_int_equal(buffer.figures.back_pressure, 900 * NS_PER_MS);
    assert_float_equal(buffer.figures.occupancy, 100, 1e-6);

    ask(deletion(0, 100));
    assert_float_equal(buffer.figures.occupancy, 0, 1e-6);
    buffer_take_triggers(&buffer, START + 1000 * NS_PER_MS);
    buffer_take_triggers(&buffer, START + 1010 * NS_PER_MS);
    assert_int_equal(buffer.figures.triggers, 111);
    assert_int_equal(buffer.figures.back_pressure, 900 * NS_PER_MS);
}

static void events_stay_whole_in_whatever_order_others_leave(void **state)
{
    static bool deleted[5000];
    uint64_t random = 1, oldest = 0;
    start(0, 700, 1500);
    while (buffer.figures.triggers < COUNT(deleted)) {
        const uint64_t id = oldest + random_below(&random, (uint32_t)(buffer.figures.triggers - oldest));
        if (deleted[id])
            assert_int_equal(request(id, 1)->type, MESSAGE_UNKNOWN);
        else
            assert_whole_bundle(id);
        assert_int_equal(ask(deletion(id, 1))->unknown_count, deleted[id]);
        for (deleted[id] = true; deleted[oldest];)
            oldest++;
        buffer_take_triggers(&buffer, START);
        assert_int_equal(ask(question(MESSAGE_QUERY, 0))->status.oldest, oldest);
        assert_int_equal(buffer.figures.triggers - buffer.figures.deleted_events, 100);
    }
}

static void unknown_ids_are_answered_and_a_repeated_delete_counts_once(void **state)
{
    start(0, 100, MAX_FRAME);
    assert_int_equal(request(UINT64_MAX, ALL_LINKS)->unknown_id, UINT64_MAX);
    const Message *partly_known = deletion(170, 100);
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_int_equal(ask(partly_known)->unknown_count, 70);
        assert_int_equal(buffer.figures.deleted_events, 30);
        assert_int_equal(buffer.figures.unknown_ids, 71);
    }
    assert_int_equal(ask(deletion(170, 100))->unknown_count, 100);
}

static void malformed_messages_are_counted_and_not_answered(void **state)
{
    const struct {
        const char *bytes;
        size_t size;
    } cases[] = {{BYTES("")},
                 {HEADER("\1"), 15},
                 {BYTES("GET / HTTP/1.0\r\n")},
                 {BYTES("RO\2\1\1\2\3\4\7\0\0\0\0\0\0\0")},
                 {BYTES(HEADER("\5"))},
                 {BYTES(HEADER("\1") "x")},
                 {BYTES(HEADER("\2") U64("\1\0"))},
                 {BYTES(HEADER("\2") U64("\1\0") U32("\0\0") U32("\xdc\5"))},
                 {BYTES(HEADER("\2") U64("\1\0") U32("\x08\0") U32("\xdc\5"))},
                 {BYTES(HEADER("\2") U64("\1\0") U32("\7\0") U32("\x3c\0"))},
                 {BYTES(HEADER("\3"))},
                 {BYTES(HEADER("\3") U64("\1\0") "x")},
                 {BYTES(HEADER("\4") U32("\x11\0"))},
                 {BYTES(HEADER("\x84") U64("\1\0"))}};
    start(0, 100, MAX_FRAME);
    for (size_t i = 0; i < COUNT(cases); i++) {
        ask_in_bytes(cases[i].bytes, cases[i].size);
        assert_int_equal(answers.count, 0);
    }
    ask(question(MESSAGE_DELETE, 101 * sizeof(uint64_t)));
    assert_int_equal(buffer.figures.malformed_messages, COUNT(cases) + 1);
    assert_int_equal(buffer.figures.requests + buffer.figures.deleted_events, 0);
}

static void a_message_for_another_run_does_nothing(void **state)
{
    start(0, 100, MAX_FRAME);
    Message *stale = deletion(0, 100);
    stale->run++;
    assert_int_equal(ask(stale)->type, MESSAGE_STATUS);
    assert_int_equal(buffer.figures.deleted_events, 0);
}

static void a_paced_buffer_cannot_be_programmed(void **state)
{
    start(1000, 100, MAX_FRAME);
    Message *message = question(MESSAGE_PROGRAM, sizeof(uint32_t));
    message->fragment_size = 16;
    assert_int_equal(ask(message)->status.fragment_size, 100);
    assert_whole_bundle(0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_bytes_of_version_1_keep_their_meaning, free_buffer),
        cmocka_unit_test(a_bundle_is_split_only_above_the_frame_size),
        cmocka_unit_test_teardown(triggers_keep_their_rate_and_let_the_caller_sleep, free_buffer),
        cmocka_unit_test_teardown(full_pages_hold_the_trigger_back_and_that_time_is_dead, free_buffer),
        cmocka_unit_test_teardown(events_stay_whole_in_whatever_order_others_leave, free_buffer),
        cmocka_unit_test_teardown(unknown_ids_are_answered_and_a_repeated_delete_counts_once, free_buffer),
        cmocka_unit_test_teardown(malformed_messages_are_counted_and_not_answered, free_buffer),
        cmocka_unit_test_teardown(a_message_for_another_run_does_nothing, free_buffer),
        cmocka_unit_test_teardown(a_paced_buffer_cannot_be_programmed, free_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
