#include "check.h"

#include "checks.h"
#include "problem.h"

#define VERDICT_WIDTH 8
#define NAME_WIDTH 15

static const struct {
    const char *name;
    Finding (*run)(const Host *host);
} CHECKS[] = {
    {"MTU", check_mtu},
    {"Queues", check_queues},
    {"Ring size", check_ring_size},
    {"Zero copy", check_zero_copy},
    {"Huge pages", check_huge_pages},
    {"Core isolation", check_isolation},
    {"irqbalance", check_irqbalance},
    {"Busy polling", check_busy_polling},
    {"Governor", check_governor},
    {"C-states", check_c_states},
    {"IOMMU", check_iommu},
    {"Locked memory", check_locked_memory},
};

static void print_layout(const Host *host, FILE *out)
{
    const ScitsRxOptions *options = &host->run.receiver;
    fprintf(out, "%s: driver %s, ", options->interface, host->nic.driver[0] ? host->nic.driver : "unknown");
    if (host->node >= 0)
        fprintf(out, "NUMA node %d", host->node);
    else
        fputs("no NUMA node", out);
    fputs(host->is_virtual_machine ? ", in a virtual machine\n" : "\n", out);

    for (unsigned i = 0; i < options->queue_count; i++) {
        fprintf(out, "  queue %u: worker on CPU %u, ", options->queues[i], host->placement.workers[i]);
        if (host->has_irqs)
            fprintf(out, "interrupt %u on CPU %u\n", host->irqs[i], host->placement.irqs[i]);
        else
            fputs(options->find_irqs ? "no interrupt found\n" : "interrupt not pinned\n", out);
    }
    if (host->placement_warning[0])
        fprintf(out, "  %s\n", host->placement_warning);
    fputc('\n', out);
}

int host_report(const struct Host *host, FILE *out)
{
    static const char *const words[VERDICTS] = {[VERDICT_OK] = "ok", [VERDICT_MEND] = "MEND", [VERDICT_UNKNOWN] = "unknown"};
    int counts[VERDICTS] = {0};
    print_layout(host, out);
    for (size_t i = 0; i < COUNT(CHECKS); i++) {
        Finding found = CHECKS[i].run(host);
        counts[found.verdict]++;
        fprintf(out, "%-*s %-*s %s\n", VERDICT_WIDTH, words[found.verdict], NAME_WIDTH, CHECKS[i].name, found.text);
        if (found.command[0])
            fprintf(out, "%*s $ %s\n", VERDICT_WIDTH + 1 + NAME_WIDTH, "", found.command);
    }
    fprintf(out, "\n%d ok, %d to mend, %d unknown. Nothing was changed.\n", counts[VERDICT_OK], counts[VERDICT_MEND],
            counts[VERDICT_UNKNOWN]);
    return counts[VERDICT_MEND];
}

int host_check(const PlannedRun *run)
{
    const char *interface = run->receiver.interface;
    unsigned index = if_nametoindex(interface);
    if (index == 0)
        die(EXIT_BAD_INPUT, "there is no interface '%.64s'; `ip link` lists them", interface);
    if (file_number("/sys/class/net/%s/ifindex", interface) != index)
        die(EXIT_FAILED, "/sys does not show this network namespace's %s; enter the namespace with `ip netns exec`", interface);

    Nic nic = nic_ask(interface);
    cpu_set_t allowed = rx_allowed_cpus();
    Host host;
    host_survey(&host, "", run, &nic, &allowed);
    return host_report(&host, stdout) > 0 ? EXIT_FAILED : 0;
}
