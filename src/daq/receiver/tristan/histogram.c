#include "histogram.h"

#include <string.h>
#include <sys/mman.h>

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
