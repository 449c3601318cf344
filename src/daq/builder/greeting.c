#include "greeting.h"

#include <string.h>

#include "random.h"

static uint64_t mix(uint64_t hash, uint64_t word)
{
    uint64_t state = hash ^ word;
    return random_next(&state);
}

static uint64_t hash_numbers(const double *numbers, size_t count)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = mix(hash, (uint64_t)(numbers[i] * 1000)); /* to a thousandth */
    return hash;
}

static uint64_t mix_name(uint64_t hash, const char *name)
{
    for (; *name; name++)
        hash = mix(hash, (uint8_t)*name);
    return mix(hash, 0);
}

Greeting greeting_for(const Options *options, unsigned to)
{
    const Config *config = &options->config;
    const double numbers[] = {config->mean,        config->deviation, config->frequency,
                              config->max_payload, config->credits,   config->schedule.bulk_events};
    const double flags[] = {(double)options->events, options->timeout, options->headers_only};
    Greeting greeting = {"SciTSb2", options->self, to, hash_numbers(numbers, COUNT(numbers)), hash_numbers(flags, COUNT(flags))};
    /* Not the hosts: each node may know the others by addresses of its own. */
    for (unsigned node = 0; node < config->schedule.nodes; node++)
        greeting.config = mix_name(greeting.config, config->endpoints[node].name);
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
    if (theirs.to != options->self || theirs.from == options->self || theirs.from >= options->config.schedule.nodes)
        return OTHER_NODE;
    *from = theirs.from;
    return WELCOME;
}

bool greeting_asks_to_rejoin(const void *greeting, size_t size)
{
    Greeting theirs = {0};
    memcpy(&theirs, greeting, MIN(size, sizeof theirs));
    return theirs.from < theirs.to;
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
    case NOT_YET:
        return "it has no place for this node yet";
    default:
        return "the two speak different protocols; run the same release on all nodes";
    }
}
