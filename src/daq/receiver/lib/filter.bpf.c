/* The XDP program: sends the detector's packets to the socket of their queue, and all others on to the kernel. */
#include "filter.h"

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>

#define typeof __typeof__ /* libbpf uses the short name, which strict C17 lacks */
#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct {
    __uint(type, BPF_MAP_TYPE_ARRAY);
    __uint(max_entries, 1);
    __type(key, __u32);
    __type(value, FilterSettings);
} settings SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_XSKMAP);
    __uint(max_entries, FILTER_QUEUES);
    __type(key, __u32);
    __type(value, __u32);
} sockets SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_ARRAY);
    __uint(max_entries, FILTER_UNBOUND + 1);
    __type(key, __u32);
    __type(value, FilterRefusals);
} refusals SEC(".maps");

static __always_inline const struct iphdr *find_ipv4(const __u8 *frame, const void *end)
{
    const __be16 *type = (const __be16 *)(frame + 2 * ETH_ALEN);
    for (int tags = 0; tags <= MAX_VLAN_TAGS; tags++) {
        const struct iphdr *ip = (const struct iphdr *)(type + 1);
        if ((const void *)(ip + 1) > end)
            return NULL;
        if (*type == bpf_htons(ETH_P_IP))
            return ip;
        if (*type != bpf_htons(ETH_P_8021Q) && *type != bpf_htons(ETH_P_8021AD))
            return NULL;
        type += VLAN_TAG_SIZE / sizeof *type;
    }
    return NULL;
}

/* Only a datagram's first fragment holds the ports. */
static __always_inline int from_detector(const struct iphdr *ip, const void *end, const FilterSettings *wanted)
{
    if (ip->protocol != IPPROTO_UDP || ip->ihl < 5 || ip->frag_off & bpf_htons(IP_FRAGMENT_OFFSET))
        return 0;
    const __be16 *source = (const __be16 *)((const __u8 *)ip + ip->ihl * 4);
    if ((const void *)(source + 1) > end)
        return 0;
    __u16 port = bpf_ntohs(*source);
    return port >= wanted->first_source_port && port <= wanted->last_source_port;
}

/* Over the MAC addresses, which nothing reads from here on. Not every kernel and driver has room for metadata. */
static __always_inline void stamp(__u8 *frame)
{
    __u64 now = bpf_ktime_get_ns();
    __builtin_memcpy(frame, &now, sizeof now);
}

int scits_filter(struct xdp_md *packet);

SEC("xdp") int scits_filter(struct xdp_md *packet)
{
    __u8 *frame = (__u8 *)(long)packet->data, *end = (__u8 *)(long)packet->data_end;
    __u32 only = 0, queue = packet->rx_queue_index;
    const FilterSettings *wanted = bpf_map_lookup_elem(&settings, &only);
    const struct iphdr *ip = find_ipv4(frame, end);
    if (!wanted || !ip || !from_detector(ip, end, wanted))
        return XDP_PASS;

    int bound = bpf_redirect_map(&sockets, queue, XDP_DROP) == XDP_REDIRECT;
    int fragment = ip->frag_off & bpf_htons(IP_MORE_FRAGMENTS);
    if (bound && !fragment && frame + MAX_PACKET >= end) {
        if (wanted->stamp)
            stamp(frame);
        return XDP_REDIRECT;
    }

    __u32 entry = bound ? queue : FILTER_UNBOUND;
    FilterRefusals *refused = bpf_map_lookup_elem(&refusals, &entry);
    if (refused)
        __sync_fetch_and_add(!bound ? &refused->unbound : fragment ? &refused->fragmented : &refused->oversized, 1);
    /* The kernel gets the later fragments. Without the first they would clog its reassembly memory for 30 s. */
    return fragment ? XDP_PASS : XDP_DROP;
}
