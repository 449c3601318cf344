#include "checks.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#define IP_AND_UDP_HEADERS 28

/* Above it, most drivers refuse XDP, which gives each packet one page. */
#define LARGEST_XDP_MTU 3498

Finding check_mtu(const Host *host)
{
    unsigned payload = host->run.receiver.max_payload;
    int64_t mtu = file_number("%s/mtu", host->folder), needed = payload + IP_AND_UDP_HEADERS;
    int64_t best = MAX(needed, LARGEST_XDP_MTU);
    if (mtu < 0)
        return with_command(finding(VERDICT_UNKNOWN, "/sys does not tell it"), "ip link show dev %s", host->interface);
    Finding found;
    if (mtu < needed)
        found =
            finding(VERDICT_MEND, "%" PRId64 ", but payloads of %u bytes need %" PRId64 ", also at the sender and the switches",
                    mtu, payload, needed);
    else if (mtu > best && host->run.receiver.mode != SCITS_RX_SOCKET)
        found = finding(VERDICT_MEND, "%" PRId64 ", but most drivers run XDP only up to %d", mtu, LARGEST_XDP_MTU);
    else
        return finding(VERDICT_OK,
                       "%" PRId64 " fits payloads of %u bytes; the sender's and the switches' cannot be seen from here", mtu,
                       payload);
    return with_command(found, "sudo ip link set dev %s mtu %" PRId64, host->interface, best);
}

static unsigned count_queues(const Host *host)
{
    unsigned count = 0;
    while (file_exists("%s/queues/rx-%u", host->folder, count))
        count++;
    return count;
}

static Finding too_few_queues(const Host *host, unsigned present, unsigned needed)
{
    Finding found = finding(VERDICT_MEND, "it has %u, and --queues names number %u", present, needed - 1);
    if (needed > host->nic.most_queues)
        return with_command(found, "scits-receiver --queues 0-%u ...", present - 1);
    return with_command(found, "sudo ethtool -L %s %s %u", host->interface, host->nic.combines_queues ? "combined" : "rx",
                        needed);
}

static Finding unserved_queues(const Host *host, const cpu_set_t *unserved, unsigned present)
{
    const ScitsRxOptions *options = &host->run.receiver;
    FileText list = cpus_as_text(unserved);
    if (host->nic.steering_rules > 0)
        return with_command(
            finding(VERDICT_UNKNOWN, "no worker takes queue %s; check that the steering rules cover the detector", list.text),
            "ethtool -n %s", host->interface);

    Finding found = finding(VERDICT_MEND, "packets may arrive on queue %s, which no worker takes", list.text);
    bool in_a_row = true;
    for (unsigned i = 0; i < options->queue_count; i++)
        in_a_row &= options->queues[i] == options->queues[0] + i;
    if (host->nic.spreads && in_a_row)
        return with_command(found, "sudo ethtool -X %s start %u equal %u", host->interface, options->queues[0],
                            options->queue_count);
    return with_command(found, "scits-receiver --queues 0-%u ...", present - 1);
}

Finding check_queues(const Host *host)
{
    const ScitsRxOptions *options = &host->run.receiver;
    if (options->mode == SCITS_RX_SOCKET)
        return finding(VERDICT_OK, "sockets take packets from every queue");
    unsigned present = count_queues(host), needed = 0;
    if (present == 0)
        return with_command(finding(VERDICT_UNKNOWN, "/sys lists none"), "ethtool -l %s", host->interface);

    cpu_set_t unserved = host->nic.spreading_queues;
    for (unsigned queue = 0; !host->nic.spreads && queue < present; queue++)
        CPU_SET(queue, &unserved);
    for (unsigned i = 0; i < options->queue_count; i++) {
        CPU_CLR(options->queues[i], &unserved);
        needed = MAX(needed, options->queues[i] + 1);
    }
    if (needed > present)
        return too_few_queues(host, present, needed);
    if (CPU_COUNT(&unserved) > 0)
        return unserved_queues(host, &unserved, present);
    return finding(VERDICT_OK, "it has %u, and a worker takes each one that packets are spread over", present);
}

Finding check_ring_size(const Host *host)
{
    const Nic *nic = &host->nic;
    if (nic->largest_ring == 0)
        return finding(VERDICT_UNKNOWN, "the driver does not tell it, and has no setting for it");
    if (nic->ring_size >= nic->largest_ring)
        return finding(VERDICT_OK, "%u packets, the most that the NIC allows", nic->ring_size);
    return with_command(
        finding(VERDICT_MEND, "%u packets of a possible %u, so a short stall loses some", nic->ring_size, nic->largest_ring),
        "sudo ethtool -G %s rx %u", host->interface, nic->largest_ring);
}

Finding check_zero_copy(const Host *host)
{
    const Nic *nic = &host->nic;
    ScitsRxMode mode = host->run.receiver.mode;
    if (!nic->tells_xdp_features)
        return with_command(finding(VERDICT_UNKNOWN, "Linux tells it from version 6.3 on; a run finds out, or fails"),
                            "sudo scits-receiver --backend zero-copy -i %s ...", host->interface);
    if (nic->has_zero_copy && mode > SCITS_RX_ZERO_COPY)
        return with_command(finding(VERDICT_MEND, "the driver has it, but --backend asks for %s", scits_rx_mode_name(mode)),
                            "scits-receiver --backend auto ...");
    if (nic->has_zero_copy)
        return finding(VERDICT_OK, "the driver has it");

    if (strcmp(nic->driver, "veth") == 0)
        return with_command(finding(VERDICT_MEND, "veth copies every packet; give a container the host's own NIC"),
                            "docker run --network host ...");
    if (host->is_virtual_machine)
        return with_command(finding(VERDICT_MEND, "the driver lacks it; on the hypervisor, give this guest an SR-IOV function"),
                            "virsh attach-interface GUEST hostdev PCI-ADDRESS --managed --config");
    /* Some drivers withdraw the feature while the MTU is too large. */
    return finding(VERDICT_MEND,
                   "the driver %s with its present settings; if the MTU is right, it takes another NIC, such as "
                   "one that mlx5, ice or i40e drives",
                   nic->has_native_xdp ? "copies every packet" : "has no XDP");
}

Finding check_busy_polling(const Host *host)
{
    int64_t deferrals = file_number("%s/napi_defer_hard_irqs", host->folder);
    int64_t timeout = file_number("%s/gro_flush_timeout", host->folder);
    bool is_deferred = deferrals > 0 && timeout > 0;
    if (!host->run.receiver.busy_poll && !is_deferred)
        return finding(VERDICT_OK, "not asked for, so interrupts drive the NIC; --busy-poll would save their cores");
    if (deferrals < 0 || timeout < 0)
        return finding(VERDICT_UNKNOWN, "/sys has no napi_defer_hard_irqs; busy polling takes Linux 5.11");
    if (!host->run.receiver.busy_poll)
        return with_command(finding(VERDICT_MEND, "interrupts are put off for a busy poller, but the run would not poll"),
                            "scits-receiver --busy-poll ...");
    if (is_deferred)
        return finding(VERDICT_OK, "interrupts are put off while the workers poll");
    return with_command(finding(VERDICT_MEND, "interrupts would compete with the polling workers"),
                        "echo 2 | sudo tee /sys/class/net/%s/napi_defer_hard_irqs; "
                        "echo 200000 | sudo tee /sys/class/net/%s/gro_flush_timeout",
                        host->interface, host->interface);
}
