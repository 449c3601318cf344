#include "check.h"
#include "checks.h"
#include "tree.h"

#include <stdlib.h>

#define MIB (1 << 20)

static PlannedRun run;
static Nic nic;
static Host host;
static unsigned queues[2];

static int set_up(void **state)
{
    memcpy(queues, (unsigned[]){0, 1}, sizeof queues);
    run = (PlannedRun){
        .receiver =
            {.interface = "eth0", .queues = queues, .queue_count = 2, .max_payload = 3392, .huge_pages = true, .find_irqs = true},
        .histogram_bytes = 101 * MIB,
        .buffer_bytes = 64 * MIB};
    nic = (Nic){.driver = "mlx5_core",
                .most_queues = 8,
                .combines_queues = true,
                .ring_size = 8192,
                .largest_ring = 8192,
                .tells_xdp_features = true,
                .has_native_xdp = true,
                .has_zero_copy = true};
    return tree_plant(state);
}

static const Host *survey(void)
{
    cpu_set_t allowed = cpus_from_text("0-7");
    host_survey(&host, tree_root(), &run, &nic, &allowed);
    return &host;
}

static void expect(Finding (*check)(const Host *), Verdict verdict, const char *text, const char *command)
{
    Finding found = check(survey());
    assert_contains(found.text, text);
    assert_contains(found.command, command);
    assert_int_equal(found.verdict, verdict);
}

static void expect_report(int to_mend, const char *part)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    int found = host_report(survey(), out);
    fclose(out);
    assert_contains(text, part);
    assert_int_equal(found, to_mend);
    free(text);
}

static void make_it_a_virtual_machine(void)
{
    tree_put("flags\t\t: fpu hypervisor avx2", "proc/cpuinfo");
}

static void a_tuned_host_has_nothing_to_mend(void **state)
{
    expect_report(0, "eth0: driver mlx5_core, NUMA node 1\n"
                     "  queue 0: worker on CPU 7, interrupt 41 on CPU 5\n"
                     "  queue 1: worker on CPU 6, interrupt 42 on CPU 4\n");
    expect_report(0, "12 ok, 0 to mend, 0 unknown");
    nic.ring_size = 1024;
    expect_report(1, "$ sudo ethtool -G eth0 rx 8192\n");
}

static void a_host_that_tells_nothing_passes_no_check_for_that(void **state)
{
    tree_remove("sys");
    tree_remove("proc");
    nic = (Nic){0};
    run.receiver.busy_poll = true;
    expect_report(0, "0 ok, 0 to mend, 12 unknown");
}

static void the_mtu_must_fit_the_payload_and_xdp(void **state)
{
    tree_put("3419", NIC "/mtu");
    expect(check_mtu, VERDICT_MEND, "need 3420", "sudo ip link set dev eth0 mtu 3498");
    tree_put("3420", NIC "/mtu");
    expect(check_mtu, VERDICT_OK, "cannot be seen", "");
    tree_put("9000", NIC "/mtu");
    expect(check_mtu, VERDICT_MEND, "only up to 3498", "mtu 3498");
    run.receiver.mode = SCITS_RX_SOCKET;
    expect(check_mtu, VERDICT_OK, "9000", "");

    run.receiver.interface = "a;b$c";
    tree_put("1500", "sys/class/net/a;b$c/mtu");
    expect(check_mtu, VERDICT_MEND, "1500", "dev a\\;b\\$c mtu");
}

static void every_queue_that_gets_packets_needs_a_worker(void **state)
{
    tree_put("", NIC "/queues/rx-2/rps_cpus");
    tree_put("", NIC "/queues/rx-3/rps_cpus");
    expect(check_queues, VERDICT_MEND, "queue 2-3", "--queues 0-3");
    nic.spreads = true;
    nic.spreading_queues = cpus_from_text("0-3");
    expect(check_queues, VERDICT_MEND, "queue 2-3", "sudo ethtool -X eth0 start 0 equal 2");
    nic.steering_rules = 1;
    expect(check_queues, VERDICT_UNKNOWN, "steering rules", "ethtool -n eth0");
    nic.spreading_queues = cpus_from_text("0-1");
    expect(check_queues, VERDICT_OK, "it has 4", "");
    queues[1] = 5;
    expect(check_queues, VERDICT_MEND, "number 5", "sudo ethtool -L eth0 combined 6");
    queues[1] = 8;
    expect(check_queues, VERDICT_MEND, "number 8", "--queues 0-3");
}

static void zero_copy_is_mended_where_it_is_lacking(void **state)
{
    run.receiver.mode = SCITS_RX_GENERIC;
    expect(check_zero_copy, VERDICT_MEND, "asks for generic", "--backend auto");
    nic.has_zero_copy = false;
    expect(check_zero_copy, VERDICT_MEND, "another NIC", "");
    make_it_a_virtual_machine();
    expect(check_zero_copy, VERDICT_MEND, "SR-IOV", "virsh");
}

static void huge_pages_are_counted_on_the_nics_node(void **state)
{
    tree_put("5000", "sys/kernel/mm/hugepages/hugepages-2048kB/free_hugepages");
    tree_put("98", POOL "/free_hugepages");
    expect(check_huge_pages, VERDICT_MEND, "needs 99", "echo 201 | sudo tee /" POOL "/nr_hugepages");
    tree_put("99", POOL "/free_hugepages");
    expect(check_huge_pages, VERDICT_OK, "99 are free", "");
    run.receiver.huge_pages = false;
    expect(check_huge_pages, VERDICT_MEND, "would not take them", "--huge-pages");
}

static void the_workers_cpus_are_isolated_near_the_nic(void **state)
{
    tree_put("", CPU "/isolated");
    expect(check_isolation, VERDICT_MEND, "CPU 6-7", "isolcpus=6-7\"' | sudo tee -a /etc/default/grub");
    tree_put("1-2", CPU "/isolated");
    tree_put("", "usr/sbin/grubby");
    expect(check_isolation, VERDICT_MEND, "CPU 6-7", "--args='isolcpus=1-2,6-7'");
    tree_put("1,4-5", CPU "/isolated");
    expect(check_isolation, VERDICT_MEND, "CPU 6-7", "--cpus 4-5");
    run.receiver.cpus = (unsigned[]){4, 5};
    expect(check_isolation, VERDICT_OK, "CPU 4-5", "");
    make_it_a_virtual_machine();
    expect(check_isolation, VERDICT_UNKNOWN, "hypervisor", "vcpupin");
}

static void irqbalance_cannot_be_seen_from_a_container(void **state)
{
    tree_put("sh", "proc/2/comm");
    expect(check_irqbalance, VERDICT_UNKNOWN, "container", "systemctl is-active irqbalance");
    tree_put("irqbalance", "proc/731/comm");
    expect(check_irqbalance, VERDICT_MEND, "it runs", "sudo systemctl disable --now irqbalance");
}

static void busy_polling_takes_both_the_option_and_the_settings(void **state)
{
    run.receiver.busy_poll = true;
    tree_put("2", NIC "/napi_defer_hard_irqs");
    expect(check_busy_polling, VERDICT_MEND, "compete", "echo 200000 | sudo tee /" NIC "/gro_flush_timeout");
    tree_put("200000", NIC "/gro_flush_timeout");
    expect(check_busy_polling, VERDICT_OK, "put off", "");
    run.receiver.busy_poll = false;
    expect(check_busy_polling, VERDICT_MEND, "would not poll", "--busy-poll");
}

static void only_the_runs_cpus_must_stay_fast_and_awake(void **state)
{
    tree_put("powersave", CPU "/cpu0/cpufreq/scaling_governor");
    tree_put("0", CPU "/cpu0/cpuidle/state1/disable");
    expect_report(0, "12 ok");
    tree_put("powersave", CPU "/cpu4/cpufreq/scaling_governor");
    expect(check_governor, VERDICT_MEND, "powersave lets CPU 4", "sudo cpupower -c 4-7 frequency-set -g performance");
    tree_put("0", CPU "/cpu6/cpuidle/state1/disable");
    expect(check_c_states, VERDICT_MEND, "CPU 6 may sleep in C6, and then takes 170 us", "sudo cpupower -c 4-7 idle-set -D 1");
    tree_remove(CPU "/cpu6/cpuidle");
    expect(check_c_states, VERDICT_UNKNOWN, "firmware", "");
    tree_put("ro idle=poll", "proc/cmdline");
    expect(check_c_states, VERDICT_OK, "never sleeps", "");
}

static void the_iommu_is_best_when_it_passes_through(void **state)
{
    tree_put("DMA-FQ", NIC "/device/iommu_group/type");
    expect(check_iommu, VERDICT_MEND, "translates", " iommu=pt");
    tree_remove(NIC "/device/iommu_group");
    expect(check_iommu, VERDICT_MEND, "it is off", "intel_iommu=on iommu=pt");
    make_it_a_virtual_machine();
    expect(check_iommu, VERDICT_UNKNOWN, "hypervisor", "");
}

static void the_limit_on_locked_memory_holds_without_the_capability(void **state)
{
    tree_put("Max locked memory         206569472            unlimited            bytes", "proc/self/limits");
    expect(check_locked_memory, VERDICT_OK, "197 MiB, and the run needs 197", "");
    tree_put("Max locked memory         8388608              unlimited            bytes", "proc/self/limits");
    expect(check_locked_memory, VERDICT_MEND, "8 MiB", "prlimit --memlock=unlimited");
    tree_put("CapEff:\t0000000000004000", "proc/self/status");
    expect(check_locked_memory, VERDICT_OK, "CAP_IPC_LOCK", "");
    tree_put("         0       1000          1", "proc/self/uid_map");
    expect(check_locked_memory, VERDICT_MEND, "8 MiB", "prlimit");
}

#define ON_A_TREE(test) cmocka_unit_test_setup_teardown(test, set_up, tree_fell)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_TREE(a_tuned_host_has_nothing_to_mend),
        ON_A_TREE(a_host_that_tells_nothing_passes_no_check_for_that),
        ON_A_TREE(the_mtu_must_fit_the_payload_and_xdp),
        ON_A_TREE(every_queue_that_gets_packets_needs_a_worker),
        ON_A_TREE(zero_copy_is_mended_where_it_is_lacking),
        ON_A_TREE(huge_pages_are_counted_on_the_nics_node),
        ON_A_TREE(the_workers_cpus_are_isolated_near_the_nic),
        ON_A_TREE(irqbalance_cannot_be_seen_from_a_container),
        ON_A_TREE(busy_polling_takes_both_the_option_and_the_settings),
        ON_A_TREE(only_the_runs_cpus_must_stay_fast_and_awake),
        ON_A_TREE(the_iommu_is_best_when_it_passes_through),
        ON_A_TREE(the_limit_on_locked_memory_holds_without_the_capability),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
