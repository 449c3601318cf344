/* Prints a line for each round, in million events a second: the plain fill, the product's with atomics, and without. */
#include <endian.h>
#include <sys/mman.h>

#include "event.h"
#include "pipeline.h"
#include "random.h"

#define ROUNDS 9
#define BATCH 64
#define BATCHES 600

static Format format;
static ScitsRxPayload payloads[BATCHES][BATCH];

static void *allocate(size_t size, bool huge_pages)
{
    void *memory = scits_rx_allocate(&(ScitsRxOptions){.size = sizeof(ScitsRxOptions), .huge_pages = huge_pages}, size);
    if (!memory)
        die(EXIT_FAILED, "no memory for %zu MiB", size >> 20);
    return memory;
}

/* Opting out comes before the first touch, for machines that give huge pages to everyone. */
static uint32_t *allocate_ordinary_pages(size_t size)
{
    uint32_t *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        die(EXIT_FAILED, "no memory for %zu MiB", size >> 20);
    madvise(memory, size, MADV_NOHUGEPAGE);
    return memset(memory, 0, size);
}

static void make_random_packets(void)
{
    const size_t size = (size_t)format.payload_size;
    uint8_t *event = allocate(size * BATCH * BATCHES, false);
    uint64_t random = 1;
    for (size_t packet = 0; packet < BATCH * BATCHES; packet++) {
        payloads[packet / BATCH][packet % BATCH] = (ScitsRxPayload){.data = event, .size = (uint32_t)size};
        for (const uint8_t *end = event + size; event < end; event += EVENT_SIZE) {
            uint64_t channel = random_below(&random, (uint32_t)format.channels), energy = random_below(&random, 1 << ENERGY_BITS);
            memcpy(event, &(uint64_t){htole64(channel << 16 | energy << 32)}, sizeof(uint64_t));
            event[8] = (uint8_t)random_below(&random, (uint32_t)format.classes);
        }
    }
}

static void fill_plainly(void *bins, const ScitsRxPayload *batch)
{
    const Format fixed = FORMAT_DEFAULTS;
    for (const ScitsRxPayload *payload = batch; payload < batch + BATCH; payload++) {
        for (const uint8_t *event = payload->data; event < payload->data + payload->size; event += EVENT_SIZE) {
            EventHead head = event_head(event, false);
            if (head.channel >= fixed.channels || event_class(event, 7) >= fixed.classes)
                continue;
            int64_t bin = (head.channel * fixed.classes + event_class(event, 7)) * fixed.bins + (head.energy >> fixed.bin_shift);
            __atomic_fetch_add((uint32_t *)bins + bin, 1, __ATOMIC_RELAXED);
        }
    }
}

static void fill_as_a_worker(void *pipeline, const ScitsRxPayload *batch)
{
    pipeline_take(pipeline, batch, BATCH);
}

static double cpu_microseconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec * 1e6 + (double)used.tv_nsec / 1e3;
}

static double rate_of(void (*fill)(void *, const ScitsRxPayload *), void *target)
{
    double start = cpu_microseconds();
    for (size_t batch = 0; batch < BATCHES; batch++)
        fill(target, payloads[batch]);
    return BATCHES * BATCH * (double)format.payload_size / EVENT_SIZE / (cpu_microseconds() - start);
}

int main(void)
{
    format = FORMAT_DEFAULTS;
    format.mode = MODE_HISTOGRAM;
    make_random_packets();
    const size_t size = histogram_bytes(&format);
    uint32_t *plain_bins = allocate_ordinary_pages(size);
    static Histogram histogram;
    histogram_init(&histogram, &format, allocate(size, true), true);
    static Pipeline pipeline;
    pipeline = (Pipeline){.format = format, .histogram = &histogram};

    for (int round = 0; round < ROUNDS; round++) {
        double before = rate_of(fill_plainly, plain_bins);
        histogram.shared = true;
        double shared = rate_of(fill_as_a_worker, &pipeline);
        double after = rate_of(fill_plainly, plain_bins);
        histogram.shared = false;
        printf("%.2f %.2f %.2f\n", (before + after) / 2, shared, rate_of(fill_as_a_worker, &pipeline));
    }
    if (memcmp(plain_bins, histogram.bins, size) != 0)
        die(EXIT_FAILED, "the two fills gave different histograms");
    return 0;
}
