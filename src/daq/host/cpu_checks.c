#include "checks.h"

#include <ctype.h>
#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define CPUS "%s/sys/devices/system/cpu"

/* Isolated CPUs are outside a process's usual affinity, so the receiver takes them only when it is told to. */
static bool choose_isolated(const Host *host, const cpu_set_t *isolated, cpu_set_t *chosen)
{
    int wanted = (int)host->run.receiver.queue_count;
    CPU_ZERO(chosen);
    for (int cpu = 0; cpu < CPU_SETSIZE && CPU_COUNT(chosen) < wanted; cpu++)
        if (CPU_ISSET(cpu, isolated) && (host->node < 0 || file_exists(CPUS "/cpu%d/node%d", host->root, cpu, host->node)))
            CPU_SET(cpu, chosen);
    return CPU_COUNT(chosen) == wanted;
}

Finding check_isolation(const Host *host)
{
    if (!file_exists(CPUS "/isolated", host->root))
        return finding(VERDICT_UNKNOWN, "/sys does not list isolated CPUs");
    FileText listed = file_text(CPUS "/isolated", host->root), workers = cpus_as_text(&host->workers);
    cpu_set_t isolated = cpus_from_text(listed.text), wanted, chosen;
    CPU_OR(&wanted, &isolated, &host->workers);
    if (CPU_EQUAL(&wanted, &isolated) && host->is_virtual_machine)
        return with_command(finding(VERDICT_UNKNOWN, "CPU %s is isolated here, but the hypervisor may share it", workers.text),
                            "virsh vcpupin GUEST");
    if (CPU_EQUAL(&wanted, &isolated))
        return finding(VERDICT_OK, "nothing else is scheduled on CPU %s", workers.text);

    Finding found = finding(VERDICT_MEND, "other programs may run on the workers' CPU %s", workers.text);
    if (choose_isolated(host, &isolated, &chosen)) {
        FileText list = cpus_as_text(&chosen);
        return with_command(found, "scits-receiver --cpus %s ...", list.text);
    }
    if ((unsigned)CPU_COUNT(&wanted) >= host->cpu_count)
        return finding(VERDICT_MEND, "the workers take every CPU, so none can be isolated; use fewer queues or more CPUs");
    FileText list = cpus_as_text(&wanted);
    char parameter[256];
    snprintf(parameter, sizeof parameter, "isolcpus=%.200s", list.text);
    return with_boot_parameters(found, host->root, parameter);
}

static bool is_running(const Host *host, const char *program)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/proc", host->root);
    DIR *processes = opendir(path);
    if (!processes)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(processes));) {
        FileText name = file_text("%s/%s/comm", path, entry->d_name);
        found = isdigit((unsigned char)entry->d_name[0]) && strcmp(name.text, program) == 0;
    }
    closedir(processes);
    return found;
}

Finding check_irqbalance(const Host *host)
{
    if (is_running(host, "irqbalance"))
        return with_command(finding(VERDICT_MEND, "it runs, and would move the interrupts that the receiver pins"),
                            "sudo systemctl disable --now irqbalance");
    /* Whoever sees the kernel's own threads sees every process. */
    if (!is_running(host, "kthreadd"))
        return with_command(finding(VERDICT_UNKNOWN, "the host's processes are hidden, as in a container; ask on the host"),
                            "systemctl is-active irqbalance");
    return finding(VERDICT_OK, "it does not run");
}

static Finding left_to_others(const Host *host, const char *what)
{
    return finding(VERDICT_UNKNOWN, "Linux does not control %s here; look in the %s settings", what,
                   host->is_virtual_machine ? "hypervisor's" : "firmware's");
}

Finding check_governor(const Host *host)
{
    FileText list = cpus_as_text(&host->busy_cpus);
    bool all_known = true;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, &host->busy_cpus))
            continue;
        FileText governor = file_text(CPUS "/cpu%d/cpufreq/scaling_governor", host->root, cpu);
        all_known &= governor.text[0] != '\0';
        if (governor.text[0] && strcmp(governor.text, "performance") != 0)
            return with_command(finding(VERDICT_MEND, "%s lets CPU %d slow down", governor.text, cpu),
                                "sudo cpupower -c %s frequency-set -g performance", list.text);
    }
    return all_known ? finding(VERDICT_OK, "performance on CPU %s", list.text) : left_to_others(host, "the CPUs' frequency");
}

/* The deepest state in which the CPU may sleep, or -1. Polling is a state too, but takes no time to wake from. */
static int deepest_sleep(const Host *host, int cpu)
{
    int deepest = -1;
    for (int state = 0; file_exists(CPUS "/cpu%d/cpuidle/state%d", host->root, cpu, state); state++)
        if (file_number(CPUS "/cpu%d/cpuidle/state%d/latency", host->root, cpu, state) != 0 &&
            file_number(CPUS "/cpu%d/cpuidle/state%d/disable", host->root, cpu, state) != 1)
            deepest = state;
    return deepest;
}

Finding check_c_states(const Host *host)
{
    FileText list = cpus_as_text(&host->busy_cpus);
    bool all_known = true;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, &host->busy_cpus))
            continue;
        all_known &= file_exists(CPUS "/cpu%d/cpuidle/state0", host->root, cpu);
        int state = deepest_sleep(host, cpu);
        if (state < 0)
            continue;
        FileText name = file_text(CPUS "/cpu%d/cpuidle/state%d/name", host->root, cpu, state);
        int64_t latency = file_number(CPUS "/cpu%d/cpuidle/state%d/latency", host->root, cpu, state);
        return with_command(
            finding(VERDICT_MEND, "CPU %d may sleep in %s, and then takes %" PRId64 " us to wake", cpu, name.text, latency),
            "sudo cpupower -c %s idle-set -D 1", list.text);
    }
    FileText boot = file_text("%s/proc/cmdline", host->root);
    if (all_known || strstr(boot.text, "idle=poll"))
        return finding(VERDICT_OK, "CPU %s never sleeps", list.text);
    return left_to_others(host, "how deeply the CPUs sleep");
}
