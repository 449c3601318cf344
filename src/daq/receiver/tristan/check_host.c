#include "check_host.h"

#include "capacity.h"
#include "check.h"
#include "run.h"

int check_host(const Options *options)
{
    Run run = {.options = options};
    PlannedRun planned = {.receiver = receiver_options(&run),
                          .histogram_bytes = has_histogram(&options->format) ? histogram_bytes(&options->format) : 0};
    planned.receiver.max_payload = (unsigned)options->format.payload_size;

    /* The disk is the run's own concern. */
    Machine machine = capacity_measure(options->interface, -1);
    machine.free_disk = (double)options->raw_limit_bytes;
    Problem problem;
    if (!capacity_plan(options, &machine, &planned.buffer_bytes, &problem))
        die(EXIT_BAD_INPUT, "%s", problem.text);
    return host_check(&planned);
}
