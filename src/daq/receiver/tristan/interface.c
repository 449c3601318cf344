#include "interface.h"

#include <net/if.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include <linux/ethtool.h>
#include <linux/sockios.h>

static bool ask(const char *name, unsigned long question, struct ifreq *request)
{
    snprintf(request->ifr_name, sizeof request->ifr_name, "%s", name);
    int probe = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return false;
    bool answered = ioctl(probe, question, request) == 0;
    close(probe);
    return answered;
}

double interface_speed(const char *name)
{
    struct ethtool_cmd settings = {.cmd = ETHTOOL_GSET};
    bool answered = ask(name, SIOCETHTOOL, &(struct ifreq){.ifr_data = (void *)&settings});
    uint32_t megabits = (uint32_t)settings.speed_hi << 16 | settings.speed;
    return answered && megabits != (uint32_t)SPEED_UNKNOWN ? megabits * 1e6 / 8 : 0;
}

int interface_mtu(const char *name)
{
    struct ifreq request = {0};
    return ask(name, SIOCGIFMTU, &request) ? request.ifr_mtu : 0;
}

unsigned interface_queues(const char *name)
{
    struct ethtool_channels channels = {.cmd = ETHTOOL_GCHANNELS};
    bool answered = ask(name, SIOCETHTOOL, &(struct ifreq){.ifr_data = (void *)&channels});
    return answered ? channels.rx_count + channels.combined_count : 0;
}

static uint64_t drops_in(char *numbers)
{
    enum { BYTES, PACKETS, ERRORS, DROPPED, FIFO_ERRORS, FRAME_ERRORS, COLUMNS };
    uint64_t columns[COLUMNS];
    for (int i = 0; i < COLUMNS; i++)
        columns[i] = strtoull(numbers, &numbers, 10);
    /* Only some drivers count the last two among their errors. */
    return columns[DROPPED] + MAX(columns[ERRORS], columns[FIFO_ERRORS] + columns[FRAME_ERRORS]);
}

/* Not /sys, which may show the interfaces of another network namespace. */
uint64_t interface_drops(const char *name)
{
    FILE *table = fopen("/proc/net/dev", "re");
    if (!table)
        return 0;
    uint64_t drops = 0;
    const size_t length = strlen(name);
    for (char line[512]; fgets(line, sizeof line, table);) {
        char *start = line + strspn(line, " ");
        if (strncmp(start, name, length) == 0 && start[length] == ':')
            drops = drops_in(start + length + 1);
    }
    fclose(table);
    return drops;
}
