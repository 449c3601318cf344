#include "sweep.h"

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "folder.h"
#include "loops.h"
#include "page.h"

#define EXIT_INTERRUPTED 130
#define POINTS_FILE "sweep.csv"
#define PAGE_FILE "report.html"

/* A figure's number is its place. */
static const char *const FILES[] = {POINTS_FILE, PAGE_FILE, "figure2.csv", "figure3.csv", "figure4.csv"};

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
    const char *folder;
    FILE *points; /* made with the first, so a sweep that never began leaves the folder free */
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
    if (!sweep->points) {
        sweep->points = folder_create(sweep->folder, POINTS_FILE);
        fputs("fragment_bytes,mode,percent,events,seconds,level1_khz,mb_per_s,retries\n", sweep->points);
    }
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
        FILE *file = folder_create(folder, FILES[number]);
        figure_write_csv(&figure, file);
        folder_finish(file, folder, FILES[number]);
    }
    FILE *file = folder_create(folder, PAGE_FILE);
    page_write(measurements, file);
    folder_finish(file, folder, PAGE_FILE);
    fflush(stdout);
    warnx("the charts are in %s/" PAGE_FILE, folder);
}

int sweep_run(const Options *options, int stop)
{
    Sweep *sweep = calloc(1, sizeof *sweep);
    if (!sweep)
        die(EXIT_FAILED, "no memory for the measurements");
    OwnBuffer own = {0};
    sweep->measurements.options = options;
    sweep->stop = stop;
    sweep->endpoint =
        options->host ? endpoint_connect(options->host, (int)options->port) : endpoint_connect(LOOPBACK, start_own(&own));
    sweep->folder = folder_prepare(options->folder, FILES, COUNT(FILES));

    int exit_code = measure(sweep, options);
    if (own.endpoint)
        stop_own(&own);
    if (exit_code == 0)
        write_figures(&sweep->measurements, sweep->folder);
    if (sweep->points)
        folder_finish(sweep->points, sweep->folder, POINTS_FILE);
    endpoint_close(sweep->endpoint);
    free(sweep);
    return exit_code;
}
