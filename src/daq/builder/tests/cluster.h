/* Real scits-builder processes on loopback, in a folder of their own. Node N is named nN, and writes nN.events.
 * When it is started again, its earlier file is renamed to nN.0, then nN.1 and so on. */
#pragma once

#include <jansson.h>
#include <sys/types.h>

#include "tests/testing.h"

#define BULK 10
#define CREDITS 3

typedef struct {
    unsigned nodes;
    char host[16];
    pid_t processes[4];
    unsigned restarts[4];
} Cluster;

extern Cluster cluster;

/* Fails the test if the condition does not come true within a minute. */
#define EVENTUALLY(condition)                                                                                                    \
    for (int waited = 0; !(condition); cluster_wait_for(#condition, waited++)) {                                                 \
    }
void cluster_wait_for(const char *what, int waited);

void cluster_configure(unsigned nodes, int frequency);
int cluster_remove(void **state);

/* `flags` are separated by spaces. */
void cluster_start(unsigned node, const char *flags);
void cluster_restart(unsigned node, const char *flags);
void cluster_signal(unsigned node, int signal);

/* Waits for the node to end so: with this exit code, or with minus this signal. */
void cluster_expect(unsigned node, int ending);

/* Each of these is valid until the next call. */
const char *cluster_file(unsigned node, const char *extension);
const char *cluster_log(unsigned node);
json_t *cluster_report(unsigned node);

const char *cluster_earlier_file(unsigned node, unsigned life);

off_t cluster_written(unsigned node);

/* Reads a variable under Objects/Builder, from a node that was not given --no-opcua. */
double cluster_counter(unsigned node, const char *name);
