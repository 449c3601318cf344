/* Memory that is near the NIC, locked, and on huge pages, as far as the system allows without being reconfigured. */
#include "settings.h"
#include "topology.h"

#include <errno.h>
#include <limits.h>
#include <numaif.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE_BITS 21
#define HUGE_PAGE ((size_t)1 << HUGE_PAGE_BITS)
#define MAX_NODES 1024
#define LONG_BITS (CHAR_BIT * sizeof(long))

static size_t round_up(size_t size)
{
    return (size + HUGE_PAGE - 1) & ~(HUGE_PAGE - 1);
}

static uint8_t *map(size_t size, int flags)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

/* Transparent huge pages need the alignment. */
static uint8_t *map_aligned(size_t size)
{
    uint8_t *wide = map(size + HUGE_PAGE, 0);
    if (!wide)
        return NULL;
    size_t before = round_up((uintptr_t)wide) - (uintptr_t)wide;
    if (before > 0)
        munmap(wide, before);
    munmap(wide + before + size, HUGE_PAGE - before);
    return wide + before;
}

static uint8_t *map_huge(size_t size, const ScitsRxOptions *options)
{
    uint8_t *memory = map(size, MAP_HUGETLB | HUGE_PAGE_BITS << MAP_HUGE_SHIFT);
    if (memory)
        return memory;
    memory = map_aligned(size);
    if (memory)
        rx_warn(options, "the pool lacks %zu free huge pages of 2 MiB, so %s; raise vm.nr_hugepages", size / HUGE_PAGE,
                madvise(memory, size, MADV_HUGEPAGE) == 0 ? "transparent ones are asked for" : "ordinary pages are used");
    return memory;
}

/* Preferred rather than bound: a full node then costs speed, not the run. */
static void prefer_node(void *memory, size_t size, const ScitsRxOptions *options)
{
    int node = rx_numa_node("", options->interface);
    if (node < 0 || node >= MAX_NODES)
        return;
    unsigned long nodes[MAX_NODES / LONG_BITS] = {0};
    nodes[node / LONG_BITS] = 1UL << node % LONG_BITS;
    if (mbind(memory, size, MPOL_PREFERRED, nodes, MAX_NODES + 1, 0) != 0)
        rx_warn(options, "cannot put memory on NUMA node %d, where %s is: %m; in a container, grant CAP_SYS_NICE", node,
                options->interface);
}

void *scits_rx_allocate(const ScitsRxOptions *options, size_t size)
{
    ScitsRxOptions known;
    if (!rx_options_copy(&known, options, &(RxError){0}) || size == 0 || size > PTRDIFF_MAX) {
        errno = EINVAL;
        return NULL;
    }
    uint8_t *memory = known.huge_pages ? map_huge(round_up(size), &known) : map_aligned(round_up(size));
    if (!memory)
        return NULL;
    /* On ordinary pages each frame has one of its own, so every packet would miss the TLB. */
    if (!known.huge_pages && size >= HUGE_PAGE)
        madvise(memory, round_up(size), MADV_HUGEPAGE);
    prefer_node(memory, round_up(size), &known);
    /* Locking touches every page. Sanitizers make mlock, but not mlock2, do nothing. */
    if (mlock2(memory, size, 0) != 0) {
        rx_warn(&known, "cannot lock %zu KiB of memory, so it may be swapped out; grant CAP_IPC_LOCK or raise `ulimit -l`",
                (size + 1023) / 1024);
        for (size_t at = 0, page = (size_t)getpagesize(); at < size; at += page)
            ((volatile uint8_t *)memory)[at] = 0;
    }
    return memory;
}

void scits_rx_release(void *memory, size_t size)
{
    if (memory)
        munmap(memory, round_up(size));
}
