#include "settings.h"
#include "filter.h"

#include <arpa/inet.h>
#include <sched.h>
#include <string.h>

#define MAX_BATCH 1024
#define MAX_RING_SIZE (1U << 20)
#define MAX_PORTS 64
#define MAX_GATHER_US 100000
#define MAX_UDP_PAYLOAD 65507
#define ETHERNET_IP_UDP_HEADERS 42
#define MAX_XDP_PAYLOAD (MAX_PACKET - ETHERNET_IP_UDP_HEADERS)

bool rx_options_copy(ScitsRxOptions *copy, const ScitsRxOptions *given, RxError *error)
{
    if (!given || given->size < offsetof(ScitsRxOptions, mode))
        return rx_fail(error, "the options' size is not set; set it to sizeof(ScitsRxOptions)");
    for (size_t at = sizeof *copy; at < given->size; at++)
        if (((const uint8_t *)given)[at])
            return rx_fail(error, "an option is set that this version of the library lacks; link a newer one");
    *copy = (ScitsRxOptions){0};
    memcpy(copy, given, given->size < sizeof *copy ? given->size : sizeof *copy);
    copy->size = sizeof *copy;
    return true;
}

static bool read_number(const char *name, unsigned *value, unsigned usual, unsigned most, RxError *error)
{
    if (*value == 0)
        *value = usual;
    return *value <= most || rx_fail(error, "%s is %u; it can be %u at most", name, *value, most);
}

static bool read_numbers(ScitsRxOptions *options, RxError *error)
{
    if (!read_number("the number of queues", &options->queue_count, 1, MAX_WORKERS, error) ||
        !read_number("the batch size", &options->batch, 64, MAX_BATCH, error) ||
        !read_number("the largest payload", &options->max_payload, MAX_XDP_PAYLOAD, MAX_UDP_PAYLOAD, error) ||
        !read_number("the smallest payload", &options->min_payload, 0, options->max_payload, error) ||
        !read_number("the ring size", &options->ring_size, DEFAULT_RING_SIZE, MAX_RING_SIZE, error) ||
        !read_number("the pause in microseconds", &options->gather_us, 100, MAX_GATHER_US, error))
        return false;
    if (options->ring_size & (options->ring_size - 1) || options->ring_size < options->batch)
        return rx_fail(error, "the ring size is %u; make it a power of two and no less than the batch size, %u",
                       options->ring_size, options->batch);
    return true;
}

static bool read_range(const char *name, uint16_t first, uint16_t *last, RxError *error)
{
    if (*last == 0)
        *last = first;
    return first <= *last || rx_fail(error, "the %s ports %u-%u run backwards; put the lower one first", name, first, *last);
}

static bool read_ports(ScitsRxOptions *options, RxError *error)
{
    if (!read_range("source", options->first_source_port, &options->last_source_port, error) ||
        !read_range("destination", options->first_port, &options->last_port, error))
        return false;
    if (options->last_port - options->first_port >= MAX_PORTS || (options->last_port && !options->first_port))
        return rx_fail(error, "the destination ports are %u-%u; name %d at most, from 1 up", options->first_port,
                       options->last_port, MAX_PORTS);
    return true;
}

static bool read_endpoint(RxSettings *settings, RxError *error)
{
    ScitsRxOptions *options = &settings->options;
    if (options->interface) {
        size_t length = strlen(options->interface);
        settings->interface_index = length < IF_NAMESIZE ? if_nametoindex(options->interface) : 0;
        if (!settings->interface_index)
            return rx_fail(error, "there is no interface '%.64s'; `ip link` lists them", options->interface);
        options->interface = memcpy(settings->interface, options->interface, length + 1);
    }
    settings->address.s_addr = htonl(options->interface ? INADDR_ANY : INADDR_LOOPBACK);
    if (options->address && inet_pton(AF_INET, options->address, &settings->address) != 1)
        return rx_fail(error, "'%.64s' is not an IPv4 address such as 192.0.2.1", options->address);
    options->address = NULL;
    return true;
}

static bool read_list(const char *name, const unsigned **list, unsigned *copy, unsigned count, unsigned most, RxError *error)
{
    if (!*list)
        return true;
    *list = memcpy(copy, *list, count * sizeof *copy);
    for (unsigned i = 0; i < count; i++)
        if (copy[i] > most)
            return rx_fail(error, "%s %u is out of range; the highest is %u", name, copy[i], most);
    return true;
}

static bool distinct(const char *name, const unsigned *list, unsigned count, RxError *error)
{
    for (unsigned i = 0; list && i < count; i++)
        for (unsigned earlier = 0; earlier < i; earlier++)
            if (list[earlier] == list[i])
                return rx_fail(error, "%s %u is listed twice; each worker needs its own", name, list[i]);
    return true;
}

static bool read_lists(RxSettings *settings, RxError *error)
{
    ScitsRxOptions *options = &settings->options;
    unsigned count = options->queue_count;
    for (unsigned i = 0; i < count; i++)
        settings->queues[i] = i;
    options->pin_workers |= options->cpus || options->irqs || options->find_irqs;
    return read_list("queue", &options->queues, settings->queues, count, FILTER_QUEUES - 1, error) &&
           read_list("CPU", &options->cpus, settings->cpus, count, CPU_SETSIZE - 1, error) &&
           read_list("interrupt", &options->irqs, settings->irqs, count, INT32_MAX, error) &&
           distinct("queue", options->queues, count, error) && distinct("interrupt", options->irqs, count, error);
}

bool rx_settings_suit_xdp(const RxSettings *settings, RxError *error)
{
    const ScitsRxOptions *options = &settings->options;
    if (!options->interface)
        return rx_fail(error, "XDP needs an interface; name the one that the detector sends to");
    if (!options->last_source_port)
        return rx_fail(error, "XDP needs the detector's source ports, to leave other UDP traffic to the kernel; name them");
    if (options->max_payload > MAX_XDP_PAYLOAD)
        return rx_fail(error, "XDP takes payloads of up to %d bytes, not %u; only sockets take larger ones", MAX_XDP_PAYLOAD,
                       options->max_payload);
    return true;
}

bool rx_settings_read(RxSettings *settings, const ScitsRxOptions *given, RxError *error)
{
    ScitsRxOptions *options = &settings->options;
    if (!rx_options_copy(options, given, error))
        return false;
    if (!options->on_batch)
        return rx_fail(error, "on_batch is not set; point it at the function that takes the payloads");
    if ((unsigned)options->mode > SCITS_RX_SOCKET)
        return rx_fail(error, "mode %u is not a ScitsRxMode", options->mode);
    if ((unsigned)options->irq_placement > SCITS_RX_IRQ_SIBLING_THREAD)
        return rx_fail(error, "irq_placement %u is not a ScitsRxIrqPlacement", options->irq_placement);
    if (!read_numbers(options, error) || !read_ports(options, error) || !read_endpoint(settings, error) ||
        !read_lists(settings, error))
        return false;
    if (options->mode == SCITS_RX_AUTO && !options->interface)
        options->mode = SCITS_RX_SOCKET;
    bool sockets_will_do = options->mode == SCITS_RX_SOCKET || (options->mode == SCITS_RX_AUTO && options->first_port);
    return sockets_will_do || rx_settings_suit_xdp(settings, error);
}
