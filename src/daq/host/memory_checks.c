#include "checks.h"

#include <ctype.h>
#include <inttypes.h>
#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MIB (INT64_C(1) << 20)
#define HUGE_PAGE (2 * MIB)

static int64_t units_in(size_t bytes, int64_t unit)
{
    return ((int64_t)bytes + unit - 1) / unit;
}

Finding check_huge_pages(const Host *host)
{
    const PlannedRun *run = &host->run;
    char pool[128] = "/sys/kernel/mm/hugepages/hugepages-2048kB";
    if (host->node >= 0)
        snprintf(pool, sizeof pool, "/sys/devices/system/node/node%d/hugepages/hugepages-2048kB", host->node);
    int64_t total = file_number("%s%s/nr_hugepages", host->root, pool);
    int64_t unused = file_number("%s%s/free_hugepages", host->root, pool);
    if (total < 0 || unused < 0)
        return finding(VERDICT_UNKNOWN, "/sys shows no pool of 2 MiB pages");

    /* The three are allocated apart, so each is rounded up. */
    int64_t needed = units_in(run->histogram_bytes, HUGE_PAGE) + units_in(host_frame_bytes(host), HUGE_PAGE) +
                     units_in(run->buffer_bytes, HUGE_PAGE);
    const char *where = host->node >= 0 ? " on the NIC's node" : "";
    if (unused < needed)
        return with_command(finding(VERDICT_MEND, "%" PRId64 " are free%s, and the run needs %" PRId64 "%s", unused, where,
                                    needed, run->receiver.huge_pages ? "" : " and --huge-pages"),
                            "echo %" PRId64 " | sudo tee %s/nr_hugepages", total + needed - unused, pool);
    if (!run->receiver.huge_pages)
        return with_command(finding(VERDICT_MEND, "enough are free%s, but the run would not take them for its packets", where),
                            "scits-receiver --huge-pages ...");
    return finding(VERDICT_OK, "%" PRId64 " are free%s, and the run needs %" PRId64, unused, where, needed);
}

Finding check_iommu(const Host *host)
{
    char device[PATH_MAX];
    if (!rx_pci_folder(host->root, host->run.receiver.interface, device))
        return finding(VERDICT_UNKNOWN, "the interface is no PCI device; check the NIC that carries its packets");
    FileText type = file_text("%s/iommu_group/type", device);
    if (strcmp(type.text, "identity") == 0)
        return finding(VERDICT_OK, "it passes the NIC's addresses through");
    if (strncmp(type.text, "DMA", strlen("DMA")) == 0)
        return with_boot_parameters(
            finding(VERDICT_MEND, "it translates the NIC's addresses; passing them through is faster, but guards memory less"),
            host->root, "iommu=pt");
    if (file_exists("%s/iommu_group", device))
        return with_command(finding(VERDICT_UNKNOWN, "it is on, and /sys does not tell whether it translates"),
                            "sudo dmesg | grep -i 'default domain type'");
    if (host->is_virtual_machine)
        return finding(VERDICT_UNKNOWN, "the hypervisor's cannot be seen from a virtual machine");

    FileText processor = file_text("%s/proc/cpuinfo", host->root);
    return with_boot_parameters(
        finding(VERDICT_MEND, "it is off, which is slower than pass-through; enable it in the firmware too"), host->root,
        strstr(processor.text, "GenuineIntel") ? "intel_iommu=on iommu=pt" : "iommu=pt");
}

/* In a user namespace, as in a rootless container, the capability does not lift the limit. */
static bool may_lock_anything(const Host *host)
{
    FileText status = file_text("%s/proc/self/status", host->root);
    FileText users = file_text("%s/proc/self/uid_map", host->root);
    bool is_confined = users.text[0] && !strstr(users.text, "4294967295");
    return !is_confined && (strtoull(text_after(&status, "CapEff:"), NULL, 16) >> CAP_IPC_LOCK & 1);
}

Finding check_locked_memory(const Host *host)
{
    if (may_lock_anything(host))
        return finding(VERDICT_OK, "this user has CAP_IPC_LOCK, and so no limit");
    FileText limits = file_text("%s/proc/self/limits", host->root);
    const char *limit = text_after(&limits, "Max locked memory");
    if (strncmp(limit, "unlimited", strlen("unlimited")) == 0)
        return finding(VERDICT_OK, "this user has no limit");
    if (!isdigit((unsigned char)*limit))
        return with_command(finding(VERDICT_UNKNOWN, "/proc does not tell the limit"), "ulimit -l");

    int64_t allowed = strtoll(limit, NULL, 10) / MIB;
    int64_t needed = units_in(host->run.histogram_bytes + host->run.buffer_bytes + host_frame_bytes(host), MIB);
    Finding found = finding(allowed < needed ? VERDICT_MEND : VERDICT_OK,
                            "this user may lock %" PRId64 " MiB, and the run needs %" PRId64, allowed, needed);
    return allowed < needed ? with_command(found, "sudo prlimit --memlock=unlimited --pid $$") : found;
}
