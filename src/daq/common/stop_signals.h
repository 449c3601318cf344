#pragma once

/* Turns SIGTERM, SIGINT and SIGHUP into a descriptor that becomes readable, and a broken pipe or a file size limit
 * into an error from write(). Call it before any thread starts. */
int stop_signals_open(void);
