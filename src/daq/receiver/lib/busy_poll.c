#include "busy_poll.h"
#include "report.h"

#include <sys/socket.h>

#define POLL_MICROSECONDS 20

static bool set(int socket, int option, int value)
{
    return setsockopt(socket, SOL_SOCKET, option, &value, sizeof value) == 0;
}

void rx_busy_poll(int socket, const ScitsRxOptions *options, bool warn)
{
    if (!options->busy_poll)
        return;
    bool accepted = set(socket, SO_BUSY_POLL, POLL_MICROSECONDS) && set(socket, SO_PREFER_BUSY_POLL, 1) &&
                    set(socket, SO_BUSY_POLL_BUDGET, (int)options->batch);
    if (!accepted && warn)
        rx_warn(options, "the kernel refuses to busy-poll: %m; it takes Linux 5.11 and CAP_NET_ADMIN. The workers spin, "
                         "but interrupts still drive the NIC");
}
