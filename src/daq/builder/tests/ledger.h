/* Audits a finished run: reads every byte that the nodes wrote, and holds their reports against it. */
#pragma once

#include <stdint.h>

#define NOBODY 99

typedef struct {
    uint64_t triggers;
    uint64_t whole, incomplete; /* in the survivors' files */
    uint64_t confirmed, lost;   /* of the dead node's events */
} Ledger;

Ledger ledger_audit(unsigned dead_node);
