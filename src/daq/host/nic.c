#include "nic.h"

#include <linux/ethtool.h>
#include <linux/genetlink.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

/* From linux/netdev.h of Linux 6.3, which Debian 12 lacks. */
#define NETDEV_FAMILY "netdev"
enum { NETDEV_GET_DEVICE = 1, NETDEV_INDEX = 1, NETDEV_XDP_FEATURES = 3 };
enum { FEATURE_REDIRECT = 1 << 1, FEATURE_ZERO_COPY = 1 << 3 };

typedef struct {
    struct nlmsghdr header;
    struct genlmsghdr generic;
    uint8_t attributes[4096];
} Message;

typedef struct {
    uint16_t type;
    void *data;
    size_t size;
} Attribute;

static bool ask_ethtool(int socket, const char *interface, void *question)
{
    struct ifreq request = {.ifr_data = question};
    snprintf(request.ifr_name, sizeof request.ifr_name, "%s", interface);
    return ioctl(socket, SIOCETHTOOL, &request) == 0;
}

static void ask_spreading(int socket, const char *interface, Nic *nic)
{
    struct ethtool_rxfh_indir length = {.cmd = ETHTOOL_GRXFHINDIR};
    if (!ask_ethtool(socket, interface, &length) || length.size == 0)
        return;
    struct ethtool_rxfh_indir *table = calloc(1, sizeof *table + length.size * sizeof *table->ring_index);
    if (!table)
        return;
    *table = length;
    nic->spreads = ask_ethtool(socket, interface, table);
    for (unsigned i = 0; nic->spreads && i < length.size; i++)
        CPU_SET(table->ring_index[i], &nic->spreading_queues);
    free(table);
}

static bool find_attribute(const Message *message, size_t size, Attribute wanted)
{
    struct nlattr head;
    for (size_t at = 0; at + sizeof head <= size; at += NLA_ALIGN(head.nla_len)) {
        memcpy(&head, message->attributes + at, sizeof head);
        if (head.nla_len < sizeof head || at + head.nla_len > size)
            return false;
        if (head.nla_type == wanted.type && head.nla_len == sizeof head + wanted.size) {
            memcpy(wanted.data, message->attributes + at + sizeof head, wanted.size);
            return true;
        }
    }
    return false;
}

/* Sends a generic netlink command with one attribute, and takes one from the answer. */
static bool ask_netlink(int socket, uint16_t family, uint8_t command, Attribute given, Attribute wanted)
{
    const size_t headers = offsetof(Message, attributes);
    struct nlattr head = {.nla_len = (uint16_t)(sizeof head + given.size), .nla_type = given.type};
    Message message = {
        .header = {.nlmsg_len = headers + NLA_ALIGN(head.nla_len), .nlmsg_type = family, .nlmsg_flags = NLM_F_REQUEST},
        .generic = {.cmd = command, .version = 1}};
    memcpy(message.attributes, &head, sizeof head);
    memcpy(message.attributes + sizeof head, given.data, given.size);
    if (send(socket, &message, message.header.nlmsg_len, 0) < 0)
        return false;
    ssize_t size = recv(socket, &message, sizeof message, 0);
    return size > (ssize_t)headers && message.header.nlmsg_type == family &&
           find_attribute(&message, (size_t)size - headers, wanted);
}

static void ask_xdp_features(const char *interface, Nic *nic)
{
    int netlink = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_GENERIC);
    if (netlink < 0)
        return;
    char name[] = NETDEV_FAMILY;
    uint16_t family = 0;
    uint32_t index = if_nametoindex(interface);
    uint64_t features = 0;
    nic->tells_xdp_features =
        ask_netlink(netlink, GENL_ID_CTRL, CTRL_CMD_GETFAMILY, (Attribute){CTRL_ATTR_FAMILY_NAME, name, sizeof name},
                    (Attribute){CTRL_ATTR_FAMILY_ID, &family, sizeof family}) &&
        ask_netlink(netlink, family, NETDEV_GET_DEVICE, (Attribute){NETDEV_INDEX, &index, sizeof index},
                    (Attribute){NETDEV_XDP_FEATURES, &features, sizeof features});
    nic->has_native_xdp = features & FEATURE_REDIRECT;
    nic->has_zero_copy = features & FEATURE_ZERO_COPY;
    close(netlink);
}

Nic nic_ask(const char *interface)
{
    Nic nic = {0};
    ask_xdp_features(interface, &nic);
    int control = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (control < 0)
        return nic;
    struct ethtool_drvinfo driver = {.cmd = ETHTOOL_GDRVINFO};
    if (ask_ethtool(control, interface, &driver))
        snprintf(nic.driver, sizeof nic.driver, "%.31s", driver.driver);
    struct ethtool_channels channels = {.cmd = ETHTOOL_GCHANNELS};
    if (ask_ethtool(control, interface, &channels)) {
        nic.most_queues = MAX(channels.max_combined, channels.max_rx);
        nic.combines_queues = channels.max_combined > 0;
    }
    struct ethtool_ringparam rings = {.cmd = ETHTOOL_GRINGPARAM};
    if (ask_ethtool(control, interface, &rings)) {
        nic.ring_size = rings.rx_pending;
        nic.largest_ring = rings.rx_max_pending;
    }
    struct ethtool_rxnfc rules = {.cmd = ETHTOOL_GRXCLSRLCNT};
    if (ask_ethtool(control, interface, &rules))
        nic.steering_rules = rules.rule_cnt;
    ask_spreading(control, interface, &nic);
    close(control);
    return nic;
}
