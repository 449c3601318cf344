#include "topology.h"
#include "tree.h"

#include <stdio.h>

static unsigned irqs[2];

static bool find(unsigned first_queue, unsigned second_queue)
{
    return rx_find_irqs(tree_root(), "eth0", (unsigned[]){first_queue, second_queue}, 2, irqs);
}

static void name_interrupts(const char *of_40, const char *of_41, const char *of_42)
{
    char table[512];
    snprintf(table, sizeof table, " 40: 0 PCI-MSI 0-edge  %s\n 41: 0 PCI-MSI 1-edge  %s\n 42: 0 PCI-MSI 2-edge  %s", of_40, of_41,
             of_42);
    tree_put(table, "proc/interrupts");
}

static void the_other_port_of_the_card_is_not_mistaken_for_it(void **state)
{
    assert_true(find(1, 0));
    assert_memory_equal(irqs, ((unsigned[]){42, 41}), sizeof irqs);
    assert_int_equal(rx_numa_node(tree_root(), "eth0"), 1);
}

static void each_drivers_names_are_understood(void **state)
{
    static const char *const names[][3] = {
        {"ice-0000:3b:00.0:misc", "ice-eth0-TxRx-1", "ice-eth0-TxRx-10"}, {"eth0-tx-1", "eth0-rx-1", "eth0-rx-10"},
        {"ena-mgmnt@pci:0000:00:05.0", "eth0-Tx-Rx-1", "eth0-Tx-Rx-10"},  {"eth0-event-11", "eth0-rxtx-1", "eth0-rxtx-10"},
        {"virtio2-output.1", "virtio2-input.1", "virtio2-input.10"},      {"eth0", "eth0-1", "eth0-10"},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        name_interrupts(names[i][0], names[i][1], names[i][2]);
        assert_true(find(1, 10));
        assert_memory_equal(irqs, ((unsigned[]){41, 42}), sizeof irqs);
    }
}

static void a_virtio_interface_has_the_interrupts_and_node_of_its_parent(void **state)
{
    tree_remove(NIC "/device");
    tree_put("", NIC "/device/features");
    tree_put("", NIC "/config");
    tree_put("0", NIC "/numa_node");
    tree_put("msix", NIC "/msi_irqs/41");
    tree_put("msix", NIC "/msi_irqs/42");
    name_interrupts("virtio2-config", "virtio2-input.0", "virtio2-input.1");
    assert_true(find(0, 1));
    assert_int_equal(rx_numa_node(tree_root(), "eth0"), 0);
}

static void nothing_is_guessed(void **state)
{
    assert_false(find(0, 2));
    name_interrupts("eth0-TxRx-0", "eth1-TxRx-0", "eth0-misc");
    assert_false(find(0, 1));
    name_interrupts("nic-a", "nic-b", "nic-c");
    assert_false(find(0, 1));
    name_interrupts("eth0", "eth0-TxRx-0", "eth0-TxRx-1");
    tree_remove(NIC "/device");
    assert_false(find(0, 1));
    assert_int_equal(rx_numa_node(tree_root(), "eth0"), -1);
}

#define ON_A_TREE(test) cmocka_unit_test_setup_teardown(test, tree_plant, tree_fell)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_TREE(the_other_port_of_the_card_is_not_mistaken_for_it),
        ON_A_TREE(each_drivers_names_are_understood),
        ON_A_TREE(a_virtio_interface_has_the_interrupts_and_node_of_its_parent),
        ON_A_TREE(nothing_is_guessed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
