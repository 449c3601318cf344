/* A receiver's life: start, stop, free. */
#include "filter_loader.h"
#include "placement.h"
#include "state.h"

#include <linux/membarrier.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define GRACE_US 50000

static RxBackend *open_backend(const RxSettings *settings, RxError *error)
{
    const ScitsRxOptions *options = &settings->options;
    if (options->mode != SCITS_RX_SOCKET) {
        RxBackend *xdp = rx_open_xdp(settings, error);
        if (xdp || options->mode != SCITS_RX_AUTO || !options->first_port)
            return xdp;
        if (rx_interface_has_program(settings->interface_index)) {
            RxError cause = *error;
            rx_fail(error,
                    "%s. Sockets would get nothing that the XDP program on %s takes; if it leaves these packets alone, "
                    "choose the socket mode",
                    cause.text, settings->interface);
            return NULL;
        }
        rx_warn(options, "%s. Using the slower sockets", error->text);
    }
    return rx_open_sockets(settings, error);
}

/* Leaves the options with the interrupts of their queues, or with none. With sockets, a worker has no queue of its own. */
static void find_irqs(RxSettings *settings, ScitsRxMode mode)
{
    ScitsRxOptions *options = &settings->options;
    bool found =
        mode != SCITS_RX_SOCKET && rx_find_irqs("", options->interface, settings->queues, options->queue_count, settings->irqs);
    options->irqs = found ? settings->irqs : NULL;
}

static bool start(ScitsRx *receiver, RxError *error)
{
    const ScitsRxOptions *options = &receiver->settings.options;
    RxPlacement placement = {0};
    bool finds_irqs = options->find_irqs && !options->irqs;
    if (finds_irqs)
        find_irqs(&receiver->settings, options->mode);
    if (options->pin_workers) {
        RxTopology topology;
        cpu_set_t allowed = rx_allowed_cpus();
        rx_topology_read(&topology, "", options->interface, &allowed);
        placement = rx_place(options, &topology);
    }
    if (!rx_crew_prepare(&receiver->crew, options, options->pin_workers ? placement.workers : NULL, error))
        return false;
    receiver->backend = open_backend(&receiver->settings, error);
    if (!receiver->backend)
        return false;
    receiver->mode = receiver->backend->mode;
    receiver->port = receiver->backend->port;
    /* After the attachment, for which a driver may set up its interrupts anew. */
    if (finds_irqs && options->irqs)
        find_irqs(&receiver->settings, receiver->mode);
    if (finds_irqs && !options->irqs && receiver->mode != SCITS_RX_SOCKET &&
        rx_pci_folder("", options->interface, (char[PATH_MAX]){0}))
        rx_warn(options,
                "cannot tell which interrupts serve the queues of %s, so none is pinned; name them from /proc/interrupts",
                options->interface);
    for (unsigned i = 0; options->irqs && i < options->queue_count; i++)
        receiver->irqs[i] = rx_irq_pin("/proc/irq", options->irqs[i], placement.irqs[i], options);
    rx_crew_release(&receiver->crew, receiver->backend);
    return true;
}

static ScitsRxStatus create(const ScitsRxOptions *options, ScitsRx **result, RxError *error)
{
    ScitsRx *receiver = calloc(1, sizeof *receiver);
    if (!receiver) {
        rx_fail(error, "out of memory");
        return SCITS_RX_FAILED;
    }
    if (!rx_settings_read(&receiver->settings, options, error)) {
        free(receiver);
        return SCITS_RX_BAD_OPTIONS;
    }
    pthread_mutex_init(&receiver->stop_lock, NULL);
    pthread_mutex_init(&receiver->backend_lock, NULL);
    if (!start(receiver, error)) {
        rx_crew_stop(&receiver->crew);
        scits_rx_free(receiver);
        return SCITS_RX_FAILED;
    }
    *result = receiver;
    return SCITS_RX_OK;
}

ScitsRxStatus scits_rx_start(const ScitsRxOptions *options, ScitsRx **receiver, char *error, size_t error_size)
{
    RxError cause = {0};
    *receiver = NULL;
    ScitsRxStatus status = create(options, receiver, &cause);
    if (error)
        snprintf(error, error_size, "%s", status == SCITS_RX_OK ? "" : cause.text);
    return status;
}

/* Another CPU may be halfway through queuing a packet. This barrier waits for an RCU grace period, and so for that. */
static void await_packets_in_flight(void)
{
    if (syscall(SYS_membarrier, MEMBARRIER_CMD_GLOBAL, 0, 0) != 0)
        usleep(GRACE_US);
}

static void stop(ScitsRx *receiver)
{
    RxBackend *backend = receiver->backend;
    unsigned workers = receiver->settings.options.queue_count;
    pthread_mutex_lock(&receiver->backend_lock);
    backend->stop_intake(backend);
    pthread_mutex_unlock(&receiver->backend_lock);
    await_packets_in_flight();
    rx_crew_stop(&receiver->crew);

    pthread_mutex_lock(&receiver->backend_lock);
    for (unsigned i = 0; i < workers; i++)
        backend->add_counters(backend, i, &receiver->last_counters[i]);
    receiver->backend = NULL;
    pthread_mutex_unlock(&receiver->backend_lock);
    backend->close(backend);
    for (unsigned i = 0; i < workers; i++)
        rx_irq_restore(receiver->irqs[i]);
}

void scits_rx_stop(ScitsRx *receiver)
{
    pthread_mutex_lock(&receiver->stop_lock);
    if (receiver->backend)
        stop(receiver);
    pthread_mutex_unlock(&receiver->stop_lock);
}

void scits_rx_free(ScitsRx *receiver)
{
    if (!receiver)
        return;
    scits_rx_stop(receiver);
    rx_crew_free(&receiver->crew);
    pthread_mutex_destroy(&receiver->stop_lock);
    pthread_mutex_destroy(&receiver->backend_lock);
    free(receiver);
}

ScitsRxMode scits_rx_mode(const ScitsRx *receiver)
{
    return receiver->mode;
}

const char *scits_rx_mode_name(ScitsRxMode mode)
{
    static const char *const names[] = {"auto", "xdp", "zero-copy", "native-copy", "generic", "socket"};
    return (unsigned)mode < sizeof names / sizeof *names ? names[mode] : NULL;
}

uint16_t scits_rx_port(const ScitsRx *receiver)
{
    return receiver->port;
}
