#include <pthread.h>
#include <stdlib.h>

#include "histogram_files.h"
#include "tests/testing.h"

#define FILLS 20000

/* Channel 0x0102, energy 0x030405 and class 2, with every other bit set. */
static const uint8_t LITTLE[EVENT_SIZE] = {255, 255, 2, 1, 5, 4, 3, 255, 0xfa, 255, 255, 255, 255, 255, 255, 255};
static const uint8_t BIG[EVENT_SIZE] = {255, 255, 1, 2, 3, 4, 5, 255, 0xfa, 255, 255, 255, 255, 255, 255, 255};
static const Format JUST_FITS = {.channels = 0x103, .classes = 3, .bins = 0x305, .bin_shift = 8};

static Histogram histogram;
static Figures figures;

static void begin(Format format, bool shared)
{
    figures = (Figures){0};
    histogram_init(&histogram, &format, calloc(1, histogram_bytes(&format)), shared);
}

static void fill_with(const uint8_t *event, size_t times, Figures *counted)
{
    Events lists[100];
    for (size_t i = 0; i < times; i++)
        lists[i] = (Events){event, 1};
    histogram_fill(&histogram, lists, times, counted);
}

static void end_with_rows(const char *rows)
{
    char text[256] = "";
    FILE *csv = fmemopen(text, sizeof text, "w");
    assert_true(histogram_write_csv(&histogram, csv));
    fclose(csv);
    assert_memory_equal(text, "Channel,Histo,Energy,Freq\n", strlen(HISTOGRAM_HEADING));
    assert_string_equal(text + strlen(HISTOGRAM_HEADING), rows);
    free(histogram.bins);
    histogram_free(&histogram);
}

static void an_event_is_read_in_either_byte_order(void **state)
{
    Format format = JUST_FITS;
    begin(format, false);
    fill_with(LITTLE, 1, &figures);
    end_with_rows("258,2,772,1\n");

    format.byte_order = ORDER_BIG;
    format.bin_shift = 16;
    begin(format, false);
    fill_with(BIG, 1, &figures);
    end_with_rows("258,2,3,1\n");
}

static void no_event_stays_behind_in_the_prefetch_delay(void **state)
{
    begin(JUST_FITS, false);
    for (size_t times = 0; times <= 100; times++)
        fill_with(LITTLE, times, &figures);
    end_with_rows("258,2,772,5050\n");
}

static void an_event_past_the_last_bin_is_counted_by_cause(void **state)
{
    for (Figure cause = SKIPPED_BAD_CHANNEL; cause <= SKIPPED_BAD_ENERGY; cause++) {
        Format format = JUST_FITS;
        format.channels -= cause == SKIPPED_BAD_CHANNEL;
        format.classes -= cause == SKIPPED_BAD_CLASS;
        format.bins -= cause == SKIPPED_BAD_ENERGY;
        begin(format, false);
        fill_with(LITTLE, 3, &figures);
        assert_int_equal(figures.of[cause], 3);
        assert_int_equal(figures.of[SKIPPED_EVENTS], 3);
        end_with_rows("");
    }
}

static uint32_t *last_bin(void)
{
    return &histogram.bins[histogram_bytes(&histogram.format) / sizeof(uint32_t) - 1];
}

static void a_bin_that_wraps_to_zero_keeps_its_count(void **state)
{
    begin(JUST_FITS, false);
    for (int wrap = 0; wrap < 2; wrap++) {
        *last_bin() = UINT32_MAX;
        fill_with(LITTLE, 1, &figures);
    }
    assert_int_equal(figures.of[BIN_OVERFLOWS], 2);
    end_with_rows("258,2,772,8589934592\n");
}

static void a_ninth_class_takes_a_fourth_bit(void **state)
{
    Format format = JUST_FITS;
    format.classes = 10;
    uint8_t event[EVENT_SIZE];
    memcpy(event, LITTLE, sizeof event);
    event[8] = 0xf9;
    begin(format, false);
    fill_with(event, 1, &figures);
    end_with_rows("258,9,772,1\n");
}

static void add_own_array(void)
{
    FILE *file = tmpfile();
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    assert_true(histogram_write_npy(&histogram, file));
    assert_true(histogram_add_npy(&histogram, path, &(Problem){0}));
    fclose(file);
}

static void sums_and_arrays_stay_exact_beyond_32_bits(void **state)
{
    begin(JUST_FITS, false);
    *last_bin() = 3000000001;
    histogram.bins[0] = 1;
    add_own_array();
    add_own_array();
    end_with_rows("0,0,0,4\n258,2,772,12000000004\n");
}

static void *fill_often(void *counted)
{
    for (int i = 0; i < FILLS; i++)
        fill_with(LITTLE, 100, counted);
    return NULL;
}

static void two_workers_on_one_bin_lose_nothing_even_as_it_wraps(void **state)
{
    begin(JUST_FITS, true);
    *last_bin() = 4294000000;
    Figures other = {0};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fill_often, &other), 0);
    fill_often(&figures);
    pthread_join(thread, NULL);
    assert_int_equal(figures.of[BIN_OVERFLOWS] + other.of[BIN_OVERFLOWS], 1);
    end_with_rows("258,2,772,4298000000\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_event_is_read_in_either_byte_order),
        cmocka_unit_test(no_event_stays_behind_in_the_prefetch_delay),
        cmocka_unit_test(an_event_past_the_last_bin_is_counted_by_cause),
        cmocka_unit_test(a_bin_that_wraps_to_zero_keeps_its_count),
        cmocka_unit_test(a_ninth_class_takes_a_fourth_bit),
        cmocka_unit_test(sums_and_arrays_stay_exact_beyond_32_bits),
        cmocka_unit_test(two_workers_on_one_bin_lose_nothing_even_as_it_wraps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
