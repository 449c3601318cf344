#include "capacity.h"

#include <err.h>
#include <net/if.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <linux/ethtool.h>
#include <linux/sockios.h>

#include "histogram.h"

#define SMALLEST_DEFAULT_BUFFER 0x1p28
#define GIB 0x1p30

static double link_speed(const char *interface)
{
    struct ethtool_cmd settings = {.cmd = ETHTOOL_GSET};
    struct ifreq request = {.ifr_data = (void *)&settings};
    snprintf(request.ifr_name, sizeof request.ifr_name, "%s", interface);
    int probe = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return 0;
    bool answered = ioctl(probe, SIOCETHTOOL, &request) == 0;
    close(probe);
    uint32_t megabits = (uint32_t)settings.speed_hi << 16 | settings.speed;
    return answered && megabits != (uint32_t)SPEED_UNKNOWN ? megabits * 1e6 / 8 : 0;
}

Machine capacity_measure(const char *interface, int folder)
{
    struct statvfs disk = {0};
    fstatvfs(folder, &disk);
    return (Machine){.link_speed = interface ? link_speed(interface) : 0,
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
        if (buffer < (double)options->queues.count * (double)format->payload_size)
            return refuse(problem, "--buffer must hold a packet for each queue");
    }

    /* Touching more than there is would end in the out-of-memory killer. */
    double needed = buffer + (has_histogram(format) ? (double)histogram_bytes(format) : 0);
    if (needed > machine->memory)
        return refuse(problem,
                      "this run needs %.1f GiB of memory, and the machine has %.1f; lower --channels, --bins or --buffer",
                      needed / GIB, machine->memory / GIB);
    *buffer_bytes = (size_t)buffer;
    return true;
}
