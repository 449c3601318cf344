#include "greeting.h"

#include <string.h>

#include "random.h"

static uint64_t mix(uint64_t hash, const void *bytes, size_t size)
{
    for (const uint8_t *byte = bytes; size > 0; size--) {
        uint64_t state = hash ^ *byte++;
        hash = random_next(&state);
    }
    return hash;
}

Greeting greeting_for(const Options *options, unsigned to)
{
    const Config *config = &options->config;
    const double numbers[] = {config->mean,        config->deviation, config->frequency,
                              config->max_payload, config->credits,   config->schedule.bulk_events};
    const double flags[] = {(double)options->events, options->timeout, options->headers_only};
    Greeting greeting = {"SciTSb1", options->self, to, mix(0, numbers, sizeof numbers), mix(0, flags, sizeof flags)};
    /* Not the hosts: each node may know the others by addresses of its own. */
    for (unsigned node = 0; node < config->schedule.nodes; node++)
        greeting.config = mix(greeting.config, config->endpoints[node].name, strlen(config->endpoints[node].name) + 1);
    return greeting;
}

Verdict greeting_judge(const Options *options, const void *greeting, size_t size, unsigned *from)
{
    Greeting ours = greeting_for(options, options->self), theirs = {0};
    memcpy(&theirs, greeting, MIN(size, sizeof theirs));
    if (memcmp(theirs.protocol, ours.protocol, sizeof ours.protocol) != 0)
        return OTHER_PROTOCOL;
    if (theirs.config != ours.config)
        return OTHER_CONFIG;
    if (theirs.flags != ours.flags)
        return OTHER_FLAGS;
    if (theirs.to != options->self || theirs.from <= options->self || theirs.from >= options->config.schedule.nodes)
        return OTHER_NODE;
    *from = theirs.from;
    return WELCOME;
}

const char *verdict_explain(unsigned verdict)
{
    switch (verdict) {
    case OTHER_CONFIG:
        return "GENERATOR, GENERAL or the names and order of ENDPOINTS differ; give all nodes the same file";
    case OTHER_FLAGS:
        return "--events, --timeout or --headers-only differ; give all nodes the same";
    case OTHER_NODE:
        return "the address belongs to another node than the caller's file says; check HOST and PORT";
    case TOO_LATE:
        return "the run has begun, and no node can join it again; restart all nodes";
    default:
        return "the two speak different protocols; run the same release on all nodes";
    }
}
