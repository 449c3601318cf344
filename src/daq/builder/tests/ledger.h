/* Audits a finished run: reads every byte that the nodes wrote, and holds their reports against it. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t triggers;
    uint64_t whole, incomplete; /* in the survivors' files */
    uint64_t confirmed, lost;   /* of the dead nodes' events */
} Ledger;

/* `gone` has a bit for each node that died and did not come back. */
Ledger ledger_audit(unsigned gone);
