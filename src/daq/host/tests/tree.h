/* A folder that stands for a machine's /sys and /proc. */
#pragma once

#include "tests/testing.h"

/*
 * cmocka's set-up and teardown. The machine is tuned throughout. It has CPUs 0-3 on node 0 and 4-7 on node 1, where its NIC
 * is: eth0, with two queues and the interrupts 41 and 42.
 */
int tree_plant(void **state);
int tree_fell(void **state);

/* These three act on the planted tree. A path is given as to printf, and its folders are made. */
__attribute__((format(printf, 2, 3))) void tree_put(const char *text, const char *path, ...);
__attribute__((format(printf, 1, 2))) void tree_remove(const char *path, ...);
const char *tree_root(void);

#define NIC "sys/class/net/eth0"
#define CPU "sys/devices/system/cpu"
#define POOL "sys/devices/system/node/node1/hugepages/hugepages-2048kB"
