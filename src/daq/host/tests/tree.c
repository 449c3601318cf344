#include "tree.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define TEMPLATE "/tmp/scits-host-XXXXXX"

static char root[sizeof TEMPLATE];

const char *tree_root(void)
{
    return root;
}

__attribute__((format(printf, 2, 0))) static void join(char *whole, const char *path, va_list parts)
{
    int length = snprintf(whole, PATH_MAX, "%s/", root);
    vsnprintf(whole + length, (size_t)(PATH_MAX - length), path, parts);
}

void tree_put(const char *text, const char *path, ...)
{
    char whole[PATH_MAX];
    va_list parts;
    va_start(parts, path);
    join(whole, path, parts);
    va_end(parts);
    for (char *slash = strchr(whole + sizeof TEMPLATE, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(whole, 0700);
        *slash = '/';
    }
    FILE *file = fopen(whole, "w");
    assert_non_null(file);
    fprintf(file, "%s\n", text);
    fclose(file);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    return remove(path);
}

void tree_remove(const char *path, ...)
{
    char whole[PATH_MAX];
    va_list parts;
    va_start(parts, path);
    join(whole, path, parts);
    va_end(parts);
    assert_int_equal(nftw(whole, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
}

static void plant_cpu(int cpu)
{
    char number[16];
    snprintf(number, sizeof number, "%d", cpu);
    tree_put(number, CPU "/cpu%d/topology/thread_siblings_list", cpu);
    tree_put("", CPU "/cpu%d/node%d", cpu, cpu / 4);
    tree_put("performance", CPU "/cpu%d/cpufreq/scaling_governor", cpu);
    tree_put("0", CPU "/cpu%d/cpuidle/state0/latency", cpu);
    tree_put("0", CPU "/cpu%d/cpuidle/state0/disable", cpu);
    tree_put("C6", CPU "/cpu%d/cpuidle/state1/name", cpu);
    tree_put("170", CPU "/cpu%d/cpuidle/state1/latency", cpu);
    tree_put("1", CPU "/cpu%d/cpuidle/state1/disable", cpu);
}

int tree_plant(void **state)
{
    static const char *const files[][2] = {
        {NIC "/mtu", "3498"},
        {NIC "/queues/rx-0/rps_cpus", "0"},
        {NIC "/queues/rx-1/rps_cpus", "0"},
        {NIC "/napi_defer_hard_irqs", "0"},
        {NIC "/gro_flush_timeout", "0"},
        {NIC "/device/config", ""},
        {NIC "/device/numa_node", "1"},
        {NIC "/device/iommu_group/type", "identity"},
        {NIC "/device/msi_irqs/40", "msix"},
        {NIC "/device/msi_irqs/41", "msix"},
        {NIC "/device/msi_irqs/42", "msix"},
        {CPU "/isolated", "6-7"},
        {POOL "/nr_hugepages", "200"},
        {POOL "/free_hugepages", "150"},
        {"proc/interrupts", "       CPU0\n"
                            "  40:  3  IR-PCI-MSIX-0000:3b:00.0  0-edge  mlx5_async0@pci:0000:3b:00.0\n"
                            "  41:  9  IR-PCI-MSIX-0000:3b:00.0  1-edge  mlx5_comp0@pci:0000:3b:00.0\n"
                            "  42:  9  IR-PCI-MSIX-0000:3b:00.0  2-edge  mlx5_comp1@pci:0000:3b:00.0\n"
                            "  51:  9  IR-PCI-MSIX-0000:3b:00.1  1-edge  mlx5_comp0@pci:0000:3b:00.1\n"
                            " NMI:  0  Non-maskable interrupts"},
        {"proc/cpuinfo", "vendor_id\t: GenuineIntel\nflags\t\t: fpu avx2"},
        {"proc/cmdline", "ro quiet"},
        {"proc/2/comm", "kthreadd"},
        {"proc/self/status", "CapPrm:\t0000000000004000\nCapEff:\t0000000000000000"},
        {"proc/self/uid_map", "         0          0 4294967295"},
        {"proc/self/limits", "Max locked memory         unlimited            unlimited            bytes"},
    };
    memcpy(root, TEMPLATE, sizeof root);
    assert_non_null(mkdtemp(root));
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        tree_put(files[i][1], "%s", files[i][0]);
    for (int cpu = 0; cpu < 8; cpu++)
        plant_cpu(cpu);
    return 0;
}

int tree_fell(void **state)
{
    tree_remove("%s", "");
    return 0;
}
