/* The TCP connection to the slow-control system. Nothing that a client does, or fails to do, harms a run. */
#pragma once

#include "commands.h"
#include "snapshots.h"

typedef struct {
    int listener, client;  /* or -1 */
    bool client_is_silent; /* it has closed its side, but may still be reading */
    CommandParser parser;
} Control;

#define NO_CONTROL ((Control){.listener = -1, .client = -1})

bool control_listen(Control *control, const char *host, int port, Problem *problem);

/* Returns false if `stop` became readable before a client came. */
bool control_await_client(Control *control, int stop);

/* Descriptors that become readable. */
typedef struct {
    int stop, alarm; /* these two end the run */
    int snapshot;    /* a signalfd */
} Signals;

/* Answers as READY until a CLOSE, or a signal that ends the run. A lost client may come back. */
void control_serve(Control *control, Signals signals, Snapshots *snapshots);

/* Does nothing without a client. */
void control_send(Control *control, const char *text);

/* Frees the port for the next run, sends the last words, and ends the stream. */
void control_close(Control *control, const char *states, const char *report);
