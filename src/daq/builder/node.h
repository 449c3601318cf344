/* One node: a readout unit and a builder unit, which take turns on one thread. */
#pragma once

#include "monitor.h"
#include "readout_unit.h"

typedef struct {
    const Options *options;
    Peers peers;
    ReadoutUnit readout;
    BuilderUnit builder;
    uint64_t stretch;                   /* the one that the units are set up for */
    int64_t started;                    /* 0 until this node begins to work */
    int64_t missed;                     /* nanoseconds of the run before then */
    uint64_t first_event, lost_before;  /* the run's events and losses before then, which this node does not count */
    int64_t readout_time, builder_time; /* nanoseconds of useful work */
    int64_t next_showing;
    Figures logged;
} Node;

/* Listens, and lays out the generator's ring. */
bool node_open(Node *node, const Options *options, Sink sink, Problem *problem);

/* Joins the others and works until the run ends, which a readable `stop` asks for. Returns an exit code. */
int node_run(Node *node, Monitor *monitor, int stop, Problem *problem);

/* Hangs up. The figures and the roster stay readable. */
void node_close(Node *node);

Figures node_figures(const Node *node);
