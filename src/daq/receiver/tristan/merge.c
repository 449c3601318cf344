#include "merge.h"

#include <err.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "description.h"
#include "histogram_files.h"

static const char USAGE[] = "Usage: scits-receiver merge RUN.json RUN.json... [OPTION...]\n\n"
                            "Adds up the histograms of the runs that these files describe, and writes the sum as a run's files.";

typedef struct {
    Histogram histogram;
    json_t *sources; /* the runs' descriptions */
    json_t *counts;
    bool lost_data;
} Sum;

static bool read_shape(const json_t *run, Format *format)
{
    json_int_t channels, classes, bins, shift;
    if (json_unpack((json_t *)run, "{s{sIsIsIsI}}", "histogram", "channels", &channels, "classes", &classes, "bins", &bins,
                    "bin_shift", &shift) != 0)
        return false;
    *format = (Format){.channels = channels, .classes = classes, .bins = bins, .bin_shift = shift};
    return channels > 0 && channels <= MAX_CHANNELS && classes > 0 && classes <= MAX_CLASSES && bins > 0 &&
           bins <= 1 << ENERGY_BITS;
}

static json_t *read_description(const char *path, Format *format)
{
    json_error_t error;
    json_t *run = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    if (!run && json_error_code(&error) == json_error_cannot_open_file)
        die(EXIT_BAD_INPUT, "%s; name each run's description, tristan-beID-run-TIME.json", error.text);
    if (!run)
        die(EXIT_BAD_INPUT, "%s, line %d: %s; name each run's description, tristan-beID-run-TIME.json", path, error.line,
            error.text);
    if (json_integer_value(json_object_get(run, "format")) != DESCRIPTION_FORMAT)
        die(EXIT_BAD_INPUT, "%s is no run's description of format %d; name tristan-beID-run-TIME.json, or use a newer receiver",
            path, DESCRIPTION_FORMAT);
    if (!read_shape(run, format))
        die(EXIT_BAD_INPUT, "%s describes no histogram; leave out runs in waveform mode", path);
    return run;
}

/* A merged histogram stands for its sources. */
static void add_sources(Sum *sum, json_t *run, const char *path)
{
    json_t *own = json_object_get(run, "sources"), *sources = json_is_array(own) ? json_incref(own) : json_pack("[O]", run);
    for (size_t i = 0; i < json_array_size(sources); i++)
        for (size_t k = 0; k < json_array_size(sum->sources); k++)
            if (json_equal(json_array_get(sources, i), json_array_get(sum->sources, k)))
                die(EXIT_BAD_INPUT, "%s holds a run that is in the sum already; name each run once", path);
    json_array_extend(sum->sources, sources);
    json_decref(sources);
}

static void check_shape(Sum *sum, const Format *format, const char *path)
{
    if (!sum->histogram.bins) {
        void *bins = mmap(NULL, histogram_bytes(format), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (bins == MAP_FAILED)
            die(EXIT_FAILED, "no memory for the %zu MiB of the histogram of %s", histogram_bytes(format) >> 20, path);
        histogram_init(&sum->histogram, format, bins, false);
    }
    const Format *first = &sum->histogram.format;
    const char *option = format->channels != first->channels     ? "--channels"
                         : format->classes != first->classes     ? "--classes"
                         : format->bins != first->bins           ? "--bins"
                         : format->bin_shift != first->bin_shift ? "--bin-shift"
                                                                 : NULL;
    if (option)
        die(EXIT_BAD_INPUT, "%s was taken with another %s than the first run; only histograms of one shape add up", path, option);
}

static const char *choose_array(Sum *sum, const json_t *run, const char *path)
{
    const char *whole = json_string_value(json_object_get(run, files_key(NUMPY_FILE)));
    if (whole && !strstr(whole, ".npy" INCOMPLETE))
        return whole;
    const char *snapshot = json_string_value(json_object_get(run, files_key(SNAPSHOT_FILE)));
    if (!snapshot)
        die(EXIT_BAD_INPUT, "the run of %s has saved neither its histogram nor a snapshot; leave it out, or wait for its end",
            path);
    warnx("WARNING: the run of %s has not saved its histogram, so its last snapshot is added", path);
    sum->lost_data = true;
    return snapshot;
}

static void add_array(Sum *sum, const char *name, const char *description_path)
{
    const char *slash = strrchr(description_path, '/');
    const int folder_length = slash && name[0] != '/' ? (int)(slash + 1 - description_path) : 0;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", folder_length, description_path, name);
    Problem problem;
    if (!histogram_add_npy(&sum->histogram, path, &problem))
        die(EXIT_BAD_INPUT, "%s", problem.text);
}

static void add_counts(Sum *sum, json_t *counts)
{
    for (void *item = json_object_iter(counts); item; item = json_object_iter_next(counts, item)) {
        const char *key = json_object_iter_key(item);
        uint64_t total = (uint64_t)json_integer_value(json_object_get(sum->counts, key));
        total += (uint64_t)json_integer_value(json_object_iter_value(item));
        json_object_set_new(sum->counts, key, json_integer((json_int_t)total));
    }
}

static void add_run(Sum *sum, const char *path)
{
    Format format;
    json_t *run = read_description(path, &format);
    check_shape(sum, &format, path);
    add_sources(sum, run, path);
    add_array(sum, choose_array(sum, run, path), path);
    add_counts(sum, json_object_get(run, "counts"));
    if (json_is_true(json_object_get(run, "lost_data"))) {
        warnx("WARNING: the run of %s lost data; its counts say how much", path);
        sum->lost_data = true;
    }
    json_decref(run);
}

static bool save(const Sum *sum, Files *files, Problem *problem)
{
    const Content histogram = {.histogram = &sum->histogram};
    if (!files_renew(files, NUMPY_FILE, histogram, problem) || !files_renew(files, HISTOGRAM_FILE, histogram, problem))
        return false;
    json_t *description = json_pack("{sisssb}", "format", DESCRIPTION_FORMAT, "state", "merged", "lost_data", sum->lost_data);
    description_add_files(description, files);
    json_object_set_new(description, "histogram", description_of_histogram(&sum->histogram.format));
    json_object_set(description, "counts", sum->counts);
    json_object_set(description, "sources", sum->sources);
    bool saved = files_renew(files, DESCRIPTION_FILE, (Content){.description = description}, problem);
    json_decref(description);
    return saved;
}

int merge_main(int argc, char **argv)
{
    int runs = 0;
    while (runs + 1 < argc && argv[runs + 1][0] != '-')
        runs++;
    const char *directory = ".";
    const Option known[] = {{"-P, --directory PATH", "for the sum (the current one)", .text = &directory}};
    Problem problem;
    if (!arguments_parse(USAGE, known, COUNT(known), argc - runs, argv + runs, &problem))
        die(EXIT_BAD_INPUT, "%s; name the runs first, and see merge --help", problem.text);
    if (runs < 2)
        die(EXIT_BAD_INPUT, "merge needs the descriptions of two runs or more; see merge --help");
    Files files = {.prefix = "tristan-merged"};
    if (!files_open(&files, directory, &problem))
        die(EXIT_BAD_INPUT, "%s", problem.text);

    Sum sum = {.sources = json_array(), .counts = json_object()};
    for (int i = 1; i <= runs; i++)
        add_run(&sum, argv[i]);
    if (!save(&sum, &files, &problem))
        die(EXIT_FAILED, "%s", problem.text);
    printf("%s/%s\n", directory, files_name(&files, DESCRIPTION_FILE));

    files_close(&files);
    json_decref(sum.sources);
    json_decref(sum.counts);
    munmap(sum.histogram.bins, histogram_bytes(&sum.histogram.format));
    histogram_free(&sum.histogram);
    return 0;
}
