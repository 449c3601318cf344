#pragma once

#include <scits/receiver.h>

/* Makes reads from the socket run the driver, if the options ask for it. Warns of a refusal if `warn` is set. */
void rx_busy_poll(int socket, const ScitsRxOptions *options, bool warn);
