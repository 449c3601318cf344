#include "losses.h"

#include <err.h>
#include <inttypes.h>

#include "interface.h"

#define LOOK_EVERY_NS (200 * NS_PER_MS)
#define SILENT_SECONDS 10

/* Between them, these count every loss. */
static const Figure TOTALS[] = {LOST_PACKETS,    INVALID_PACKETS, WRONG_SOURCE_PORT,      UNSAVED_PACKETS,
                                UNWRITTEN_BYTES, SKIPPED_EVENTS,  SEQUENCE_MISSING_EVENTS};

#define TOO_SLOW "a worker fell behind; raise --ring-size, use more --queues, or keep other work off the workers' CPUs"

/* The causes whose words do not depend on the run. */
static const char *const PLAIN_CAUSES[FIGURE_COUNT] = {
    [LOST_NO_FRAME] = TOO_SLOW,
    [LOST_RING_FULL] = TOO_SLOW,
    [LOST_SOCKET_FULL] = TOO_SLOW,
    [INVALID_IP_HEADER] = "packets have a damaged IP header; check the cable and the detector's firmware",
    [INVALID_CHECKSUM] = "packets have a wrong UDP checksum; check the cable, or on veth run `ethtool -K SENDER tx off`",
    [UNSAVED_PACKETS] = "the disk fell behind, so the raw file lacks packets; raise --buffer, or use a faster disk",
    [UNWRITTEN_BYTES] = "the disk refused raw data; make room, or choose another --directory",
    [SKIPPED_BAD_CHANNEL] = "events have a channel beyond the histogram; raise --channels, or check --byte-order and --mode",
    [SKIPPED_BAD_CLASS] = "events have a class beyond the histogram; raise --classes, or check --mode",
    [SEQUENCE_MISSING_EVENTS] =
        "a sender's event ids have a gap; if no other cause is named, look at the detector and the network",
};

static void explain_size(const Format *format, uint64_t size, Problem *cause)
{
    if (size == 0)
        refuse(cause, "packets are empty, or shorter than their headers say; check the detector and the cable");
    else if (is_list(format) && size % EVENT_SIZE != 0)
        refuse(cause, "a payload of %" PRIu64 " bytes came, which is not whole events of 16; check --mode and the detector",
               size);
    else
        refuse(cause,
               "a payload of %" PRIu64 " bytes came, but --payload-size is %" PRId64
               "; if the detector is right, give -s %" PRIu64,
               size, format->payload_size, size);
}

/* Returns false for a figure that is no cause of loss. */
static bool explain(const Run *run, Figure figure, Problem *cause)
{
    const Options *options = run->options;
    const Clues clues = run_clues(run);
    switch (figure) {
    case LOST_UNBOUND_QUEUE:
        refuse(cause, "packets come on queue %" PRIu64 ", which has no worker; add it to --queues", clues.unbound_queue);
        return true;
    case WRONG_SOURCE_PORT:
        refuse(cause,
               "packets come from port %" PRIu64 ", outside --source-ports %" PRId64 "-%" PRId64
               "; if they are the detector's, widen that range",
               clues.foreign_port, options->source_ports.first, options->source_ports.last);
        return true;
    case INVALID_TOO_SHORT:
    case INVALID_OVERSIZED:
        explain_size(&options->format, figure == INVALID_TOO_SHORT ? clues.short_size : clues.oversized_size, cause);
        return true;
    case INVALID_FRAGMENTED:
        refuse(cause,
               "payloads of %" PRIu64 " bytes come in fragments; raise the MTU to %" PRIu64
               " at the detector, the switches and %s",
               clues.fragmented_size, clues.fragmented_size + HEADER_BYTES, options->interface);
        return true;
    case SKIPPED_BAD_ENERGY:
        refuse(cause, "events have an energy beyond the last bin; give --bin-shift %d, or raise --bins",
               shift_for_all_energies(&options->format));
        return true;
    case INTERFACE_DROPS:
        refuse(cause,
               "%s drops frames, which may be the detector's; its MTU is %d and must be %" PRId64
               " or more, and `ip -s -s link show %s` gives other causes",
               options->interface, interface_mtu(options->interface), options->format.payload_size + HEADER_BYTES,
               options->interface);
        return true;
    default:
        if (PLAIN_CAUSES[figure])
            refuse(cause, "%s", PLAIN_CAUSES[figure]);
        return PLAIN_CAUSES[figure] != NULL;
    }
}

static void tell_new_causes(LossWatch *watch, Figures total)
{
    /* Some drivers count what a full ring loses among their own drops. */
    if (total.of[INTERFACE_DROPS] <= total.of[LOST_PACKETS])
        total.of[INTERFACE_DROPS] = 0;
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        Problem cause;
        if (total.of[figure] == 0 || watch->told[figure])
            continue;
        watch->told[figure] = true;
        if (explain(watch->run, figure, &cause))
            warnx("LOSS (%s): %s", FIGURE_NAMES[figure].counter, cause.text);
    }
}

static bool has_refused_packets(const Figures *total)
{
    return losses_any(total) || total->of[INTERFACE_DROPS] > 0;
}

static int64_t look(void *context)
{
    LossWatch *watch = context;
    const int64_t now = monotonic_ns();
    run_update(watch->run, now - HOLE_PATIENCE_NS);
    const Figures total = run_total(watch->run);
    tell_new_causes(watch, total);

    const bool is_silent = total.of[PACKETS] == 0 && !has_refused_packets(&total);
    if (is_silent && !watch->told_silence && now - watch->run->started > SILENT_SECONDS * NS_PER_SECOND) {
        warnx("WARNING: no packet has come in %d s; if the detector is sending, check its address and ports, and the MTU of "
              "the switches",
              SILENT_SECONDS);
        watch->told_silence = true;
    }
    return now + LOOK_EVERY_NS;
}

void losses_watch(LossWatch *watch, Run *run)
{
    *watch = (LossWatch){.run = run, .chore = {.name = "loss watch", .step = look, .context = watch}};
    chore_start(&watch->chore);
}

void losses_stop(LossWatch *watch)
{
    chore_stop(&watch->chore);
    run_update(watch->run, INT64_MAX);
    tell_new_causes(watch, run_total(watch->run));
}

bool losses_any(const Figures *total)
{
    for (size_t i = 0; i < COUNT(TOTALS); i++)
        if (total->of[TOTALS[i]] > 0)
            return true;
    return false;
}

static void sum_up(const Figures *total)
{
    char list[512] = "";
    for (size_t i = 0, length = 0; i < COUNT(TOTALS); i++, length = strlen(list))
        if (total->of[TOTALS[i]] > 0)
            snprintf(list + length, sizeof list - length, "%s%s %" PRIu64, length > 0 ? ", " : "",
                     FIGURE_NAMES[TOTALS[i]].counter, total->of[TOTALS[i]]);
    warnx("this run lost data: %s", list);
}

bool losses_judge(const Run *run, Problem *problem)
{
    const Figures total = run_total(run);
    const uint64_t *counted = total.of;
    if (losses_any(&total))
        sum_up(&total);
    if (counted[PACKETS] == 0 && has_refused_packets(&total))
        return refuse(problem, "packets came, and the run took none of them; the log's lines with LOSS say why");
    if (counted[EVENTS] > 0 && counted[SKIPPED_EVENTS] == counted[EVENTS])
        return refuse(problem, "every event fell outside the histogram; the log's lines with LOSS say why");
    if (run->options->fail_on_loss && losses_any(&total))
        return refuse(problem, "the run lost data, and --fail-on-loss is given; the log's lines with LOSS say why");
    return true;
}
