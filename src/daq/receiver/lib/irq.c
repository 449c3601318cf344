#include "irq.h"
#include "report.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

struct RxPinnedIrq {
    LIST_ENTRY(RxPinnedIrq) others;
    pid_t owner; /* a forked child that exits must leave it alone */
    char path[PATH_MAX], before[4096];
};

static LIST_HEAD(, RxPinnedIrq) all_pinned;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool read_line(const char *path, char *text, int size)
{
    FILE *file = fopen(path, "re");
    bool read = file && fgets(text, size, file);
    return file && fclose(file) == 0 && read;
}

static bool write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "we");
    bool written = file && fputs(text, file) >= 0;
    return file && fclose(file) == 0 && written;
}

RxPinnedIrq *rx_irq_pin(const char *folder, unsigned irq, unsigned cpu, const ScitsRxOptions *options)
{
    char wanted[16];
    snprintf(wanted, sizeof wanted, "%u\n", cpu);
    RxPinnedIrq *pinned = calloc(1, sizeof *pinned);
    if (pinned)
        snprintf(pinned->path, sizeof pinned->path, "%s/%u/smp_affinity_list", folder, irq);
    if (!pinned || !read_line(pinned->path, pinned->before, sizeof pinned->before) || !write_text(pinned->path, wanted)) {
        rx_warn(options, "cannot pin interrupt %u to CPU %u: %m; it takes root and a number from /proc/interrupts", irq, cpu);
        free(pinned);
        return NULL;
    }
    pinned->owner = getpid();
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&all_pinned, pinned, others);
    pthread_mutex_unlock(&lock);
    return pinned;
}

void rx_irq_restore(RxPinnedIrq *pinned)
{
    if (!pinned)
        return;
    pthread_mutex_lock(&lock);
    write_text(pinned->path, pinned->before);
    LIST_REMOVE(pinned, others);
    pthread_mutex_unlock(&lock);
    free(pinned);
}

__attribute__((destructor)) static void restore_at_exit(void)
{
    /* In a forked child, the lock may belong to a thread that is not there. */
    if (pthread_mutex_trylock(&lock) != 0)
        return;
    for (const RxPinnedIrq *pinned = LIST_FIRST(&all_pinned); pinned; pinned = LIST_NEXT(pinned, others))
        if (pinned->owner == getpid())
            write_text(pinned->path, pinned->before);
    pthread_mutex_unlock(&lock);
}
