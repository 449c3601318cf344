#include "run.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "capacity.h"
#include "histogram_files.h"
#include "latency.h"

static void on_batch(void *context, unsigned worker, const ScitsRxPayload *payloads, size_t count)
{
    Run *run = context;
    pipeline_take(&run->pipelines[worker], payloads, count);
}

static void on_warning(void *context, const char *text)
{
    warnx("%s", text);
}

ScitsRxOptions receiver_options(Run *run)
{
    const Options *options = run->options;
    return (ScitsRxOptions){
        .size = sizeof(ScitsRxOptions),
        .on_batch = on_batch,
        .on_warning = on_warning,
        .context = run,
        .mode = (ScitsRxMode)options->backend,
        .interface = options->interface,
        .first_source_port = (uint16_t)options->source_ports.first,
        .last_source_port = (uint16_t)options->source_ports.last,
        .address = options->address,
        .first_port = (uint16_t)options->ports.first,
        .last_port = (uint16_t)options->ports.last,
        .queue_count = (unsigned)options->queues.count,
        .queues = options->queues.values,
        .batch = (unsigned)options->batch,
        .max_payload = (unsigned)options->format.payload_size,
        .ring_size = (unsigned)options->ring_size,
        .need_wakeup = options->need_wakeup,
        .busy_poll = options->busy_poll,
        .huge_pages = options->huge_pages,
        .measure_latency = options->latency || options->dump_latency || !options->counters.off,
        .pin_workers = options->interface && !options->no_pin,
        .cpus = options->cpus.count ? options->cpus.values : NULL,
        .irqs = options->irqs.count ? options->irqs.values : NULL,
        .find_irqs = options->interface && !options->no_pin && !options->no_irqs,
        .irq_placement = options->irq_same_core ? SCITS_RX_IRQ_SAME_CORE
                         : options->irq_sibling ? SCITS_RX_IRQ_SIBLING_THREAD
                                                : SCITS_RX_IRQ_OWN_CORE,
    };
}

static bool create_dated(Run *run, int kind, const char *time, Problem *problem)
{
    char stem[96];
    snprintf(stem, sizeof stem, "tristan-be%" PRId64 "-%s-%s", run->options->id,
             kind == RAW_FILE ? MODE_NAMES[run->options->format.mode] : "histo", time);
    return output_create(&run->files[kind], &run->folder, stem, kind == RAW_FILE ? "bin" : "csv", problem);
}

static bool create_files(Run *run, bool keeps_raw, Problem *problem)
{
    char now[32];
    strftime(now, sizeof now, "%Y-%m-%d-%H-%M-%S", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    return (!keeps_raw || create_dated(run, RAW_FILE, now, problem)) &&
           (!has_histogram(&run->options->format) || create_dated(run, HISTOGRAM_FILE, now, problem)) &&
           (!run->options->dump_latency ||
            output_create(&run->files[LATENCY_FILE], &run->folder, "latency-stats", "csv", problem));
}

static void *allocate(Run *run, size_t size, bool huge_pages, const char *what, Problem *problem)
{
    ScitsRxOptions placement = receiver_options(run);
    placement.huge_pages = huge_pages;
    void *memory = scits_rx_allocate(&placement, size);
    if (!memory)
        refuse(problem, "cannot allocate %zu MiB for %s: %s", size >> 20, what, strerror(errno));
    return memory;
}

static bool allocate_histogram(Run *run, Problem *problem)
{
    const Options *options = run->options;
    uint32_t *bins = allocate(run, histogram_bytes(&options->format), true, "the histogram (--channels, --bins)", problem);
    if (bins)
        histogram_init(&run->histogram, &options->format, bins, options->queues.count > 1);
    return bins != NULL;
}

static bool start_writer(Run *run, size_t buffer_bytes, Problem *problem)
{
    const Options *options = run->options;
    const size_t count = options->queues.count, share = buffer_bytes / count;
    uint8_t *memory = allocate(run, share * count, options->huge_pages, "raw data (--buffer)", problem);
    if (!memory)
        return false;
    for (size_t i = 0; i < count; i++)
        run->buffers[i] = (RawBuffer){.memory = memory + i * share, .capacity = share};
    bool only_events = is_list(&options->format) || is_stripped(&options->format);
    run->writer = (RawWriter){.file = fileno(run->files[RAW_FILE].stream),
                              .alarm = run->alarm,
                              .buffers = run->buffers,
                              .buffer_count = count,
                              .record_size = only_events ? EVENT_SIZE : (size_t)options->format.payload_size};
    raw_writer_start(&run->writer);
    return true;
}

static bool build_pipelines(Run *run, Problem *problem)
{
    const Options *options = run->options;
    if (!has_histogram(&options->format)) {
        run->waveform_counts = calloc((size_t)options->format.channels, sizeof *run->waveform_counts);
        if (!run->waveform_counts)
            return refuse(problem, "no memory for the channels' counts");
    }
    run->pipelines = allocate(run, options->queues.count * sizeof(Pipeline), false, "the workers", problem);
    for (size_t i = 0; run->pipelines && i < options->queues.count; i++) {
        run->pipelines[i].format = options->format;
        run->pipelines[i].histogram = run->histogram.bins ? &run->histogram : NULL;
        run->pipelines[i].waveform_counts = run->waveform_counts;
        run->pipelines[i].raw = run->buffers[i].memory ? &run->buffers[i] : NULL;
    }
    return run->pipelines != NULL;
}

int run_start(Run *run, const Options *options, Problem *problem)
{
    *run = (Run){.options = options, .alarm = eventfd(0, EFD_CLOEXEC)};
    if (run->alarm < 0)
        die(EXIT_FAILED, "cannot make an eventfd: %s", strerror(errno));
    run->folder = (Folder){options->directory, open(options->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    if (run->folder.descriptor < 0) {
        refuse(problem, "--directory %s: %s; give a folder that exists", options->directory, strerror(errno));
        return EXIT_BAD_INPUT;
    }
    Machine machine = capacity_measure(options->interface, run->folder.descriptor);
    size_t buffer_bytes = 0;
    if (!capacity_plan(options, &machine, &buffer_bytes, problem))
        return EXIT_BAD_INPUT;
    if (!create_files(run, buffer_bytes > 0, problem) || (has_histogram(&options->format) && !allocate_histogram(run, problem)) ||
        (buffer_bytes > 0 && !start_writer(run, buffer_bytes, problem)) || !build_pipelines(run, problem))
        return EXIT_FAILED;

    ScitsRxOptions wanted = receiver_options(run);
    ScitsRxStatus status = scits_rx_start(&wanted, &run->receiver, problem->text, sizeof problem->text);
    if (status == SCITS_RX_OK)
        run->started = monotonic_ns();
    return (int)status;
}

/* Returns an errno, or 0. */
static int complete(Run *run, int kind)
{
    FILE *stream = run->files[kind].stream;
    if (kind == RAW_FILE)
        return raw_writer_finish(&run->writer);
    if (kind == HISTOGRAM_FILE)
        return histogram_write_csv(&run->histogram, stream) ? 0 : errno;
    latency_dump(run->receiver, (unsigned)run->options->queues.count, stream);
    return 0;
}

bool run_finish(Run *run, Problem *problem)
{
    scits_rx_stop(run->receiver);
    run->stopped = monotonic_ns();
    bool good = true;
    for (int kind = 0; kind < FILE_KINDS; kind++) {
        Problem failure;
        if (!run->files[kind].stream || output_finish(&run->files[kind], complete(run, kind), &failure))
            continue;
        if (good)
            *problem = failure;
        else
            warnx("%s", failure.text);
        good = false;
    }
    return good;
}

void run_free(Run *run)
{
    const size_t queues = run->options->queues.count;
    scits_rx_free(run->receiver);
    raw_writer_finish(&run->writer);
    for (int kind = 0; kind < FILE_KINDS; kind++)
        output_discard(&run->files[kind]);
    if (run->pipelines)
        scits_rx_release(run->pipelines, queues * sizeof(Pipeline));
    if (run->buffers[0].memory)
        scits_rx_release(run->buffers[0].memory, queues * run->buffers[0].capacity);
    if (run->histogram.bins)
        scits_rx_release(run->histogram.bins, histogram_bytes(&run->options->format));
    histogram_free(&run->histogram);
    free((void *)run->waveform_counts);
    if (run->folder.descriptor >= 0)
        close(run->folder.descriptor);
    close(run->alarm);
}

Figures run_figures(const Run *run, unsigned worker)
{
    ScitsRxCounters below = {.size = sizeof below};
    scits_rx_counters(run->receiver, worker, &below);
    Figures figures = {
        .of = {[LOST_PACKETS] = below.lost,
               [LOST_NO_FRAME] = below.rx_dropped,
               [LOST_RING_FULL] = below.rx_ring_full,
               [LOST_UNBOUND_QUEUE] = below.unbound_queue,
               [LOST_SOCKET_FULL] = below.socket_drops,
               [INVALID_PACKETS] = below.invalid,
               [INVALID_TOO_SHORT] = below.too_short,
               [INVALID_OVERSIZED] = below.oversized,
               [INVALID_FRAGMENTED] = below.fragmented,
               [INVALID_IP_HEADER] = below.bad_ip_header,
               [INVALID_CHECKSUM] = below.bad_checksum,
               [FOREIGN_PACKETS] = below.foreign,
               [INVALID_DESCRIPTORS] = below.rx_invalid_descs,
               [FILL_RING_EMPTY] = below.rx_fill_ring_empty_descs,
               [BATCHES] = below.batches,
               [EMPTY_POLLS] = below.empty_polls},
        .ring_occupancy = MIN(100.0 * (double)below.ring_used / (double)MAX(below.ring_capacity, 1), 100),
    };
    Figures own = pipeline_figures(&run->pipelines[worker]);
    figures_add(&figures, &own);
    return figures;
}

Figures run_total(const Run *run)
{
    Figures total = {0};
    for (unsigned worker = 0; run->receiver && worker < run->options->queues.count; worker++) {
        Figures queue = run_figures(run, worker);
        figures_add(&total, &queue);
    }
    return total;
}
