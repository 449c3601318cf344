/* The two ends of tests/lib/veth.sh. A failure here ends the program. */
#pragma once

#include <stdbool.h>

/* Starts the program anew under veth.sh, unless that has happened, and moves it to the receiver's namespace. */
void veth_enter(char **argv);

const char *veth_interface(void);

/* Sockets of the detector's namespace. The raw one sends whole frames. */
int veth_udp_socket(void);
int veth_raw_socket(void);

/* Of both ends. */
void veth_set_mtu(int mtu);

/* Ends the program with errno's text unless `holds`. */
void require(bool holds, const char *what);
