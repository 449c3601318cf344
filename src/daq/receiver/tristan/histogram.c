#include "histogram.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "event.h"

/* Nearly every increment misses the caches. So a bin is prefetched, and incremented this many events later. */
#define DELAY 32

static size_t bin_count(const Format *format)
{
    return (size_t)(format->channels * format->classes * format->bins);
}

size_t histogram_bytes(const Format *format)
{
    return bin_count(format) * sizeof(uint32_t);
}

void histogram_init(Histogram *histogram, const Format *format, uint32_t *bins, bool shared)
{
    *histogram = (Histogram){.format = *format, .shared = shared, .bins = bins, .carries = malloc(MAX_CARRIES * sizeof(size_t))};
    if (!histogram->carries)
        die(EXIT_FAILED, "no memory for the histogram");
}

void histogram_free(Histogram *histogram)
{
    free(histogram->carries);
}

__attribute__((cold)) static void carry(Histogram *histogram, const uint32_t *bin, Figures *figures)
{
    figures->of[BIN_OVERFLOWS]++;
    size_t place = histogram->carry_count++;
    if (place < MAX_CARRIES)
        histogram->carries[place] = (size_t)(bin - histogram->bins);
}

static inline void increment(Histogram *histogram, uint32_t *bin, bool shared, Figures *figures)
{
    if ((shared ? __atomic_add_fetch(bin, 1, __ATOMIC_RELAXED) : ++*bin) == 0)
        carry(histogram, bin, figures);
}

void histogram_fill(Histogram *histogram, const Events *lists, size_t list_count, Figures *figures)
{
    /* Copies, which the compiler can keep in registers across the stores to the bins. */
    const size_t channels = (size_t)histogram->format.channels, classes = (size_t)histogram->format.classes,
                 bins = (size_t)histogram->format.bins, shift = (size_t)histogram->format.bin_shift;
    const bool big_endian = histogram->format.byte_order == ORDER_BIG, shared = histogram->shared;
    uint32_t *const first_bin = histogram->bins;

    uint32_t *waiting[DELAY];
    size_t taken = 0;
    for (const Events *list = lists; list < lists + list_count; list++) {
        const uint8_t *end = list->first + list->count * EVENT_SIZE;
        for (const uint8_t *event = list->first; event < end; event += EVENT_SIZE) {
            EventHead head = event_head(event, big_endian);
            size_t class = event_class(event), bin = head.energy >> shift;
            if (__builtin_expect(head.channel >= channels || class >= classes || bin >= bins, false)) {
                figures->of[head.channel >= channels ? SKIPPED_BAD_CHANNEL
                            : class >= classes       ? SKIPPED_BAD_CLASS
                                                     : SKIPPED_BAD_ENERGY]++;
                figures->of[SKIPPED_EVENTS]++;
                continue;
            }
            uint32_t *next = first_bin + (head.channel * classes + class) * bins + bin;
            __builtin_prefetch(next, 1);
            if (taken >= DELAY)
                increment(histogram, waiting[taken % DELAY], shared, figures);
            waiting[taken++ % DELAY] = next;
        }
    }
    for (size_t i = 0; i < DELAY && i < taken; i++)
        increment(histogram, waiting[i], shared, figures);
}

static int compare_indexes(const void *left, const void *right)
{
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

bool histogram_write(Histogram *histogram, FILE *csv)
{
    const size_t carry_count = histogram->carry_count;
    if (carry_count >= MAX_CARRIES) {
        errno = EOVERFLOW;
        return false;
    }
    qsort(histogram->carries, carry_count, sizeof(size_t), compare_indexes);
    histogram->carries[carry_count] = SIZE_MAX;
    const size_t *next_carry = histogram->carries;

    const size_t classes = (size_t)histogram->format.classes, bins = (size_t)histogram->format.bins;
    const uint32_t *all = histogram->bins;
    fputs(HISTOGRAM_HEADING, csv);
    for (size_t i = 0, end = bin_count(&histogram->format); i < end; i++) {
        uint64_t count = all[i];
        for (; *next_carry == i; next_carry++)
            count += UINT64_C(1) << 32;
        if (count > 0 && fprintf(csv, "%zu,%zu,%zu,%" PRIu64 "\n", i / bins / classes, i / bins % classes, i % bins, count) < 0)
            return false;
    }
    return true;
}
