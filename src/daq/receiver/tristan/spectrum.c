#include "spectrum.h"

#include <stdlib.h>

#include "chore.h"

#define MAX_POINTS 1024
#define MAX_VALUES (1 << 22) /* of all channels together */
#define REST_PER_WORK 9      /* so that copying takes a tenth of a core at most */

typedef struct {
    double *channel_counts, *summed, *by_channel;
} Arrays;

struct Spectrum {
    size_t channels, points; /* no points without a histogram */
    unsigned point_shift;    /* a bin's point is its number shifted right by this */
    Arrays served;           /* the server's memory */
    double *served_seconds;

    Chore chore;
    const Run *run;
    uint64_t copied_events;
    Arrays draft;

    pthread_mutex_t lock; /* of the rest */
    Arrays newest;
    double seconds;
    bool is_unpublished;
};

static double *new_values(size_t count)
{
    double *values = calloc(MAX(count, 1), sizeof *values);
    if (!values)
        die(EXIT_FAILED, "no memory for the live spectrum");
    return values;
}

static Arrays new_arrays(const Spectrum *spectrum)
{
    return (Arrays){new_values(spectrum->channels), new_values(spectrum->points),
                    new_values(spectrum->channels * spectrum->points)};
}

static void free_arrays(Arrays arrays)
{
    free(arrays.channel_counts);
    free(arrays.summed);
    free(arrays.by_channel);
}

static void choose_points(Spectrum *spectrum, size_t bins)
{
    spectrum->points = bins;
    while (spectrum->points > MAX_POINTS || spectrum->points * spectrum->channels > MAX_VALUES) {
        spectrum->points = (spectrum->points + 1) / 2;
        spectrum->point_shift++;
    }
}

Spectrum *spectrum_new(const Format *format, Counters *counters)
{
    Spectrum *spectrum = malloc(sizeof *spectrum);
    if (!spectrum)
        die(EXIT_FAILED, "no memory for the live spectrum");
    *spectrum = (Spectrum){.channels = (size_t)format->channels, .lock = PTHREAD_MUTEX_INITIALIZER};
    spectrum->served_seconds = counters_add_display(counters, "Spectrum/Seconds", COUNTERS_SCALAR);
    spectrum->served.channel_counts = counters_add_display(counters, "Spectrum/ChannelCounts", spectrum->channels);
    if (has_histogram(format)) {
        choose_points(spectrum, (size_t)format->bins);
        *counters_add_display(counters, "Spectrum/BinWidth", COUNTERS_SCALAR) = 1U << spectrum->point_shift;
        spectrum->served.summed = counters_add_display(counters, "Spectrum/Summed", spectrum->points);
        spectrum->served.by_channel = counters_add_display(counters, "Spectrum/ByChannel", spectrum->channels * spectrum->points);
    }
    spectrum->draft = new_arrays(spectrum);
    spectrum->newest = new_arrays(spectrum);
    return spectrum;
}

/* Adds up the channel's classes, and the neighbouring bins that make a point. */
static void reduce_channel(const Spectrum *spectrum, size_t channel, uint64_t *points)
{
    const Histogram *histogram = &spectrum->run->histogram;
    const size_t classes = (size_t)histogram->format.classes, bins = (size_t)histogram->format.bins;
    const size_t width = (size_t)1 << spectrum->point_shift;
    for (size_t row = channel * classes; row < (channel + 1) * classes; row++) {
        for (size_t first = 0; first < bins; first += BLOCK_BINS) {
            uint64_t counts[BLOCK_BINS];
            const size_t size = MIN(bins - first, BLOCK_BINS);
            if (!histogram_read(histogram, row * bins + first, size, counts))
                continue;
            for (size_t start = 0; start < size; start += width) {
                uint64_t sum = 0;
                for (size_t i = start, end = MIN(start + width, size); i < end; i++)
                    sum += counts[i];
                points[(first + start) >> spectrum->point_shift] += sum;
            }
        }
    }
}

static void draft_from_histogram(const Spectrum *spectrum)
{
    const Arrays *draft = &spectrum->draft;
    memset(draft->summed, 0, spectrum->points * sizeof(double));
    for (size_t channel = 0; channel < spectrum->channels; channel++) {
        uint64_t points[MAX_POINTS] = {0}, total = 0;
        reduce_channel(spectrum, channel, points);
        for (size_t point = 0; point < spectrum->points; point++) {
            draft->by_channel[channel * spectrum->points + point] = (double)points[point];
            draft->summed[point] += (double)points[point];
            total += points[point];
        }
        draft->channel_counts[channel] = (double)total;
    }
}

static void draft_from_waveforms(const Spectrum *spectrum)
{
    for (size_t channel = 0; channel < spectrum->channels; channel++)
        spectrum->draft.channel_counts[channel] = (double)spectrum->run->waveform_counts[channel];
}

static int64_t thread_cpu_ns(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * NS_PER_SECOND + used.tv_nsec;
}

static int64_t copy(void *context)
{
    Spectrum *spectrum = context;
    const int64_t began = monotonic_ns(), cpu_before = thread_cpu_ns();
    const uint64_t events = run_total(spectrum->run).of[EVENTS];
    const bool has_grown = events != spectrum->copied_events;
    spectrum->copied_events = events;
    if (has_grown && spectrum->points > 0)
        draft_from_histogram(spectrum);
    else if (has_grown)
        draft_from_waveforms(spectrum);

    pthread_mutex_lock(&spectrum->lock);
    spectrum->seconds = (double)(began - spectrum->run->started) / NS_PER_SECOND;
    if (has_grown) {
        Arrays older = spectrum->newest;
        spectrum->newest = spectrum->draft;
        spectrum->draft = older;
        spectrum->is_unpublished = true;
    }
    pthread_mutex_unlock(&spectrum->lock);
    return began + MAX(NS_PER_SECOND, (thread_cpu_ns() - cpu_before) * (1 + REST_PER_WORK));
}

void spectrum_follow(Spectrum *spectrum, const Run *run)
{
    spectrum->run = run;
    spectrum->chore = (Chore){.name = "spectrum", .step = copy, .context = spectrum, .is_heavy = true};
    chore_start(&spectrum->chore);
}

void spectrum_let_go(Spectrum *spectrum)
{
    if (!spectrum->run)
        return;
    chore_stop(&spectrum->chore);
    copy(spectrum);
    spectrum->run = NULL;
}

void spectrum_publish(Spectrum *spectrum)
{
    const Arrays *served = &spectrum->served, *newest = &spectrum->newest;
    pthread_mutex_lock(&spectrum->lock);
    *spectrum->served_seconds = spectrum->seconds;
    if (spectrum->is_unpublished)
        memcpy(served->channel_counts, newest->channel_counts, spectrum->channels * sizeof(double));
    if (spectrum->is_unpublished && spectrum->points > 0) {
        memcpy(served->summed, newest->summed, spectrum->points * sizeof(double));
        memcpy(served->by_channel, newest->by_channel, spectrum->channels * spectrum->points * sizeof(double));
    }
    spectrum->is_unpublished = false;
    pthread_mutex_unlock(&spectrum->lock);
}

void spectrum_free(Spectrum *spectrum)
{
    free_arrays(spectrum->draft);
    free_arrays(spectrum->newest);
    free(spectrum);
}
