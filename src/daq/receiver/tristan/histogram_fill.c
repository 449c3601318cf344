/* The receiver's hottest loop. */
#include "histogram.h"

#include "event.h"

/*
 * Nearly every increment misses the caches and the TLB. So a bin is prefetched, and incremented this many events later,
 * which is enough to keep the memory as busy as one core can.
 */
#define DELAY 256

/* The events' own cache lines are prefetched this far ahead. */
#define BYTES_AHEAD 1024

__attribute__((cold)) static void carry(Histogram *histogram, const uint32_t *bin, Figures *figures)
{
    figures->of[BIN_OVERFLOWS]++;
    histogram->carries[bin - histogram->bins]++;
    histogram->carry_count++;
}

__attribute__((cold)) static void skip(const Format *format, int64_t channel, int64_t class, Figures *figures)
{
    figures->of[channel >= format->channels ? SKIPPED_BAD_CHANNEL
                : class >= format->classes  ? SKIPPED_BAD_CLASS
                                            : SKIPPED_BAD_ENERGY]++;
    figures->of[SKIPPED_EVENTS]++;
}

static inline void increment(Histogram *histogram, uint32_t *bin, bool shared, Figures *figures)
{
    if ((shared ? __atomic_add_fetch(bin, 1, __ATOMIC_RELAXED) : ++*bin) == 0)
        carry(histogram, bin, figures);
}

/* Compiled once for each choice of the two flags, so that the loop tests neither. */
__attribute__((always_inline)) static inline void fill(Histogram *histogram, const Events *lists, size_t list_count,
                                                       Figures *figures, bool big_endian, bool shared)
{
    /* Copies, which the compiler can keep in registers across the stores to the bins. */
    const size_t channels = (size_t)histogram->format.channels, classes = (size_t)histogram->format.classes,
                 bins = (size_t)histogram->format.bins, shift = (size_t)histogram->format.bin_shift;
    const unsigned class_mask = (1U << class_bits(&histogram->format)) - 1;
    uint32_t *const first_bin = histogram->bins;

    uint32_t *waiting[DELAY];
    size_t taken = 0;
    for (const Events *list = lists; list < lists + list_count; list++) {
        const uint8_t *end = list->first + list->count * EVENT_SIZE;
        for (const uint8_t *event = list->first; event < end; event += EVENT_SIZE) {
            __builtin_prefetch((const void *)((uintptr_t)event + BYTES_AHEAD));
            EventHead head = event_head(event, big_endian);
            size_t class = event_class(event, class_mask), bin = head.energy >> shift;
            if (__builtin_expect(head.channel >= channels || class >= classes || bin >= bins, false)) {
                skip(&histogram->format, head.channel, (int64_t) class, figures);
                continue;
            }
            uint32_t *next = first_bin + (head.channel * classes + class) * bins + bin;
            __builtin_prefetch(next, 1);
            if (taken >= DELAY)
                increment(histogram, waiting[taken % DELAY], shared, figures);
            waiting[taken++ % DELAY] = next;
        }
    }
    for (size_t i = taken < DELAY ? 0 : taken - DELAY; i < taken; i++)
        increment(histogram, waiting[i % DELAY], shared, figures);
}

void histogram_fill(Histogram *histogram, const Events *lists, size_t list_count, Figures *figures)
{
    bool big_endian = histogram->format.byte_order == ORDER_BIG;
    if (big_endian && histogram->shared)
        fill(histogram, lists, list_count, figures, true, true);
    else if (big_endian)
        fill(histogram, lists, list_count, figures, true, false);
    else if (histogram->shared)
        fill(histogram, lists, list_count, figures, false, true);
    else
        fill(histogram, lists, list_count, figures, false, false);
}
