#include "description.h"

#include <stdlib.h>

#include "losses.h"

json_t *description_text(const char *text)
{
    json_t *string = json_string(text);
    return string ? string : json_null();
}

/* As numpy's dtype takes it: a name, a type and, for an array, its length. */
static void add_field(json_t *fields, const char *name, const char *type, int64_t length)
{
    if (length == 1)
        json_array_append_new(fields, json_pack("[ss]", name, type));
    else if (length > 1)
        json_array_append_new(fields, json_pack("[ssI]", name, type, (json_int_t)length));
}

static json_t *describe_record(const Format *format)
{
    const char *word = format->byte_order == ORDER_BIG ? ">u2" : "<u2";
    const int64_t size = (int64_t)record_size(format);
    const int64_t rest = size - (format->mode == MODE_WAVEFORM ? WAVEFORM_HEADER_SIZE : EVENT_SIZE);
    json_t *fields = json_array();
    add_field(fields, "id", word, 1);
    add_field(fields, "channel", word, 1);
    if (format->mode == MODE_WAVEFORM) {
        add_field(fields, "subcounter", "u1", 1);
        add_field(fields, "auxiliary", "u1", 3);
    } else {
        add_field(fields, "energy", "u1", 3);
        add_field(fields, "flags", "u1", 1);
        add_field(fields, "class", "u1", 1);
        add_field(fields, "multiplicity", "u1", 1);
        add_field(fields, "timestamp", "u1", 6);
    }
    add_field(fields, "samples", word, rest / 2);
    add_field(fields, "padding", "u1", rest % 2);
    return json_pack("{sIso}", "bytes", (json_int_t)size, "fields", fields);
}

json_t *description_of_histogram(const Format *format)
{
    return json_pack("{sIsIsIsIsi}", "channels", (json_int_t)format->channels, "classes", (json_int_t)format->classes, "bins",
                     (json_int_t)format->bins, "bin_shift", (json_int_t)format->bin_shift, "class_bits", (int)class_bits(format));
}

static json_t *describe_range(Range range)
{
    return range.first ? json_pack("[II]", (json_int_t)range.first, (json_int_t)range.last) : json_null();
}

static json_t *describe_options(const Run *run)
{
    const Options *options = run->options;
    json_t *described = json_object(), *queues = json_array(), *arguments = json_array();
    for (size_t i = 0; i < options->queues.count; i++)
        json_array_append_new(queues, json_integer(options->queues.values[i]));
    for (char **argument = options->arguments; *argument; argument++)
        json_array_append_new(arguments, description_text(*argument));
    json_object_set_new(described, "id", json_integer(options->id));
    json_object_set_new(described, "backend", json_string(scits_rx_mode_name(scits_rx_mode(run->receiver))));
    json_object_set_new(described, "interface", description_text(options->interface));
    json_object_set_new(described, "queues", queues);
    json_object_set_new(described, "source_ports", describe_range(options->source_ports));
    json_object_set_new(described, "payload_size", json_integer(options->format.payload_size));
    json_object_set_new(described, "strip_waves", json_boolean(is_stripped(&options->format)));
    json_object_set_new(described, "snapshot_every", json_real(options->snapshot_seconds));
    json_object_set_new(described, "arguments", arguments);
    return described;
}

static json_t *describe_counts(const Figures *total)
{
    json_t *counts = json_object();
    for (int i = 0; i < FIGURE_COUNT; i++)
        if (FIGURE_NAMES[i].key)
            json_object_set_new(counts, FIGURE_NAMES[i].key, json_integer((json_int_t)total->of[i]));
    return counts;
}

void description_add_files(json_t *description, const Files *files)
{
    for (FileKind kind = 0; kind < DESCRIPTION_FILE; kind++)
        if (files_name(files, kind))
            json_object_set_new(description, files_key(kind), description_text(files_name(files, kind)));
}

json_t *description_of_run(const Run *run, const char *state, const char *error)
{
    const Format *format = &run->options->format;
    const Figures total = run_total(run);
    const int64_t end = run->stopped ? run->stopped : monotonic_ns();
    char started[32];
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&run->started_at, &(struct tm){0}));

    json_t *description =
        json_pack("{sisssbsssfssss}", "format", DESCRIPTION_FORMAT, "state", state, "lost_data", losses_any(&total), "started",
                  started, "seconds", (double)(end - run->started) / NS_PER_SECOND, "mode", MODE_NAMES[format->mode],
                  "byte_order", BYTE_ORDER_NAMES[format->byte_order]);
    if (!description)
        die(EXIT_FAILED, "no memory for the run's description");
    if (error)
        json_object_set_new(description, "error", description_text(error));
    description_add_files(description, &run->files);
    if (files_name(&run->files, RAW_FILE))
        json_object_set_new(description, "record", describe_record(format));
    if (has_histogram(format))
        json_object_set_new(description, "histogram", description_of_histogram(format));
    json_object_set_new(description, "options", describe_options(run));
    json_object_set_new(description, "counts", describe_counts(&total));
    return description;
}
