/* Publishes a program's counters over OPC UA, from a thread of its own.
 *
 *     static double packets;
 *     static void refresh(void *context) { packets = ...; }
 *
 *     Counters *counters = counters_new("Receiver", &options.counters);
 *     counters_add(counters, &packets, &UNIT_PACKETS, "Queue%d/Packets", 0);
 *     if (!counters_start(counters, refresh, context, &problem)) ...
 *     counters_stop(counters);
 */
#pragma once

#include "arguments.h"
#include "unit.h"

#define COUNTERS_NAMESPACE "urn:scits:daq"

extern const Unit UNIT_PACKETS, UNIT_EVENTS, UNIT_BYTES, UNIT_NANOSECONDS, UNIT_SECONDS, UNIT_PERCENT;

typedef struct {
    const char *host;
    int64_t port;
    double linger; /* seconds */
    bool off;
} CountersOptions;

#define COUNTERS_DEFAULTS(default_port) ((CountersOptions){.host = "127.0.0.1", .port = (default_port), .linger = 3})

/* Rows for a program's table of options. */
// clang-format off
#define COUNTERS_OPTIONS(options, default_port_text) \
    {.help = "Counters"}, \
    {"--opcua-host HOST", "the address of the OPC UA server (127.0.0.1)", .text = &(options)->host}, \
    {"--opcua-port PORT", "(" default_port_text ")", .number = &(options)->port, .min = 1, .max = UINT16_MAX}, \
    {"--linger SECONDS", "how long connected clients can read the final values (3)", .real = &(options)->linger, .max = 60}, \
    {"--no-opcua", "publish no counters", .flag = &(options)->off}
// clang-format on

typedef struct Counters Counters;

/* Brings every counter's source up to date. Two calls never overlap. */
typedef void CountersRefresh(void *context);

/* The counters go under Objects/FOLDER. With `options->off` this gives NULL, with which the others do nothing. */
Counters *counters_new(const char *folder, const CountersOptions *options);

/* Slashes in the name make folders. The source is read after each refresh. The unit may be NULL. */
__attribute__((format(printf, 4, 5))) void counters_add(Counters *counters, const double *source, const Unit *unit,
                                                        const char *name_format, ...);

#define COUNTERS_SCALAR 0

/*
 * Adds an array, or with COUNTERS_SCALAR one number, that is for display and not for recording. `path` begins at Objects.
 * Returns the server's memory for it, which only the refresh may write after the start. `counters` must not be NULL.
 */
double *counters_add_display(Counters *counters, const char *path, size_t count);

/* Listens, and from then on refreshes once a second. Waits a few seconds for a port that is in use. */
bool counters_start(Counters *counters, CountersRefresh *refresh, void *context, Problem *problem);

/* Refreshes once more, lingers while clients are connected, and frees the server. */
void counters_stop(Counters *counters);
