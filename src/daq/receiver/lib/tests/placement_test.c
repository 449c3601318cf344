/* On a made-up machine and a made-up /proc/irq: veth has neither a NUMA node nor interrupts. */
#include "../irq.h"
#include "../placement.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char warnings[1024];
static const unsigned IRQS[8];

static void remember(void *context, const char *text)
{
    size_t used = strlen(warnings);
    snprintf(warnings + used, sizeof warnings - used, "%s", text);
}

/* CPUs n and n + 4 are siblings, and the NIC's node has cores 0 and 1. */
static RxPlacement place(ScitsRxOptions options, unsigned cpus, unsigned allowed)
{
    RxTopology machine = {.count = cpus};
    for (unsigned i = 0; i < cpus; i++)
        machine.cpus[i] = (RxCpu){.number = i, .core = (int)(i % 4), .allowed = allowed >> i & 1, .near = i % 4 < 2};
    warnings[0] = '\0';
    options.on_warning = remember;
    return rx_place(&options, &machine);
}

#define assert_cpus(list, ...) assert_memory_equal(list, ((unsigned[]){__VA_ARGS__}), sizeof((unsigned[]){__VA_ARGS__}))

static void workers_take_near_cores_then_their_siblings_then_far_ones(void **state)
{
    RxPlacement placement = place((ScitsRxOptions){.queue_count = 4}, 8, 0xff);
    assert_cpus(placement.workers, 5, 4, 1, 0);
    assert_string_equal(warnings, "");
    placement = place((ScitsRxOptions){.queue_count = 3}, 8, 0x46);
    assert_cpus(placement.workers, 1, 6, 2);
    assert_contains(warnings, "NUMA node");
    placement = place((ScitsRxOptions){.queue_count = 2}, 8, 0x01);
    assert_cpus(placement.workers, 0, 0);
    assert_contains(warnings, "share a CPU");
}

static void interrupts_go_where_they_are_asked_to(void **state)
{
    ScitsRxOptions options = {.queue_count = 1, .irqs = IRQS};
    assert_int_equal(place(options, 8, 0xff).irqs[0], 4);

    options = (ScitsRxOptions){.queue_count = 2, .irqs = IRQS, .irq_placement = SCITS_RX_IRQ_SAME_CORE};
    RxPlacement placement = place(options, 8, 0xff);
    assert_cpus(placement.irqs, 5, 4);

    options.irq_placement = SCITS_RX_IRQ_SIBLING_THREAD;
    placement = place(options, 8, 0xff);
    assert_cpus(placement.workers, 5, 4);
    assert_cpus(placement.irqs, 1, 0);
    assert_string_equal(warnings, "");

    placement = place(options, 4, 0xff);
    assert_cpus(placement.irqs, 1, 0);
    assert_contains(warnings, "no sibling");
}

static void assert_file_holds(const char *path, const char *expected)
{
    char text[32] = "";
    FILE *file = fopen(path, "r");
    assert_non_null(fgets(text, sizeof text, file));
    fclose(file);
    assert_string_equal(text, expected);
}

/* Unless `folder` is NULL, the child pins interrupt 7 first. */
static void exit_in_a_child(const char *folder)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        exit(folder && !rx_irq_pin(folder, 7, 1, &(ScitsRxOptions){0}));
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

static void an_interrupt_is_put_back_on_request_and_at_exit(void **state)
{
    char folder[] = "/tmp/scits-irq-XXXXXX", irq[64], path[128];
    snprintf(irq, sizeof irq, "%s/7", mkdtemp(folder));
    snprintf(path, sizeof path, "%s/smp_affinity_list", irq);
    mkdir(irq, 0700);
    FILE *file = fopen(path, "w");
    fputs("0-3,8\n", file);
    fclose(file);

    RxPinnedIrq *pinned = rx_irq_pin(folder, 7, 2, &(ScitsRxOptions){0});
    exit_in_a_child(NULL);
    assert_file_holds(path, "2\n");
    rx_irq_restore(pinned);
    assert_file_holds(path, "0-3,8\n");
    exit_in_a_child(folder);
    assert_file_holds(path, "0-3,8\n");
    assert_int_equal(unlink(path) | rmdir(irq) | rmdir(folder), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(workers_take_near_cores_then_their_siblings_then_far_ones),
        cmocka_unit_test(interrupts_go_where_they_are_asked_to),
        cmocka_unit_test(an_interrupt_is_put_back_on_request_and_at_exit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
