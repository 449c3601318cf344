#include "run.h"

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "capacity.h"
#include "interface.h"
#include "preflight.h"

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
        .gather_us = (unsigned)options->gather_us,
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

static bool create_files(Run *run, bool keeps_raw, Problem *problem)
{
    const bool keeps_histogram = has_histogram(&run->options->format);
    const bool wanted[FILE_KINDS] = {[RAW_FILE] = keeps_raw,
                                     [HISTOGRAM_FILE] = keeps_histogram,
                                     [NUMPY_FILE] = keeps_histogram,
                                     [LATENCY_FILE] = run->options->dump_latency};
    for (FileKind kind = 0; kind < FILE_KINDS; kind++)
        if (wanted[kind] && !files_create(&run->files, kind, problem))
            return false;
    return true;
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
    run->writer = (RawWriter){.file = fileno(run->files.outputs[RAW_FILE].stream),
                              .alarm = run->alarm,
                              .buffers = run->buffers,
                              .buffer_count = count,
                              .record_size = record_size(&options->format)};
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
        run->pipelines[i].sequences.events_per_packet =
            is_list(&options->format) ? (size_t)options->format.payload_size / EVENT_SIZE : 1;
        run->pipelines[i].raw = run->buffers[i].memory ? &run->buffers[i] : NULL;
    }
    return run->pipelines != NULL;
}

static int start_receiving(Run *run, Problem *problem)
{
    const Options *options = run->options;
    ScitsRxOptions wanted = receiver_options(run);
    ScitsRxStatus status = scits_rx_start(&wanted, &run->receiver, problem->text, sizeof problem->text);
    if (status != SCITS_RX_OK)
        return (int)status;
    if (!preflight_check(options, scits_rx_mode(run->receiver), problem)) {
        run_abandon(run);
        return EXIT_FAILED;
    }
    run->interface_reading = options->interface ? interface_drops(options->interface) : 0;
    run->started = monotonic_ns();
    run->started_at = time(NULL);
    return 0;
}

int run_start(Run *run, const Options *options, Problem *problem)
{
    *run = (Run){.options = options, .alarm = eventfd(0, EFD_CLOEXEC)};
    if (run->alarm < 0)
        die(EXIT_FAILED, "cannot make an eventfd: %s", strerror(errno));
    run->files = (Files){.mode = MODE_NAMES[options->format.mode], .spare_directory = options->spare_directory};
    snprintf(run->files.prefix, sizeof run->files.prefix, "tristan-be%" PRId64, options->id);
    if (!files_open(&run->files, options->directory, problem))
        return EXIT_BAD_INPUT;
    Machine machine = capacity_measure(options->interface, run->files.folder.descriptor);
    size_t buffer_bytes = 0;
    if (!capacity_plan(options, &machine, &buffer_bytes, problem))
        return EXIT_BAD_INPUT;
    if (!create_files(run, buffer_bytes > 0, problem) || (has_histogram(&options->format) && !allocate_histogram(run, problem)) ||
        (buffer_bytes > 0 && !start_writer(run, buffer_bytes, problem)) || !build_pipelines(run, problem))
        return EXIT_FAILED;
    return start_receiving(run, problem);
}

void run_abandon(Run *run)
{
    scits_rx_free(run->receiver);
    run->receiver = NULL;
    run->started = 0;
}

void run_stop(Run *run)
{
    scits_rx_stop(run->receiver);
    run->stopped = monotonic_ns();
}

void run_update(Run *run, int64_t settle_holes_before)
{
    for (size_t i = 0; i < run->options->queues.count; i++)
        sequence_settle(&run->pipelines[i].sequences, settle_holes_before);
    const uint64_t reading = run->options->interface ? interface_drops(run->options->interface) : 0;
    if (reading > run->interface_reading) /* a driver may reset its counts */
        run->interface_drops += reading - run->interface_reading;
    run->interface_reading = reading;
}

void run_free(Run *run)
{
    const size_t queues = run->options->queues.count;
    scits_rx_free(run->receiver);
    raw_writer_finish(&run->writer);
    files_close(&run->files);
    if (run->pipelines)
        scits_rx_release(run->pipelines, queues * sizeof(Pipeline));
    if (run->buffers[0].memory)
        scits_rx_release(run->buffers[0].memory, queues * run->buffers[0].capacity);
    if (run->histogram.bins)
        scits_rx_release(run->histogram.bins, histogram_bytes(&run->options->format));
    histogram_free(&run->histogram);
    free((void *)run->waveform_counts);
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
               [WRONG_SOURCE_PORT] = below.foreign,
               [FOREIGN_PACKETS] = below.foreign,
               [INVALID_DESCRIPTORS] = below.rx_invalid_descs,
               [FILL_RING_EMPTY] = below.rx_fill_ring_empty_descs,
               [BATCHES] = below.batches,
               [EMPTY_POLLS] = below.empty_polls},
        .ring_occupancy = MIN(100.0 * (double)below.ring_used / (double)MAX(below.ring_capacity, 1), 100),
    };
    if (worker == 0) {
        figures.of[INTERFACE_DROPS] = run->interface_drops;
        figures.of[SNAPSHOTS] = run->snapshots;
        figures.of[FAILED_SNAPSHOTS] = run->failed_snapshots;
    }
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

Clues run_clues(const Run *run)
{
    ScitsRxCounters below = {.size = sizeof below};
    scits_rx_counters(run->receiver, SCITS_RX_ALL, &below);
    Clues clues = {.oversized_size = below.oversized_payload,
                   .fragmented_size = below.fragmented_payload,
                   .foreign_port = below.foreign_port,
                   .unbound_queue = below.unbound_queue_number};
    for (size_t i = 0; i < run->options->queues.count && !clues.short_size; i++)
        clues.short_size = run->pipelines[i].short_size;
    return clues;
}
