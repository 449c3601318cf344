/* The JSON file that all nodes share, laid out as in appendix B.1 of Manzali's thesis on LSEB. */
#pragma once

#include "problem.h"
#include "schedule.h"

#define MAX_NODES 512

typedef enum { LOG_DEBUG, LOG_INFO, LOG_NOTICE, LOG_WARNING, LOG_ERROR } LogLevel;

typedef struct {
    char name[64], host[256];
    unsigned port;
} Endpoint;

typedef struct {
    LogLevel log_level;
    double mean, deviation; /* of a payload's size */
    double frequency;       /* of events; 0 is as fast as possible */
    unsigned max_payload, credits;
    Schedule schedule;
    Endpoint endpoints[MAX_NODES];
} Config;

bool config_read(Config *config, const char *path, Problem *problem);
