/* What a node says when it calls another, so that nodes with different settings never build events together. */
#pragma once

#include "options.h"

/* It must fit the 56 bytes that RDMA's connection manager carries. */
typedef struct {
    char protocol[8];
    uint32_t from, to;
    uint64_t config, flags; /* hashes */
} Greeting;

typedef enum { WELCOME, OTHER_PROTOCOL, OTHER_CONFIG, OTHER_FLAGS, OTHER_NODE, NOT_YET } Verdict;

Greeting greeting_for(const Options *options, unsigned to);

/* Sets `from` if the caller is welcome. */
Verdict greeting_judge(const Options *options, const void *greeting, size_t size, unsigned *from);

/* Whether the caller comes before the called in ENDPOINTS. Such a call only serves to join a run that has begun. */
bool greeting_asks_to_rejoin(const void *greeting, size_t size);

const char *verdict_explain(unsigned verdict);
