#include "packet.h"
#include "checksum.h"
#include "filter.h"

#include <net/ethernet.h>
#include <netinet/ip.h>
#include <netinet/udp.h>
#include <string.h>

/* Returns where the EtherType that follows the VLAN tags ends, which may be past the frame. */
static size_t skip_ethernet(const uint8_t *frame, size_t size, unsigned *type)
{
    size_t end = ETH_HLEN;
    for (int tags = 0; end <= size; tags++, end += VLAN_TAG_SIZE) {
        *type = (unsigned)frame[end - 2] << 8 | frame[end - 1];
        if (tags == MAX_VLAN_TAGS || (*type != ETH_P_8021Q && *type != ETH_P_8021AD))
            break;
    }
    return end;
}

static uint32_t pseudo_header_sum(const struct iphdr *ip, const struct udphdr *udp)
{
    return (ip->saddr >> 16) + (ip->saddr & 0xffff) + (ip->daddr >> 16) + (ip->daddr & 0xffff) + htons(IPPROTO_UDP) + udp->len;
}

static RxVerdict parse_udp(const struct iphdr *ip, const uint8_t *datagram, size_t size, const ScitsRxOptions *limits,
                           ScitsRxPayload *payload)
{
    struct udphdr udp;
    if (size < sizeof udp)
        return PACKET_TOO_SHORT;
    memcpy(&udp, datagram, sizeof udp);
    size_t length = ntohs(udp.len);
    if (length < sizeof udp || length > size)
        return PACKET_TOO_SHORT;
    /* A sender that computes no checksum, as many FPGAs do, sends 0. */
    if (udp.check != 0 && rx_checksum(datagram, length, pseudo_header_sum(ip, &udp)) != 0xffff)
        return PACKET_BAD_CHECKSUM;
    *payload = (ScitsRxPayload){.data = datagram + sizeof udp,
                                .size = (uint32_t)(length - sizeof udp),
                                .source_address = ntohl(ip->saddr),
                                .source_port = ntohs(udp.source),
                                .destination_port = ntohs(udp.dest)};
    return rx_judge_size(payload->size, limits);
}

RxVerdict rx_packet_parse(const uint8_t *frame, size_t size, const ScitsRxOptions *limits, ScitsRxPayload *payload)
{
    struct iphdr ip;
    unsigned type = 0;
    size_t start = skip_ethernet(frame, size, &type);
    if (start + sizeof ip > size)
        return PACKET_TOO_SHORT;
    const uint8_t *packet = frame + start;
    memcpy(&ip, packet, sizeof ip);

    size_t header = (size_t)ip.ihl * 4, length = ntohs(ip.tot_len), present = size - start;
    if (type != ETH_P_IP || ip.version != 4 || ip.protocol != IPPROTO_UDP || header < sizeof ip || length < header)
        return PACKET_BAD_IP_HEADER;
    if (header > present)
        return PACKET_TOO_SHORT;
    if (rx_checksum_scalar(packet, header, 0) != 0xffff)
        return PACKET_BAD_IP_HEADER;
    if (ntohs(ip.frag_off) & (IP_MORE_FRAGMENTS | IP_FRAGMENT_OFFSET))
        return PACKET_FRAGMENTED;
    /* More may be present: Ethernet pads short frames. */
    if (length > present)
        return PACKET_TOO_SHORT;
    return parse_udp(&ip, packet + header, length - header, limits, payload);
}
