#include "capacity.h"

#include <err.h>
#include <sys/param.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "histogram.h"
#include "interface.h"

#define SMALLEST_DEFAULT_BUFFER 0x1p28
#define MIB 0x1p20
#define GIB 0x1p30

Machine capacity_measure(const char *interface, int folder)
{
    struct statvfs disk = {0};
    fstatvfs(folder, &disk);
    return (Machine){.link_speed = interface ? interface_speed(interface) : 0,
                     .memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
                     .free_disk = (double)disk.f_bavail * (double)disk.f_frsize};
}

bool capacity_plan(const Options *options, const Machine *machine, size_t *buffer_bytes, Problem *problem)
{
    const Format *format = &options->format;
    double planned = machine->link_speed * (double)options->duration_ms / 1000;
    if (is_stripped(format))
        planned *= EVENT_SIZE / (double)format->payload_size;

    double buffer = 0;
    if (format->mode != MODE_HISTOGRAM && planned > (double)options->raw_limit_bytes) {
        refuse(problem, "--duration at the link's speed is %.1f GiB of raw data; shorten it, or raise --raw-limit from %.1f GiB",
               planned / GIB, (double)options->raw_limit_bytes / GIB);
        if (format->mode == MODE_WAVEFORM)
            return false;
        warnx("keeping only the histogram: %s", problem->text);
    } else if (format->mode != MODE_HISTOGRAM) {
        if (planned > machine->free_disk)
            warnx("--duration at the link's speed is %.1f GiB, but the disk has room for %.1f", planned / GIB,
                  machine->free_disk / GIB);
        buffer = options->buffer_bytes ? (double)options->buffer_bytes
                                       : MAX(MIN(planned, machine->memory / 8), SMALLEST_DEFAULT_BUFFER);
        if (!options->buffer_bytes && buffer < planned)
            warnx("WARNING: --duration at the link's speed is %.1f GiB, but the buffer gets %.1f, an eighth of the memory; the "
                  "disk must keep up with the rest, or else give a larger --buffer",
                  planned / GIB, buffer / GIB);
        if (buffer < (double)options->queues.count * (double)format->payload_size)
            return refuse(problem, "--buffer must hold a packet for each queue");
    }

    /* Touching more than there is would end in the out-of-memory killer. */
    double needed = buffer + (has_histogram(format) ? (double)histogram_bytes(format) : 0);
    if (needed > machine->memory)
        return refuse(problem,
                      "this run needs %.1f GiB of memory, and the machine has %.1f; lower --channels, --bins or --buffer",
                      needed / GIB, machine->memory / GIB);
    /* A snapshot stays until its successor is on disk. */
    if (has_histogram(format) && 2 * (double)histogram_bytes(format) > machine->free_disk)
        warnx("WARNING: snapshots of a full histogram need %.0f MiB, but the disk has room for %.0f; make room, or choose "
              "another --directory",
              2 * (double)histogram_bytes(format) / MIB, machine->free_disk / MIB);
    *buffer_bytes = (size_t)buffer;
    return true;
}
