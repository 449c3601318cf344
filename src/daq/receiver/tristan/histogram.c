#include "histogram.h"

#include <sys/mman.h>

#include "event.h"

/* Nearly every increment misses the caches. So a bin is prefetched, and incremented this many events later. */
#define DELAY 32

size_t histogram_size(const Format *format)
{
    return (size_t)(format->channels * format->classes * format->bins);
}

size_t histogram_bytes(const Format *format)
{
    return histogram_size(format) * sizeof(uint32_t);
}

void histogram_init(Histogram *histogram, const Format *format, uint32_t *bins, bool shared)
{
    void *carries =
        mmap(NULL, histogram_bytes(format), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    *histogram = (Histogram){.format = *format, .shared = shared, .bins = bins, .carries = carries};
    if (carries == MAP_FAILED)
        die(EXIT_FAILED, "no memory for the histogram");
}

void histogram_free(Histogram *histogram)
{
    if (histogram->carries)
        munmap((void *)histogram->carries, histogram_bytes(&histogram->format));
}

__attribute__((cold)) static void carry(Histogram *histogram, const uint32_t *bin, Figures *figures)
{
    figures->of[BIN_OVERFLOWS]++;
    histogram->carries[bin - histogram->bins]++;
    histogram->carry_count++;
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
    const unsigned class_mask = (1U << class_bits(&histogram->format)) - 1;
    uint32_t *const first_bin = histogram->bins;

    uint32_t *waiting[DELAY];
    size_t taken = 0;
    for (const Events *list = lists; list < lists + list_count; list++) {
        const uint8_t *end = list->first + list->count * EVENT_SIZE;
        for (const uint8_t *event = list->first; event < end; event += EVENT_SIZE) {
            EventHead head = event_head(event, big_endian);
            size_t class = event_class(event, class_mask), bin = head.energy >> shift;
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

void histogram_add(Histogram *histogram, size_t index, uint64_t count)
{
    uint64_t sum = histogram->bins[index] + count;
    histogram->bins[index] = (uint32_t)sum;
    if (sum > UINT32_MAX) {
        histogram->carries[index] += (uint32_t)(sum >> 32);
        histogram->carry_count++;
    }
}

bool histogram_read(const Histogram *histogram, size_t first, size_t size, uint64_t *counts)
{
    static const uint32_t empty[BLOCK_BINS];
    const uint32_t *bins = histogram->bins + first;
    size_t carry_count = histogram->carry_count;
    if (carry_count == 0 && memcmp(bins, empty, size * sizeof *bins) == 0)
        return false;
    /* A bin that wraps between the reading of its two halves would be off by 2^32. */
    do {
        carry_count = histogram->carry_count;
        for (size_t i = 0; i < size; i++)
            counts[i] = __atomic_load_n(&bins[i], __ATOMIC_RELAXED);
        for (size_t i = 0; carry_count > 0 && i < size; i++)
            counts[i] += (uint64_t)histogram->carries[first + i] << 32;
    } while (carry_count != histogram->carry_count);
    return true;
}
