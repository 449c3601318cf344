#pragma once

#include "problem.h"

/* Returns a TCP socket that is bound but does not listen yet, or -1 with errno set: EADDRNOTAVAIL for a bad host. */
int bind_tcp(const char *host, int port, Problem *problem);
