#include "report.h"

#include <inttypes.h>
#include <stdlib.h>

#include "latency.h"
#include "losses.h"

#define NAME_WIDTH 32
#define COLUMN_WIDTH 15

static double milliseconds_of(const Run *run)
{
    return (double)(run->stopped - run->started) / NS_PER_MS;
}

static void put_text(FILE *json, const char *key, const char *text)
{
    fprintf(json, ",\"%s\":\"", key);
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (*byte < ' ' || *byte == '"' || *byte == '\\')
            fprintf(json, "\\u%04x", *byte);
        else
            fputc(*byte, json);
    }
    fputc('"', json);
}

char *report_json(const Run *run, const char *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *json = open_memstream(&text, &size);
    if (!json)
        die(EXIT_FAILED, "no memory for the report");
    Figures total = run_total(run);
    fputc('{', json);
    for (int i = 0; i < FIGURE_COUNT; i++)
        if (FIGURE_NAMES[i].key)
            fprintf(json, "\"%s\":%" PRIu64 ",", FIGURE_NAMES[i].key, total.of[i]);
    fprintf(json, "\"lost_data\":%s,", losses_any(&total) ? "true" : "false");
    fprintf(json, "\"dqdk_runtime_ms\":%.2f", milliseconds_of(run));
    put_text(json, "directory", run->options->directory);
    if (run->receiver) {
        put_text(json, "backend", scits_rx_mode_name(scits_rx_mode(run->receiver)));
        for (FileKind kind = 0; kind < FILE_KINDS; kind++)
            if (files_name(&run->files, kind))
                put_text(json, files_key(kind), files_name(&run->files, kind));
    }
    if (error)
        put_text(json, "error", error);
    fputc('}', json);
    if (fclose(json) != 0)
        die(EXIT_FAILED, "no memory for the report");
    return text;
}

static void print_latencies(const Run *run, FILE *out)
{
    static const char *const kinds[LATENCY_KINDS] = {[SCITS_RX_DISPATCH] = "queuing", [SCITS_RX_PROCESSING] = "processing"};
    for (ScitsRxLatencyKind kind = 0; kind < LATENCY_KINDS; kind++) {
        for (unsigned worker = 0; worker < run->options->queues.count; worker++) {
            ScitsRxLatency latency = {.size = sizeof latency};
            scits_rx_latency(run->receiver, worker, kind, &latency);
            fprintf(out, "Queue%u %s latency in ns: min %" PRIu64 ", mean %" PRIu64 ", p99 %" PRIu64 ", max %" PRIu64 "\n",
                    run->options->queues.values[worker], kinds[kind], latency.min, latency.mean, latency.p99, latency.max);
        }
    }
}

void report_table(const Run *run, FILE *out)
{
    const PerQueue *queues = &run->options->queues;
    Figures columns[1 + MAX_QUEUES] = {run_total(run)};
    fprintf(out, "%-*s %*s", NAME_WIDTH, "", COLUMN_WIDTH, "Total");
    for (unsigned worker = 0; worker < queues->count; worker++) {
        char heading[24];
        snprintf(heading, sizeof heading, "Queue%u", queues->values[worker]);
        fprintf(out, " %*s", COLUMN_WIDTH, heading);
        columns[1 + worker] = run_figures(run, worker);
    }
    for (int i = 0; i < FIGURE_COUNT; i++) {
        if (columns[0].of[i] == 0 && i != PACKETS && i != LOST_PACKETS)
            continue;
        fprintf(out, "\n%-*s", NAME_WIDTH, FIGURE_NAMES[i].counter);
        for (size_t column = 0; column <= queues->count; column++)
            fprintf(out, " %*" PRIu64, COLUMN_WIDTH, columns[column].of[i]);
    }
    double seconds = milliseconds_of(run) / 1000;
    fprintf(out, "\n%.3f s, %.0f packets/s\n", seconds, (double)columns[0].of[PACKETS] / seconds);
    if (run->options->latency)
        print_latencies(run, out);
}
