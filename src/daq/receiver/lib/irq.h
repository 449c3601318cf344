/* Pins interrupts for a while. */
#pragma once

#include <scits/receiver.h>

typedef struct RxPinnedIrq RxPinnedIrq;

/* `folder` is /proc/irq. Warns and returns NULL if it cannot. What is still pinned when the process exits is put back. */
RxPinnedIrq *rx_irq_pin(const char *folder, unsigned irq, unsigned cpu, const ScitsRxOptions *options);

/* NULL is ignored. */
void rx_irq_restore(RxPinnedIrq *pinned);
