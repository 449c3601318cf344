#include "sweep.h"

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "loops.h"
#include "page.h"

#define EXIT_INTERRUPTED 130
#define POINTS_FILE "sweep.csv"
#define PAGE_FILE "report.html"

static const char *const FIGURE_FILES[] = {[2] = "figure2.csv", "figure3.csv", "figure4.csv"};

/* For a sweep that is given no buffer. */
typedef struct {
    Endpoint *endpoint;
    int stop;
    pthread_t thread;
} OwnBuffer;

typedef struct {
    Measurements measurements;
    Requester requester;
    Endpoint *endpoint;
    FILE *points;
    int stop;
} Sweep;

static void *serve_own(void *argument)
{
    OwnBuffer *own = argument;
    BufferSettings settings = BUFFER_DEFAULTS;
    settings.rate = 0;
    Monitor *monitor = monitor_start(&(CountersOptions){.off = true});
    serve(&settings, own->endpoint, monitor, own->stop);
    monitor_stop(monitor);
    return NULL;
}

/* Returns its port. */
static int start_own(OwnBuffer *own)
{
    *own = (OwnBuffer){.endpoint = endpoint_listen(LOOPBACK, 0), .stop = eventfd(0, EFD_CLOEXEC)};
    int error = own->stop < 0 ? errno : pthread_create(&own->thread, NULL, serve_own, own);
    if (error != 0)
        die(EXIT_FAILED, "cannot start a buffer: %s", strerror(error));
    return endpoint_port(own->endpoint);
}

static void stop_own(OwnBuffer *own)
{
    eventfd_write(own->stop, 1);
    pthread_join(own->thread, NULL);
    close(own->stop);
    endpoint_close(own->endpoint);
}

/* Never replaces a file, so one folder holds one sweep. */
static FILE *create(const char *folder, const char *name)
{
    char path[PATH_MAX + NAME_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "wxe");
    if (!file)
        die(EXIT_BAD_INPUT, "cannot create %s: %s; choose another --out", path, strerror(errno));
    return file;
}

static void finish(FILE *file, const char *folder, const char *name)
{
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        die(EXIT_FAILED, "could not write all of %s/%s; is the disk full?", folder, name);
}

static const char *dated_folder(void)
{
    static char name[40];
    strftime(name, sizeof name, "readout-sweep-%Y%m%d-%H%M%S", gmtime(&(time_t){time(NULL)}));
    return name;
}

static void make_folder(const char *folder)
{
    char path[PATH_MAX];
    for (size_t length = 1; length <= strlen(folder) && length < sizeof path; length++) {
        snprintf(path, sizeof path, "%.*s", (int)length, folder);
        if ((folder[length] == '/' || folder[length] == '\0') && mkdir(path, 0777) != 0 && errno != EEXIST)
            die(EXIT_BAD_INPUT, "cannot make the folder %s: %s; choose another --out", path, strerror(errno));
    }
}

/* Returns an exit code. */
static int measure_point(Sweep *sweep, const Plan *plan, double *level1)
{
    Requester *requester = &sweep->requester;
    const RequesterFigures *figures = &requester->figures;
    if (!follow_plan(requester, plan, sweep->endpoint, sweep->stop) || figures->restarts) {
        warnx("%s", figures->restarts ? "the buffer began a new run during a measurement; sweep again" : requester->problem.text);
        return EXIT_FAILED;
    }
    if (requester->phase != PHASE_DONE)
        return EXIT_INTERRUPTED;
    const double seconds = (double)figures->nanoseconds / NS_PER_SECOND;
    *level1 = (double)figures->events / seconds;
    fprintf(sweep->points, "%u,%s,%g,%" PRIu64 ",%.6f,%.3f,%.3f,%" PRIu64 "\n", plan->swept_size, MODE_NAMES[plan->unbundled],
            plan->percent, figures->events, seconds, *level1 / 1e3, (double)figures->checked_bytes / seconds / 1e6,
            figures->retries);
    fflush(sweep->points);
    return 0;
}

/* The two modes take turns, so that a machine whose speed drifts treats them alike. */
static int measure(Sweep *sweep, const Options *options)
{
    int exit_code = 0;
    Plan plan = options->plan;
    for (size_t size = 0; size < options->sizes.count && exit_code == 0; size++) {
        plan.swept_size = options->sizes.values[size];
        warnx("measuring fragments of %u bytes (%zu of %zu)", plan.swept_size, size + 1, options->sizes.count);
        for (size_t step = 0; step < options->percents.count; step++) {
            for (int mode = 0; mode < MODES && exit_code == 0; mode++) {
                plan.percent = options->percents.values[step];
                plan.unbundled = mode == UNBUNDLED;
                exit_code = measure_point(sweep, &plan, &sweep->measurements.level1[size][mode][step]);
            }
        }
    }
    return exit_code;
}

static void write_figures(const Measurements *measurements, const char *folder)
{
    for (int number = FIRST_FIGURE; number <= LAST_FIGURE; number++) {
        const Figure figure = figure_of(measurements, number);
        printf("%s%s\n", number == FIRST_FIGURE ? "" : "\n", figure.title);
        figure_write_table(&figure, stdout);
        FILE *file = create(folder, FIGURE_FILES[number]);
        figure_write_csv(&figure, file);
        finish(file, folder, FIGURE_FILES[number]);
    }
    FILE *file = create(folder, PAGE_FILE);
    page_write(measurements, file);
    finish(file, folder, PAGE_FILE);
    fflush(stdout);
    warnx("the charts are in %s/" PAGE_FILE, folder);
}

int sweep_run(const Options *options, int stop)
{
    Sweep *sweep = calloc(1, sizeof *sweep);
    if (!sweep)
        die(EXIT_FAILED, "no memory for the measurements");
    const char *folder = options->folder ? options->folder : dated_folder();
    OwnBuffer own = {0};
    sweep->measurements.options = options;
    sweep->stop = stop;
    sweep->endpoint =
        options->host ? endpoint_connect(options->host, (int)options->port) : endpoint_connect(LOOPBACK, start_own(&own));
    make_folder(folder);
    sweep->points = create(folder, POINTS_FILE);
    fputs("fragment_bytes,mode,percent,events,seconds,level1_khz,mb_per_s,retries\n", sweep->points);

    int exit_code = measure(sweep, options);
    if (own.endpoint)
        stop_own(&own);
    if (exit_code == 0)
        write_figures(&sweep->measurements, folder);
    finish(sweep->points, folder, POINTS_FILE);
    endpoint_close(sweep->endpoint);
    free(sweep);
    return exit_code;
}
