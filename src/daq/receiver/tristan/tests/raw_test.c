/* From payloads to the raw file. */
#include <errno.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "pipeline.h"
#include "raw_writer.h"
#include "tests/testing.h"

#define RECORD 24
#define RECORDS 3000

static uint8_t memory[2][100 * RECORD + 5]; /* so that records straddle the end */
static RawBuffer buffers[2];
static RawWriter writer;

static int set_up(void **state)
{
    for (size_t i = 0; i < COUNT(buffers); i++)
        buffers[i] = (RawBuffer){.memory = memory[i], .capacity = sizeof memory[i]};
    writer = (RawWriter){memfd_create("raw", 0), eventfd(0, EFD_NONBLOCK), buffers, COUNT(buffers), .record_size = RECORD};
    return 0;
}

static void a_full_buffer_costs_whole_packets_which_are_counted(void **state)
{
    static Pipeline pipeline = {.format = {.mode = MODE_WAVEFORM, .payload_size = RECORD}, .raw = &buffers[0]};
    static const uint8_t zeros[RECORD];
    ScitsRxPayload payloads[130];
    for (size_t i = 0; i < COUNT(payloads); i++)
        payloads[i] = (ScitsRxPayload){.data = zeros, .size = RECORD};
    pipeline_take(&pipeline, payloads, COUNT(payloads));
    assert_true(pipeline_figures(&pipeline).buffer_occupancy > 99);

    raw_writer_start(&writer);
    assert_int_equal(raw_writer_finish(&writer), 0);
    Figures figures = pipeline_figures(&pipeline);
    assert_int_equal(figures.of[PACKETS], 130);
    assert_int_equal(figures.of[UNSAVED_PACKETS], 30);
    assert_int_equal(figures.of[SAVED_BYTES], 100 * RECORD);
}

/* Each byte of a record tells its worker and its number. */
static void *put_records(void *buffer)
{
    for (int number = 0; number < RECORDS; number++) {
        uint8_t record[RECORD];
        memset(record, number * 2 + (buffer == &buffers[1]), sizeof record);
        while (!raw_buffer_put(buffer, record, sizeof record))
            usleep(100);
    }
    return NULL;
}

static void the_records_of_two_workers_stay_whole_and_in_order(void **state)
{
    raw_writer_start(&writer);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, put_records, &buffers[1]), 0);
    put_records(&buffers[0]);
    pthread_join(thread, NULL);
    assert_int_equal(raw_writer_finish(&writer), 0);

    int seen[2] = {0};
    lseek(writer.file, 0, SEEK_SET);
    for (uint8_t record[RECORD], expected[RECORD]; read(writer.file, record, RECORD) == RECORD;) {
        int worker = record[0] % 2;
        memset(expected, seen[worker]++ * 2 + worker, RECORD);
        assert_memory_equal(record, expected, RECORD);
    }
    assert_true(seen[0] == RECORDS && seen[1] == RECORDS);
}

static void a_failed_write_raises_the_alarm_and_leaves_whole_records(void **state)
{
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000 * RECORD + 7, usual.rlim_max});
    raw_writer_start(&writer);
    put_records(&buffers[0]);
    int error = raw_writer_finish(&writer);
    setrlimit(RLIMIT_FSIZE, &usual);

    assert_int_equal(error, EFBIG);
    assert_int_equal(eventfd_read(writer.alarm, &(eventfd_t){0}), 0);
    assert_int_equal(lseek(writer.file, 0, SEEK_END), 1000 * RECORD);
    assert_int_equal(buffers[0].saved, 1000 * RECORD);
    assert_int_equal(buffers[0].unwritten, (RECORDS - 1000) * RECORD);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_full_buffer_costs_whole_packets_which_are_counted, set_up),
        cmocka_unit_test_setup(the_records_of_two_workers_stay_whole_and_in_order, set_up),
        cmocka_unit_test_setup(a_failed_write_raises_the_alarm_and_leaves_whole_records, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
