/* The XDP program: sends the detector's packets to the socket of their queue, and all others on to the kernel. */
#include "filter.h"

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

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

struct {
    __uint(type, BPF_MAP_TYPE_ARRAY);
    __uint(max_entries, 1);
    __type(key, __u32);
    __type(value, FilterClues);
} clues SEC(".maps");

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

/* Only a datagram's first fragment holds the ports. Of the header that this finds, only the source port need be there. */
static __always_inline const struct udphdr *find_udp(const struct iphdr *ip, const void *end)
{
    if (ip->protocol != IPPROTO_UDP || ip->ihl < 5 || ip->frag_off & bpf_htons(IP_FRAGMENT_OFFSET))
        return NULL;
    const struct udphdr *udp = (const struct udphdr *)((const __u8 *)ip + ip->ihl * 4);
    return (const void *)(&udp->source + 1) > end ? NULL : udp;
}

static __always_inline __u16 payload_size(const struct udphdr *udp, const void *end)
{
    return (const void *)(udp + 1) > end ? 0 : bpf_ntohs(udp->len) - sizeof *udp;
}

static __always_inline void note_foreign(__u16 port)
{
    __u32 only = 0;
    FilterClues *clue = bpf_map_lookup_elem(&clues, &only);
    if (!clue)
        return;
    clue->foreign_port = port;
    __sync_fetch_and_add(&clue->foreign, 1);
}

/* The clue comes before the count, so that whoever sees the count finds it. */
static __always_inline void note_refusal(__u32 queue, int bound, int fragment, __u16 size)
{
    __u32 only = 0, entry = bound ? queue : FILTER_UNBOUND;
    FilterClues *clue = bpf_map_lookup_elem(&clues, &only);
    FilterRefusals *refused = bpf_map_lookup_elem(&refusals, &entry);
    if (!clue || !refused)
        return;
    if (!bound) {
        clue->unbound_queue = queue;
        __sync_fetch_and_add(&refused->unbound, 1);
    } else if (fragment) {
        clue->fragmented_payload = size;
        __sync_fetch_and_add(&refused->fragmented, 1);
    } else {
        clue->oversized_payload = size;
        __sync_fetch_and_add(&refused->oversized, 1);
    }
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
    const struct udphdr *udp = ip ? find_udp(ip, end) : NULL;
    if (!wanted || !udp)
        return XDP_PASS;
    __u16 port = bpf_ntohs(udp->source);
    if (port < wanted->first_source_port || port > wanted->last_source_port) {
        /* Only the size tells a detector with the wrong port from the network's other traffic. */
        if (payload_size(udp, end) == wanted->max_payload)
            note_foreign(port);
        return XDP_PASS;
    }

    int bound = bpf_redirect_map(&sockets, queue, XDP_DROP) == XDP_REDIRECT;
    int fragment = ip->frag_off & bpf_htons(IP_MORE_FRAGMENTS);
    if (bound && !fragment && frame + MAX_PACKET >= end) {
        if (wanted->stamp)
            stamp(frame);
        return XDP_REDIRECT;
    }

    note_refusal(queue, bound, fragment, payload_size(udp, end));
    /* The kernel gets the later fragments. Without the first they would clog its reassembly memory for 30 s. */
    return fragment ? XDP_PASS : XDP_DROP;
}
