/* A requester and a buffer, joined by a simulated network, on a simulated clock. */
#include <sys/param.h>

#include "buffer.h"
#include "random.h"
#include "requester.h"
#include "tests/testing.h"
#include "tray.h"

#define LATENCY 50000

static Buffer buffer;
static BufferSettings settings;
static Requester requester;
static Plan plan;
static Tray questions, answers;
static int64_t now;
static uint64_t random_state, turns, deletes;
static double loss, repetition;
static void (*tamper)(Message *part);
static size_t tampered_byte;

static int reset(void **state)
{
    settings = (BufferSettings){.fragment_size = 600, .frame_size = 1000, .page_size = 256, .memory = 256 * 1000};
    plan = PLAN_DEFAULTS;
    loss = repetition = 0;
    turns = deletes = 0;
    random_state = 1;
    tamper = NULL;
    return 0;
}

static int free_buffer(void **state)
{
    buffer_free(&buffer);
    buffer = (Buffer){0};
    return 0;
}

static void start_buffer(uint64_t run)
{
    buffer_free(&buffer);
    buffer = buffer_new(&settings, run, now);
}

static int copies(void)
{
    return random_chance(&random_state, loss) ? 0 : 1 + random_chance(&random_state, repetition);
}

/* Answers arrive in the reverse of their order. */
static void take_turn(void)
{
    assert_in_range(++turns, 0, 100000);
    questions.count = answers.count = 0;
    const int64_t rest = requester_send(&requester, now, into(&questions));
    now += questions.count ? LATENCY : rest;
    buffer_take_triggers(&buffer, now);
    for (const Message *message = questions.messages; message < questions.messages + questions.count; message++) {
        deletes += message->type == MESSAGE_DELETE;
        for (int left = copies(); left > 0; left--)
            buffer_answer(&buffer, message, into(&answers));
    }
    while (answers.count > 0) {
        Message *message = &answers.messages[--answers.count];
        if (tamper && message->type == MESSAGE_PART)
            tamper(message);
        for (int left = copies(); left > 0; left--)
            requester_take(&requester, message, now);
    }
}

static void begin(void)
{
    requester_begin(&requester, &plan, 1 << 20);
}

static const RequesterFigures *finish(void)
{
    while (requester.phase < PHASE_DONE)
        take_turn();
    return &requester.figures;
}

static const RequesterFigures *run(void)
{
    start_buffer(1);
    begin();
    return finish();
}

static void assert_clean(uint64_t events, uint64_t requested_events)
{
    const RequesterFigures *figures = &requester.figures;
    assert_int_equal(requester.phase, PHASE_DONE);
    assert_int_equal(figures->events, events);
    assert_int_equal(figures->requests, requested_events * (plan.unbundled ? 3 : 1));
    assert_int_equal(figures->checked_bytes, requested_events * 3 * (uint64_t)buffer.settings.fragment_size);
    assert_int_equal(figures->wrong_answers + figures->unknown_ids + figures->malformed_messages, 0);
    assert_int_equal(buffer.figures.unknown_ids + buffer.figures.malformed_messages, 0);
}

static void it_requests_exactly_its_share_and_deletes_in_hundreds(void **state)
{
    const double percents[] = {0, 0.1, 3.5, 23, 32.3, 100};
    plan.events = 1000;
    for (size_t i = 0; i < COUNT(percents); i++) {
        plan.percent = percents[i];
        deletes = 0;
        assert_int_equal(run()->retries, 0);
        assert_clean(1000, (uint64_t)(percents[i] * 10 + 0.25));
        assert_int_equal(deletes, 10);
    }
}

static void it_ends_with_the_last_event_of_the_buffer(void **state)
{
    settings.events = 1234;
    plan.percent = 100;
    run();
    assert_clean(1234, 1234);
    assert_true(buffer_is_done(&buffer));
}

static void lost_repeated_and_reordered_datagrams_change_no_count(void **state)
{
    loss = repetition = 0.2;
    plan.events = 2000;
    for (int variant = 0; variant < 4; variant++) {
        plan.unbundled = variant & 1;
        plan.window = variant & 2 ? 1 : 64;
        assert_true(run()->retries > 100);
        assert_clean(2000, 460);
        assert_int_equal(buffer.figures.deleted_events, 2000);
    }
}

static void flip_a_bit(Message *part)
{
    if (tampered_byte < part->size)
        ((char *)message_datagram(part))[tampered_byte] ^= 1;
}

static void cut_short(Message *part)
{
    part->size -= WORD;
}

static void every_byte_of_an_answer_is_checked(void **state)
{
    settings = (BufferSettings){.events = 1, .fragment_size = 200, .frame_size = 576, .page_size = 256, .memory = 256 * 100};
    plan.percent = 100;
    tamper = flip_a_bit;
    for (tampered_byte = MESSAGE_HEADER; tampered_byte < 576 - IP_AND_UDP_HEADERS; tampered_byte++) {
        assert_int_equal(run()->wrong_answers, 1);
        assert_int_equal(requester.figures.checked_bytes, 0);
    }
    assert_int_equal(run()->checked_bytes, 600);
    tamper = cut_short;
    assert_int_equal(run()->wrong_answers, 1);
}

static void events_that_someone_else_deleted_are_counted(void **state)
{
    plan.percent = 100;
    plan.events = 200;
    start_buffer(1);
    buffer_take_triggers(&buffer, now);
    Message *deletion = message_post(into(&questions), MESSAGE_DELETE, 0, buffer.run, sizeof(uint64_t));
    deletion->ids[0] = 150;
    buffer_answer(&buffer, deletion, into(&answers));
    begin();
    assert_int_equal(finish()->requests, 199);
    assert_int_equal(requester.figures.unknown_ids, 2); /* its request and its delete */
}

static void a_second_requester_goes_on_where_the_first_ended(void **state)
{
    plan.events = 500;
    run();
    begin();
    finish();
    assert_clean(500, 115);
    assert_int_equal(buffer.oldest, 1000);
}

static void it_follows_a_buffer_that_restarts_with_other_fragments(void **state)
{
    plan.events = 3000;
    start_buffer(1);
    for (begin(); requester.figures.events < 1000;)
        take_turn();
    const uint64_t earlier = requester.figures.events;
    settings.fragment_size = 100;
    start_buffer(2);
    assert_int_equal(finish()->restarts, 1);
    assert_int_equal(requester.figures.events, 3000);
    assert_int_equal(requester.figures.wrong_answers + requester.figures.unknown_ids, 0);
    assert_int_equal(buffer.figures.deleted_events, 3000 - earlier);
}

static void a_gentle_rate_takes_few_turns(void **state)
{
    settings.rate = 1000;
    plan.duration = 10;
    assert_in_range(run()->events, 9800, 10100);
    assert_in_range(turns, 100, 500);
    assert_int_equal(buffer.figures.back_pressure, 0);
}

static void it_gives_up_on_silence_but_not_because_it_was_suspended(void **state)
{
    loss = 1;
    start_buffer(1);
    begin();
    take_turn();
    now += 1000 * NS_PER_SECOND;
    const int64_t resumed = now;
    finish();
    assert_in_range(now - resumed, 29 * NS_PER_SECOND, 31 * NS_PER_SECOND);
    assert_int_equal(requester.phase, PHASE_FAILED);
    assert_contains(requester.problem.text, "no answer for 30 s; check that the buffer runs");
}

static void a_swept_point_takes_in_as_many_events_as_it_deletes(void **state)
{
    loss = repetition = 0.2;
    plan.swept_size = 256;
    plan.events = 2500;
    start_buffer(1);
    for (begin(); requester.phase == PHASE_ATTACHING;)
        take_turn();
    const uint64_t triggers = buffer.figures.triggers;
    assert_int_equal(finish()->restarts, 0);
    assert_int_equal(buffer.settings.fragment_size, 256);
    assert_int_equal(requester.figures.events, 2500);
    assert_int_equal(buffer.figures.triggers - triggers, 2500);
}

static void a_sweep_says_why_a_buffer_does_not_suit_it(void **state)
{
    plan.swept_size = 2564;
    run();
    assert_contains(requester.problem.text, "too few fragments of 2564 bytes; give it more --memory");
    settings.rate = 1000;
    run();
    assert_contains(requester.problem.text, "--rate 0");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, reset, free_buffer)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_requests_exactly_its_share_and_deletes_in_hundreds),
        TEST(it_ends_with_the_last_event_of_the_buffer),
        TEST(lost_repeated_and_reordered_datagrams_change_no_count),
        TEST(every_byte_of_an_answer_is_checked),
        TEST(events_that_someone_else_deleted_are_counted),
        TEST(a_second_requester_goes_on_where_the_first_ended),
        TEST(it_follows_a_buffer_that_restarts_with_other_fragments),
        TEST(a_gentle_rate_takes_few_turns),
        TEST(it_gives_up_on_silence_but_not_because_it_was_suspended),
        TEST(a_swept_point_takes_in_as_many_events_as_it_deletes),
        TEST(a_sweep_says_why_a_buffer_does_not_suit_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
