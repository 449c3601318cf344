/* An outbox that only keeps its messages. */
#pragma once

#include <assert.h>

#include "basics.h"
#include "message.h"

typedef struct {
    Message messages[1024];
    size_t count;
} Tray;

static inline Message *tray_next(void *context)
{
    Tray *tray = context;
    assert(tray->count < COUNT(tray->messages));
    return &tray->messages[tray->count++];
}

static inline Outbox into(Tray *tray)
{
    return (Outbox){tray_next, tray};
}
