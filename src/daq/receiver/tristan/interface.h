/* What the kernel says about a network interface. Each gives 0 where it does not say. */
#pragma once

#include <stdint.h>

/* Of IPv4 and UDP. */
#define HEADER_BYTES 28

/* In bytes a second. */
double interface_speed(const char *name);

int interface_mtu(const char *name);
unsigned interface_queues(const char *name);

/* The frames of any sender that the NIC, its driver or the kernel dropped on their way in, since the interface was made. */
uint64_t interface_drops(const char *name);
