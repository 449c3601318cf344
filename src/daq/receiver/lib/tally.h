/* A counter that one thread writes and any thread reads. With one writer it needs no locked instruction. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

typedef _Atomic uint64_t Tally;

static inline uint64_t tally_read(const Tally *tally)
{
    return atomic_load_explicit(tally, memory_order_relaxed);
}

static inline void tally_set(Tally *tally, uint64_t value)
{
    atomic_store_explicit(tally, value, memory_order_relaxed);
}

static inline void tally_add(Tally *tally, uint64_t amount)
{
    tally_set(tally, tally_read(tally) + amount);
}
