/* The answer to a request: the fragments in the order of their links, cut into parts that each fit a frame. */
#pragma once

#include "message.h"

enum { MAX_PARTS = LINKS * MAX_FRAGMENT / (MIN_FRAME - IP_AND_UDP_HEADERS - PART_HEADERS) + 1 };

typedef struct {
    uint64_t id;
    uint32_t links[LINKS];
    uint32_t fragment_size, size;
    uint32_t part_room; /* every part but the last has this size */
} Bundle;

/* Bytes that lie in one fragment. */
typedef struct {
    uint32_t link, offset, size;
} Stretch;

/* The sizes are the buffer's. */
Bundle bundle_of(const Request *request, uint32_t fragment_size, uint32_t frame_size);

uint32_t bundle_part_count(const Bundle *bundle);
uint32_t bundle_part_size(const Bundle *bundle, uint32_t offset);

/* As much of `size` bytes from `offset` as lies in one fragment. */
Stretch bundle_stretch(const Bundle *bundle, uint32_t offset, uint32_t size);

/* Whether a valid MESSAGE_PART is, to the last byte, one of this bundle's. */
bool bundle_has_part(const Bundle *bundle, const Message *message);
