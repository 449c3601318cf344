#include "preflight.h"

#include <err.h>
#include <inttypes.h>

#include "interface.h"

static bool check_mtu(const Options *options, bool is_xdp, Problem *problem)
{
    const int mtu = interface_mtu(options->interface);
    const int64_t needed = options->format.payload_size + HEADER_BYTES;
    if (mtu == 0 || mtu >= needed)
        return true;
    refuse(problem,
           "%s has an MTU of %d, but payloads of %" PRId64 " bytes need %" PRId64 "; run `ip link set %s mtu %" PRId64
           "` and raise it at the detector and the switches too, or correct --payload-size",
           options->interface, mtu, options->format.payload_size, needed, options->interface, needed);
    /* Sockets take datagrams in fragments, and a list may be shorter than --payload-size. */
    if (is_xdp && !is_list(&options->format))
        return false;
    warnx("WARNING: %s", problem->text);
    return true;
}

/* No refusal: a flow rule may steer the detector's packets to the queues that are bound. */
static void check_queues(const Options *options)
{
    const unsigned queues = interface_queues(options->interface);
    if (queues > options->queues.count)
        warnx("WARNING: %s has %u queues and --queues names %zu, so packets on the others are lost; give --queues 0-%u, or "
              "steer the detector's packets with `ethtool -N`",
              options->interface, queues, options->queues.count, queues - 1);
}

static void check_energy_range(const Format *format)
{
    const int64_t limit = format->bins << format->bin_shift;
    if (limit < INT64_C(1) << ENERGY_BITS)
        warnx("WARNING: %" PRId64 " bins hold only the energies below %" PRId64 " of 2^%d, and higher ones are skipped; "
              "--bin-shift %d makes room for all",
              format->bins, limit, ENERGY_BITS, shift_for_all_energies(format));
}

bool preflight_check(const Options *options, ScitsRxMode backend, Problem *problem)
{
    const bool is_xdp = backend != SCITS_RX_SOCKET;
    if (has_histogram(&options->format))
        check_energy_range(&options->format);
    if (is_xdp)
        check_queues(options);
    return !options->interface || check_mtu(options, is_xdp, problem);
}
