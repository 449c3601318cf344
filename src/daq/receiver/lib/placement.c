#include "placement.h"

typedef struct {
    const RxTopology *topology;
    unsigned tasks_on_cpu[CPU_SETSIZE], tasks_on_core[CPU_SETSIZE];
    bool shared, far;
} Plan;

static unsigned take(Plan *plan, unsigned number)
{
    if (number < plan->topology->count) {
        const RxCpu *cpu = &plan->topology->cpus[number];
        plan->shared |= plan->tasks_on_cpu[number]++ > 0;
        plan->far |= !cpu->near;
        plan->tasks_on_core[cpu->core % CPU_SETSIZE]++;
    }
    return number;
}

/* Worst is a CPU in use, then one on another node, then the sibling of one in use. */
static unsigned cost(const Plan *plan, const RxCpu *cpu)
{
    return 4 * plan->tasks_on_cpu[cpu->number] + 2 * !cpu->near + (plan->tasks_on_core[cpu->core % CPU_SETSIZE] > 0);
}

/* From the top, because the system's own work gathers on CPU 0. */
static unsigned take_best(Plan *plan)
{
    const RxCpu *best = NULL;
    for (unsigned i = plan->topology->count; i-- > 0;) {
        const RxCpu *cpu = &plan->topology->cpus[i];
        if (cpu->allowed && (!best || cost(plan, cpu) < cost(plan, best)))
            best = cpu;
    }
    return take(plan, best ? best->number : 0);
}

static unsigned take_sibling(Plan *plan, unsigned of, const ScitsRxOptions *options)
{
    const RxTopology *topology = plan->topology;
    for (unsigned i = 0; of < topology->count && i < topology->count; i++)
        if (i != of && topology->cpus[i].core == topology->cpus[of].core)
            return take(plan, i);
    rx_warn(options, "CPU %u has no sibling thread, so its worker's interrupt runs on the same one", of);
    return of;
}

RxPlacement rx_place(const ScitsRxOptions *options, const RxTopology *topology)
{
    Plan plan = {.topology = topology};
    RxPlacement placement = {0};
    for (unsigned i = 0; i < options->queue_count; i++) {
        placement.workers[i] = placement.irqs[i] = options->cpus ? take(&plan, options->cpus[i]) : take_best(&plan);
        if (options->irqs && options->irq_placement == SCITS_RX_IRQ_SIBLING_THREAD)
            placement.irqs[i] = take_sibling(&plan, placement.workers[i], options);
    }
    if (options->irqs && options->irq_placement == SCITS_RX_IRQ_OWN_CORE)
        for (unsigned i = 0; i < options->queue_count; i++)
            placement.irqs[i] = take_best(&plan);

    if (plan.shared)
        rx_warn(options, "some workers or interrupts share a CPU; allow more CPUs or use fewer queues");
    if (plan.far)
        rx_warn(options, "some workers or interrupts are not on the NIC's NUMA node; allow more of its CPUs or use fewer queues");
    return placement;
}
