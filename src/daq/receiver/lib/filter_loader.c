#include "filter_loader.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <linux/if_link.h>
#include <unistd.h>

extern const char rx_filter_object[], rx_filter_object_end[];

static int map(const RxFilter *filter, const char *name)
{
    return bpf_object__find_map_fd_by_name(filter->object, name);
}

bool rx_filter_load(RxFilter *filter, FilterSettings settings, RxError *error)
{
    LIBBPF_OPTS(bpf_object_open_opts, naming, .object_name = "scits");
    unsigned only = 0;
    filter->link = -1;

    /* libbpf would print its own, misleading, account of a missing capability. */
    libbpf_print_fn_t printer = libbpf_set_print(NULL);
    filter->object =
        bpf_object__open_mem(rx_filter_object, (uintptr_t)rx_filter_object_end - (uintptr_t)rx_filter_object, &naming);
    bool loaded = filter->object && bpf_object__load(filter->object) == 0 &&
                  bpf_map_update_elem(map(filter, "settings"), &only, &settings, BPF_ANY) == 0;
    libbpf_set_print(printer);
    if (loaded)
        return true;
    return rx_fail(error, "cannot load the eBPF program: %m; XDP needs %s",
                   errno == EPERM ? "root, or CAP_BPF, CAP_NET_ADMIN and CAP_NET_RAW" : "Linux 5.9 or later with AF_XDP");
}

bool rx_filter_add_socket(RxFilter *filter, unsigned queue, int socket, RxError *error)
{
    return bpf_map_update_elem(map(filter, "sockets"), &queue, &socket, BPF_ANY) == 0 ||
           rx_fail(error, "cannot give the eBPF program the socket of queue %u: %m", queue);
}

bool rx_filter_attach(RxFilter *filter, unsigned interface_index, bool generic)
{
    LIBBPF_OPTS(bpf_link_create_opts, how, .flags = generic ? XDP_FLAGS_SKB_MODE : XDP_FLAGS_DRV_MODE);
    int program = bpf_program__fd(bpf_object__find_program_by_name(filter->object, "scits_filter"));
    int link = bpf_link_create(program, (int)interface_index, BPF_XDP, &how);
    filter->link = link < 0 ? -1 : link;
    return link >= 0;
}

void rx_filter_detach(RxFilter *filter)
{
    if (filter->link < 0)
        return;
    /* Closing alone would leave it attached while a forked child holds the descriptor. */
    bpf_link_detach(filter->link);
    close(filter->link);
    filter->link = -1;
}

void rx_filter_unload(RxFilter *filter)
{
    rx_filter_detach(filter);
    bpf_object__close(filter->object);
    filter->object = NULL;
}

FilterRefusals rx_filter_refusals(const RxFilter *filter, unsigned entry)
{
    FilterRefusals refusals = {0};
    bpf_map_lookup_elem(map(filter, "refusals"), &entry, &refusals);
    return refusals;
}

FilterClues rx_filter_clues(const RxFilter *filter)
{
    FilterClues clues = {0};
    bpf_map_lookup_elem(map(filter, "clues"), &(unsigned){0}, &clues);
    return clues;
}

bool rx_interface_has_program(unsigned interface_index)
{
    LIBBPF_OPTS(bpf_xdp_query_opts, found);
    return bpf_xdp_query((int)interface_index, 0, &found) == 0 && found.attach_mode != XDP_ATTACHED_NONE;
}
