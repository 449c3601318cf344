/*
 * What the two ends tell each other over TCP. The receiving end greets, and then answers each BEGIN and END with a message
 * of the same kind. A message is eight big-endian numbers of 64 bits, of which the first is its kind.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define PATIENCE_SECONDS 10

/* "SciTS-r1", whose last letter is the protocol's version. */
#define GREETING UINT64_C(0x53636954532d7231)
enum { BEGIN = 1, END };

/* What became of a trial's packets at the receiving end. The rest never reached it. */
typedef struct {
    uint64_t received;
    uint64_t overflowed, unbound, bad_checksum, invalid;
} Arrivals;

typedef struct {
    uint64_t kind;
    union {
        struct {
            uint64_t backend, workers, first_source_port, last_source_port;
        } greeting;
        uint64_t seconds;  /* BEGIN: how long the trial will take */
        uint64_t stamp;    /* its answer: the number with which the trial's payloads begin */
        uint64_t sent;     /* END */
        Arrivals arrivals; /* its answer */
        uint64_t words[7];
    };
} Message;

bool message_send(int connection, Message message);

/* False if the other end has hung up or is silent for `seconds`, or if `stop` becomes readable. It may be -1. */
bool message_receive(int connection, int stop, int seconds, Message *message);
