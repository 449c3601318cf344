#include "fabric.h"

#include <netdb.h>
#include <poll.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define MAX_GREETING 256

typedef struct {
    struct fid_ep *endpoint;
    Buffer *receives;
    const char *failure; /* not yet reported */
    uint8_t refusal;
} Link;

struct Fabric {
    FabricSetup setup;
    struct fi_info *info;
    struct fid_fabric *fabric;
    struct fid_domain *domain;
    struct fid_eq *events;
    struct fid_cq *completions;
    struct fid_pep *listener;
    struct fid_mr *registration;
    int events_ready, completions_ready; /* descriptors */

    uint8_t *region;
    Buffer *buffers;
    size_t buffer_count, buffers_taken;
    bool has_failures;
    bool has_cancelled; /* a link was closed, and its transfers' completions may still be queued */
    Link links[];
};

/* Debian's libfabric loads libinfinipath, which takes these signals over and writes backtraces into the current folder. */
static void reclaim_crash_signals(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGABRT};
    for (size_t i = 0; i < COUNT(signals); i++)
        signal(signals[i], SIG_DFL);
}

static int find_provider(const FabricSetup *setup, const Endpoint *endpoint, uint64_t flags, struct fi_info **info)
{
    struct fi_info *hints = fi_allocinfo();
    if (!hints)
        return -FI_ENOMEM;
    hints->caps = FI_MSG;
    hints->mode = FI_RX_CQ_DATA;
    hints->ep_attr->type = FI_EP_MSG;
    hints->fabric_attr->prov_name = strdup(setup->provider);
    hints->domain_attr->threading = FI_THREAD_DOMAIN;
    hints->domain_attr->resource_mgmt = FI_RM_ENABLED;
    hints->domain_attr->mr_mode = FI_MR_LOCAL | FI_MR_ALLOCATED | FI_MR_VIRT_ADDR | FI_MR_PROV_KEY;
    hints->tx_attr->msg_order = hints->rx_attr->msg_order = FI_ORDER_SAS;
    hints->tx_attr->size = hints->rx_attr->size = setup->depth;
    char port[8];
    snprintf(port, sizeof port, "%u", endpoint->port);
    int error = fi_getinfo(FI_VERSION(1, 11), endpoint->host, port, flags, hints, info);
    fi_freeinfo(hints);
    return error;
}

static bool find_own_provider(Fabric *fabric, const Endpoint *own, Problem *problem)
{
    if (find_provider(&fabric->setup, own, FI_SOURCE, &fabric->info) == 0)
        return true;
    struct addrinfo *addresses = NULL;
    int error = getaddrinfo(own->host, NULL, NULL, &addresses);
    if (error != 0)
        return refuse(problem, "cannot find the address of %s: %s; check this node's HOST", own->host, gai_strerror(error));
    freeaddrinfo(addresses);
    return refuse(problem, "libfabric has no provider '%s' for %s; check HOST, and --provider against `fi_info -t FI_EP_MSG`",
                  fabric->setup.provider, own->host);
}

static bool step(int error, const char *action, Problem *problem)
{
    return error == 0 || refuse(problem, "libfabric could not %s: %s", action, fi_strerror(-error));
}

static bool open_queues(Fabric *fabric, Problem *problem)
{
    struct fi_eq_attr events = {.wait_obj = FI_WAIT_FD};
    struct fi_cq_attr completions = {
        .size = (size_t)2 * fabric->setup.nodes * fabric->setup.depth, .format = FI_CQ_FORMAT_MSG, .wait_obj = FI_WAIT_FD};
    return step(fi_fabric(fabric->info->fabric_attr, &fabric->fabric, NULL), "open the fabric", problem) &&
           step(fi_domain(fabric->fabric, fabric->info, &fabric->domain, NULL), "open the domain", problem) &&
           step(fi_eq_open(fabric->fabric, &events, &fabric->events, NULL), "open an event queue", problem) &&
           step(fi_cq_open(fabric->domain, &completions, &fabric->completions, NULL), "open a completion queue", problem) &&
           step(fi_control(&fabric->events->fid, FI_GETWAIT, &fabric->events_ready), "wait for events", problem) &&
           step(fi_control(&fabric->completions->fid, FI_GETWAIT, &fabric->completions_ready), "wait for completions", problem);
}

static bool register_region(Fabric *fabric, Problem *problem)
{
    const FabricSetup *setup = &fabric->setup;
    fabric->buffer_count = setup->send_buffers + (size_t)(setup->nodes - 1) * setup->depth;
    size_t size = fabric->buffer_count * setup->buffer_size;
    fabric->buffers = calloc(fabric->buffer_count, sizeof(Buffer));
    void *region = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    fabric->region = region == MAP_FAILED ? NULL : region;
    if (!fabric->buffers || !fabric->region)
        return refuse(problem, "no memory for %zu MiB of buffers; lower CREDITS or BULKED_EVENTS", size >> 20);
    madvise(region, size, MADV_HUGEPAGE);
    for (size_t i = 0; i < fabric->buffer_count; i++)
        fabric->buffers[i].data = fabric->region + i * setup->buffer_size;
    for (unsigned link = 0; link < setup->nodes; link++)
        if (link != setup->self)
            fabric->links[link].receives = fabric_take_buffers(fabric, setup->depth);
    return step(fi_mr_reg(fabric->domain, region, size, FI_SEND | FI_RECV, 0, 0, 0, &fabric->registration, NULL),
                "register the buffers (see ulimit -l)", problem);
}

static bool listen_on(Fabric *fabric, const Endpoint *own, Problem *problem)
{
    int error = fi_passive_ep(fabric->fabric, fabric->info, &fabric->listener, NULL);
    if (error == 0)
        error = fi_pep_bind(fabric->listener, &fabric->events->fid, 0);
    if (error == 0)
        error = fi_listen(fabric->listener);
    return error == 0 || refuse(problem, "cannot listen on %s port %u: %s; check --node, and its HOST and PORT", own->host,
                                own->port, fi_strerror(-error));
}

Fabric *fabric_open(const FabricSetup *setup, Problem *problem)
{
    reclaim_crash_signals();
    Fabric *fabric = calloc(1, sizeof(Fabric) + setup->nodes * sizeof(Link));
    if (!fabric)
        die(EXIT_FAILED, "no memory for the links");
    fabric->setup = *setup;
    const Endpoint *own = &setup->endpoints[setup->self];
    if (find_own_provider(fabric, own, problem) && open_queues(fabric, problem) && register_region(fabric, problem) &&
        listen_on(fabric, own, problem))
        return fabric;
    fabric_close(fabric);
    return NULL;
}

#define CLOSE(object) ((object) ? fi_close(&(object)->fid) : 0)

void fabric_close(Fabric *fabric)
{
    for (unsigned link = 0; link < fabric->setup.nodes; link++)
        fabric_hang_up(fabric, link);
    CLOSE(fabric->listener);
    CLOSE(fabric->registration);
    CLOSE(fabric->completions);
    CLOSE(fabric->domain);
    CLOSE(fabric->events);
    CLOSE(fabric->fabric);
    fi_freeinfo(fabric->info);
    if (fabric->region)
        munmap(fabric->region, fabric->buffer_count * fabric->setup.buffer_size);
    free(fabric->buffers);
    free(fabric);
}

Buffer *fabric_take_buffers(Fabric *fabric, size_t count)
{
    fabric->buffers_taken += count;
    return &fabric->buffers[fabric->buffers_taken - count];
}

/* A failure is reported once all that arrived before it has been handed over. */
static void fail(Fabric *fabric, Link *link, const char *cause)
{
    if (!link->failure)
        link->failure = cause;
    fabric->has_failures = true;
}

static void check(Fabric *fabric, Link *link, ssize_t error)
{
    if (error != 0)
        fail(fabric, link, error == -FI_ECANCELED || error == -FI_ENOTCONN ? "its connection closed" : fi_strerror((int)-error));
}

static void drain_cancelled(Fabric *fabric);

static int open_link(Fabric *fabric, unsigned index, struct fi_info *info)
{
    drain_cancelled(fabric);
    Link *link = &fabric->links[index];
    int error = fi_endpoint(fabric->domain, info, &link->endpoint, NULL);
    if (error == 0)
        error = fi_ep_bind(link->endpoint, &fabric->events->fid, 0);
    if (error == 0)
        error = fi_ep_bind(link->endpoint, &fabric->completions->fid, FI_TRANSMIT | FI_RECV);
    if (error == 0)
        error = fi_enable(link->endpoint);
    for (unsigned i = 0; error == 0 && i < fabric->setup.depth; i++) {
        link->receives[i].link = index;
        fabric_recycle(fabric, &link->receives[i]);
    }
    return error;
}

void fabric_call(Fabric *fabric, unsigned link, const void *greeting, size_t size)
{
    struct fi_info *info = NULL;
    if (find_provider(&fabric->setup, &fabric->setup.endpoints[link], 0, &info) != 0) {
        fail(fabric, &fabric->links[link], "its HOST is unknown, or out of the provider's reach");
        return;
    }
    int error = open_link(fabric, link, info);
    if (error == 0)
        error = fi_connect(fabric->links[link].endpoint, info->dest_addr, greeting, size);
    check(fabric, &fabric->links[link], error);
    fi_freeinfo(info);
}

static void answer(Fabric *fabric, struct fi_eq_cm_entry *call, size_t greeting_size)
{
    const FabricHandlers *handlers = &fabric->setup.handlers;
    uint8_t refusal = 0;
    int link = handlers->called(handlers->context, call->data, greeting_size, &refusal);
    if (link < 0 || fabric_is_open(fabric, (unsigned)link)) {
        fi_reject(fabric->listener, call->info->handle, &refusal, sizeof refusal);
    } else {
        int error = open_link(fabric, (unsigned)link, call->info);
        check(fabric, &fabric->links[link], error == 0 ? fi_accept(fabric->links[link].endpoint, NULL, 0) : error);
    }
    fi_freeinfo(call->info);
}

void fabric_send(Fabric *fabric, unsigned link, Buffer *buffer)
{
    struct fid_ep *endpoint = fabric->links[link].endpoint;
    buffer->link = link;
    buffer->busy = true;
    if (endpoint)
        check(fabric, &fabric->links[link],
              fi_send(endpoint, buffer->data, buffer->size, fi_mr_desc(fabric->registration), FI_ADDR_UNSPEC, buffer));
}

void fabric_recycle(Fabric *fabric, Buffer *received)
{
    Link *link = &fabric->links[received->link];
    if (link->endpoint)
        check(fabric, link,
              fi_recv(link->endpoint, received->data, fabric->setup.buffer_size, fi_mr_desc(fabric->registration), FI_ADDR_UNSPEC,
                      received));
}

bool fabric_is_open(const Fabric *fabric, unsigned link)
{
    return fabric->links[link].endpoint || fabric->links[link].failure;
}

void fabric_hang_up(Fabric *fabric, unsigned link)
{
    fabric->has_cancelled |= fabric->links[link].endpoint != NULL;
    CLOSE(fabric->links[link].endpoint);
    fabric->links[link] = (Link){.receives = fabric->links[link].receives};
}

static void complete(Fabric *fabric, const struct fi_cq_msg_entry *entry)
{
    Buffer *buffer = entry->op_context;
    buffer->busy = false;
    if (entry->flags & FI_RECV && fabric->links[buffer->link].endpoint) {
        buffer->size = entry->len;
        fabric->setup.handlers.received(fabric->setup.handlers.context, buffer);
    }
}

/* Returns whether it found anything. */
static bool read_completions(Fabric *fabric)
{
    struct fi_cq_msg_entry entries[64];
    ssize_t count = fi_cq_read(fabric->completions, entries, COUNT(entries));
    for (ssize_t i = 0; i < count; i++)
        complete(fabric, &entries[i]);
    struct fi_cq_err_entry failed = {0};
    if (count == -FI_EAVAIL && fi_cq_readerr(fabric->completions, &failed, 0) > 0 && failed.op_context) {
        Link *link = &fabric->links[((Buffer *)failed.op_context)->link];
        if (link->endpoint)
            check(fabric, link, -abs(failed.err));
    }
    return count > 0 || count == -FI_EAVAIL;
}

static void drain_completions(Fabric *fabric)
{
    while (read_completions(fabric)) {
    }
}

/* Neither the link's next connection nor the buffers' next use may inherit them. */
static void drain_cancelled(Fabric *fabric)
{
    while (fabric->has_cancelled) {
        fabric->has_cancelled = false;
        drain_completions(fabric);
    }
}

static void report_failures(Fabric *fabric)
{
    drain_completions(fabric);
    fabric->has_failures = false;
    for (unsigned index = 0; index < fabric->setup.nodes; index++) {
        Link link = fabric->links[index];
        if (link.failure) {
            fabric_hang_up(fabric, index);
            fabric->setup.handlers.lost(fabric->setup.handlers.context, index, link.failure, link.refusal);
        }
    }
}

bool fabric_poll(Fabric *fabric)
{
    bool found = read_completions(fabric) || fabric->has_failures || fabric->has_cancelled;
    if (fabric->has_failures)
        report_failures(fabric);
    drain_cancelled(fabric);
    return found;
}

static Link *link_of(Fabric *fabric, const struct fid *endpoint)
{
    for (Link *link = fabric->links; link < fabric->links + fabric->setup.nodes; link++)
        if (link->endpoint && &link->endpoint->fid == endpoint)
            return link;
    return NULL;
}

/* Returns whether there was one. */
static bool read_event(Fabric *fabric)
{
    _Alignas(struct fi_eq_cm_entry) uint8_t room[sizeof(struct fi_eq_cm_entry) + MAX_GREETING];
    struct fi_eq_cm_entry *event = (struct fi_eq_cm_entry *)room;
    struct fi_eq_err_entry failed = {0};
    uint32_t kind = 0;
    ssize_t size = fi_eq_read(fabric->events, &kind, event, sizeof room, 0);
    if (size == -FI_EAVAIL && fi_eq_readerr(fabric->events, &failed, 0) > 0) {
        Link *link = link_of(fabric, failed.fid);
        if (link) {
            link->refusal = failed.err == FI_ECONNREFUSED && failed.err_data_size > 0 ? *(uint8_t *)failed.err_data : 0;
            check(fabric, link, failed.err ? -abs(failed.err) : -FI_ENOTCONN);
        }
        return true;
    }
    if (size < (ssize_t)sizeof *event)
        return false;
    Link *link = link_of(fabric, event->fid);
    if (kind == FI_CONNREQ)
        answer(fabric, event, (size_t)size - sizeof *event);
    else if (kind == FI_CONNECTED && link)
        fabric->setup.handlers.connected(fabric->setup.handlers.context, (unsigned)(link - fabric->links));
    else if (kind == FI_SHUTDOWN && link)
        check(fabric, link, -FI_ENOTCONN);
    return true;
}

bool fabric_wait(Fabric *fabric, int64_t nanoseconds, int other)
{
    struct fid *queues[] = {&fabric->events->fid, &fabric->completions->fid};
    if (nanoseconds < 0 || fabric->has_failures || (nanoseconds > 0 && fi_trywait(fabric->fabric, queues, 2) != 0))
        nanoseconds = 0;
    struct pollfd watched[] = {{other, POLLIN, 0}, {fabric->events_ready, POLLIN, 0}, {fabric->completions_ready, POLLIN, 0}};
    ppoll(watched, COUNT(watched), &(struct timespec){nanoseconds / NS_PER_SECOND, nanoseconds % NS_PER_SECOND}, NULL);
    while (read_event(fabric)) {
    }
    if (fabric->has_failures)
        report_failures(fabric);
    return watched[0].revents != 0;
}
