#include "figures.h"

const char *const MODE_NAMES[MODES] = {"bundled", "unbundled"};

/* The time that an event takes is a cost for buffering and deleting, plus one for each request. So it is this time,
 * not the rate, that is linear in the requested share between two measurements. */
double request_rate_at(double level1_rate, const Steps *percents, const double *rates)
{
    size_t slow = 0;
    while (slow < percents->count && rates[slow] >= level1_rate)
        slow++;
    if (slow == 0 || slow == percents->count)
        return slow == 0 ? 0 : level1_rate;
    const double way = (1 / level1_rate - 1 / rates[slow - 1]) / (1 / rates[slow] - 1 / rates[slow - 1]);
    const double low = percents->values[slow - 1], high = percents->values[slow];
    return (low + way * (high - low)) / 100 * level1_rate;
}

static Figure rates_at(const Measurements *measurements, int number, unsigned percent)
{
    const Options *options = measurements->options;
    Figure figure = {.sizes = &options->sizes,
                     .quantities = {{.column = "level1_khz", .label = "Level-1 rate, kHz"},
                                    {.column = "mb_per_s", .label = "Throughput, MB/s"}},
                     .quantity_count = 2};
    snprintf(figure.title, sizeof figure.title, "Figure %d: the highest rates with %u%% of the events requested", number,
             percent);
    size_t step = 0;
    while (options->percents.values[step] != percent)
        step++;
    for (size_t size = 0; size < options->sizes.count; size++) {
        for (int mode = 0; mode < MODES; mode++) {
            const double level1 = measurements->level1[size][mode][step];
            figure.quantities[0].values[mode][size] = level1 / 1e3;
            figure.quantities[1].values[mode][size] = level1 * percent / 100 * LINKS * options->sizes.values[size] / 1e6;
        }
    }
    return figure;
}

static Figure request_rates(const Measurements *measurements, int number)
{
    const Options *options = measurements->options;
    const double level1 = (double)options->level1_rate;
    Figure figure = {
        .sizes = &options->sizes, .quantities = {{.column = "request_khz", .label = "Request rate, kHz"}}, .quantity_count = 1};
    snprintf(figure.title, sizeof figure.title, "Figure %d: the highest request rate at a level-1 rate of %g kHz, calculated",
             number, level1 / 1e3);
    for (size_t size = 0; size < options->sizes.count; size++)
        for (int mode = 0; mode < MODES; mode++)
            figure.quantities[0].values[mode][size] =
                request_rate_at(level1, &options->percents, measurements->level1[size][mode]) / 1e3;
    return figure;
}

Figure figure_of(const Measurements *measurements, int number)
{
    return number == 4 ? request_rates(measurements, number) : rates_at(measurements, number, number == 2 ? 23 : 100);
}

static void write_rows(const Figure *figure, bool aligned, FILE *file)
{
    for (size_t size = 0; size < figure->sizes->count; size++) {
        fprintf(file, aligned ? "%11u" : "%u", figure->sizes->values[size]);
        for (size_t quantity = 0; quantity < figure->quantity_count; quantity++)
            for (int mode = 0; mode < MODES; mode++)
                fprintf(file, aligned ? "%11.1f" : ",%.3f", figure->quantities[quantity].values[mode][size]);
        fputc('\n', file);
    }
}

void figure_write_csv(const Figure *figure, FILE *file)
{
    fputs("fragment_bytes", file);
    for (size_t quantity = 0; quantity < figure->quantity_count; quantity++)
        for (int mode = 0; mode < MODES; mode++)
            fprintf(file, ",%s_%s", MODE_NAMES[mode], figure->quantities[quantity].column);
    fputc('\n', file);
    write_rows(figure, false, file);
}

void figure_write_table(const Figure *figure, FILE *file)
{
    fprintf(file, "%11s", "Fragment");
    for (size_t quantity = 0; quantity < figure->quantity_count; quantity++)
        fprintf(file, "%22s", figure->quantities[quantity].label);
    fprintf(file, "\n%11s", "bytes");
    for (size_t column = 0; column < figure->quantity_count * MODES; column++)
        fprintf(file, "%11s", MODE_NAMES[column % MODES]);
    fputc('\n', file);
    write_rows(figure, true, file);
}
