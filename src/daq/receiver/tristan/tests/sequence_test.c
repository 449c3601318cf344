#include <stdlib.h>

#include "random.h"
#include "sequence.h"
#include "tests/testing.h"

#define LIST 212
#define MAX_PACKETS 70000 /* so that even a waveform's ids wrap */
#define MOST_PLACES_LATE 30

typedef enum { STAMPS_NONE, STAMPS_RISING, STAMPS_RANDOM, STAMP_KINDS } Stamps;

static Sequences sequences;
static Figures figures;
static Stamps stamps;
static int64_t now;

static void begin(size_t events_per_packet, Stamps kind)
{
    memset(&sequences, 0, sizeof sequences);
    sequences.events_per_packet = events_per_packet;
    figures = (Figures){0};
    stamps = kind;
    now = 0;
}

/* The packet of this number in a sender's stream. */
static void arrives_from(uint32_t address, uint16_t port, uint64_t packet)
{
    const uint64_t first = packet * sequences.events_per_packet, last = first + sequences.events_per_packet - 1;
    const uint64_t timestamp = stamps == STAMPS_RISING ? first : stamps == STAMPS_RANDOM ? random_next(&packet) : 0;
    sequence_follow(&sequences, (PacketIds){address, port, (uint16_t)first, (uint16_t)last, timestamp, now}, &figures);
}

static void arrive(uint64_t first, uint64_t end)
{
    for (uint64_t packet = first; packet < end; packet++)
        arrives_from(1, 1, packet);
}

static void end_with(uint64_t gaps, uint64_t missing_packets, uint64_t out_of_order)
{
    sequence_settle(&sequences, INT64_MAX);
    assert_int_equal(sequences.gaps, gaps);
    assert_int_equal(sequences.missing_events, missing_packets * sequences.events_per_packet);
    assert_int_equal(figures.of[SEQUENCE_OUT_OF_ORDER], out_of_order);
}

static void senders_start_anywhere_interleave_and_wrap_without_a_gap(void **state)
{
    begin(LIST, STAMPS_RISING);
    for (unsigned packet = 0; packet < 1000; packet++) {
        arrives_from(0, 0, packet);
        arrives_from(0, 1, packet + 77);
        arrives_from(1, 1, packet + 200);
    }
    end_with(0, 0, 0);
    assert_int_equal(figures.of[SENDERS], 3);
}

static void a_gap_of_more_than_half_the_ids_is_still_a_gap(void **state)
{
    begin(LIST, STAMPS_NONE);
    arrive(300, 301);
    arrive(551, 553);
    end_with(1, 250, 0);
}

static void timestamps_show_every_gap_that_is_shorter_than_the_ids(void **state)
{
    for (uint64_t lost = 1; lost * LIST <= UINT16_MAX; lost++) {
        begin(LIST, STAMPS_RISING);
        arrive(0, 10);
        arrive(10 + lost, 20 + lost);
        end_with(1, lost, 0);
    }
}

static void a_packet_that_comes_ten_places_late_is_never_counted_as_loss(void **state)
{
    begin(LIST, STAMPS_RISING);
    arrive(0, 5);
    now = NS_PER_SECOND;
    arrive(6, 16);
    sequence_settle(&sequences, now);
    assert_int_equal(sequences.missing_events, 0);
    arrive(5, 6);
    arrive(16, 20);
    end_with(0, 0, 1);
}

static void a_hole_counts_once_its_time_is_up_though_no_packet_follows(void **state)
{
    begin(LIST, STAMPS_RISING);
    arrive(0, 5);
    arrive(7, 8);
    now = NS_PER_SECOND;
    arrive(9, 10);
    sequence_settle(&sequences, now);
    assert_int_equal(sequences.missing_events, 2 * LIST);
    end_with(2, 3, 0);
}

/* `first_seen` is the second run's first packet to arrive. Later on, that run loses one. */
static void restart_after(size_t size, Stamps kind, uint64_t packets, uint64_t first_seen)
{
    begin(size, kind);
    arrive(0, packets);
    arrive(first_seen, 1500);
    arrive(1501, 1510);
    sequence_settle(&sequences, INT64_MAX);
    if (sequences.missing_events != size)
        fail_msg("size %zu, stamps %d: a restart after %lu packets gave %lu", size, kind, packets, sequences.missing_events);
}

static void a_restart_is_no_loss_and_hides_no_later_one(void **state)
{
    for (uint64_t packets = 5; packets < 3000; packets += 37) {
        restart_after(LIST, STAMPS_RISING, packets, 0);
        restart_after(LIST, STAMPS_RISING, packets, 3);
        restart_after(1, STAMPS_RISING, packets, 0);
        restart_after(1, STAMPS_NONE, packets, 3);
    }
    assert_int_equal(figures.of[SEQUENCE_RESTARTS], 1);
}

static void a_restart_of_the_ids_alone_is_no_loss(void **state)
{
    begin(LIST, STAMPS_RISING);
    arrive(0, 100);
    arrive(16384, 16400); /* whose first id is 0 */
    end_with(0, 0, 0);
    assert_int_equal(figures.of[SEQUENCE_RESTARTS], 1);
}

static void senders_past_the_limit_do_not_disturb_the_first(void **state)
{
    begin(LIST, STAMPS_RISING);
    for (uint16_t port = 0; port < 5 * MAX_SENDERS; port++)
        arrives_from(1, port, 0);
    arrives_from(1, 0, 2);
    assert_int_equal(figures.of[SENDERS], MAX_SENDERS);
    end_with(1, 1, 0);
}

typedef struct {
    uint64_t place, packet;
} Delivery;

static int by_place(const void *left, const void *right)
{
    const Delivery *a = left, *b = right;
    return (a->place > b->place) - (a->place < b->place);
}

/* A network that loses packets in bursts, delays some and repeats some. The ends of the stream come unharmed. */
static void check_random_stream(uint64_t seed)
{
    static Delivery deliveries[2 * MAX_PACKETS];
    static const size_t sizes[] = {1, 4, 100, LIST};
    uint64_t random = seed, lost = 0, gaps = 0;
    begin(sizes[seed % COUNT(sizes)], (Stamps)(seed / COUNT(sizes) % STAMP_KINDS));
    const uint64_t packets = MAX_PACKETS / sequences.events_per_packet + 2000, start = random_below(&random, 1 << 20);
    const uint64_t end = packets < MAX_PACKETS ? packets : MAX_PACKETS;
    const double loss = random_below(&random, 4) * 0.03, delay = random_below(&random, 4) * 0.1;
    const double repeat = random_below(&random, 4) * 0.05;

    size_t count = 0;
    bool is_losing = false;
    for (uint64_t i = 0; i < end; i++) {
        const bool is_exposed = i >= 20 && i < end - 1, was_losing = is_losing;
        is_losing = is_exposed && random_chance(&random, was_losing ? 0.5 : loss);
        lost += is_losing;
        gaps += is_losing && !was_losing;
        if (is_losing)
            continue;
        const uint64_t late = is_exposed && random_chance(&random, delay) ? random_below(&random, MOST_PLACES_LATE) : 0;
        deliveries[count++] = (Delivery){i + late, start + i};
        if (is_exposed && random_chance(&random, repeat))
            deliveries[count++] = (Delivery){i + random_below(&random, MOST_PLACES_LATE), start + i};
    }
    qsort(deliveries, count, sizeof *deliveries, by_place);
    for (size_t i = 0; i < count; i++)
        arrives_from(1, 1, deliveries[i].packet);

    sequence_settle(&sequences, INT64_MAX);
    if (sequences.missing_events != lost * sequences.events_per_packet || sequences.gaps != gaps || figures.of[SEQUENCE_RESTARTS])
        fail_msg("seed %lu: %lu packets were lost in %lu gaps, but it counts %lu events in %lu, and %lu restarts", seed, lost,
                 gaps, sequences.missing_events, sequences.gaps, figures.of[SEQUENCE_RESTARTS]);
}

static void exactly_the_lost_events_are_missing_whatever_is_late_or_repeated(void **state)
{
    for (uint64_t seed = 0; seed < 120; seed++)
        check_random_stream(seed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(senders_start_anywhere_interleave_and_wrap_without_a_gap),
        cmocka_unit_test(a_gap_of_more_than_half_the_ids_is_still_a_gap),
        cmocka_unit_test(timestamps_show_every_gap_that_is_shorter_than_the_ids),
        cmocka_unit_test(a_packet_that_comes_ten_places_late_is_never_counted_as_loss),
        cmocka_unit_test(a_hole_counts_once_its_time_is_up_though_no_packet_follows),
        cmocka_unit_test(a_restart_is_no_loss_and_hides_no_later_one),
        cmocka_unit_test(a_restart_of_the_ids_alone_is_no_loss),
        cmocka_unit_test(senders_past_the_limit_do_not_disturb_the_first),
        cmocka_unit_test(exactly_the_lost_events_are_missing_whatever_is_late_or_repeated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
