#include "bundle.h"

#include <string.h>
#include <sys/param.h>

Bundle bundle_of(const Request *request, uint32_t fragment_size, uint32_t frame_size)
{
    const uint32_t room = MIN(frame_size, request->frame_size) - IP_AND_UDP_HEADERS - PART_HEADERS;
    Bundle bundle = {.id = request->id, .fragment_size = fragment_size, .part_room = room - room % WORD};
    uint32_t count = 0;
    for (uint32_t link = 0; link < LINKS; link++)
        if (request->links & 1U << link)
            bundle.links[count++] = link;
    bundle.size = count * fragment_size;
    return bundle;
}

uint32_t bundle_part_count(const Bundle *bundle)
{
    return howmany(bundle->size, bundle->part_room);
}

uint32_t bundle_part_size(const Bundle *bundle, uint32_t offset)
{
    return MIN(bundle->part_room, bundle->size - offset);
}

Stretch bundle_stretch(const Bundle *bundle, uint32_t offset, uint32_t size)
{
    const uint32_t within = offset % bundle->fragment_size;
    return (Stretch){bundle->links[offset / bundle->fragment_size], within, MIN(size, bundle->fragment_size - within)};
}

bool bundle_has_part(const Bundle *bundle, const Message *message)
{
    const Part *part = &message->part;
    const uint32_t size = (uint32_t)message->size - PART_HEADERS;
    if (part->id != bundle->id || part->bundle_size != bundle->size || part->offset >= bundle->size ||
        part->offset % bundle->part_room != 0 || size != bundle_part_size(bundle, part->offset))
        return false;
    uint32_t expected[MAX_DATAGRAM / WORD];
    for (uint32_t done = 0; done < size;) {
        const Stretch stretch = bundle_stretch(bundle, part->offset + done, size - done);
        const Fragment fragment = {bundle->id, stretch.link, bundle->fragment_size};
        fragment_write(fragment, stretch.offset, stretch.size, expected + done / WORD);
        done += stretch.size;
    }
    return memcmp(part->words, expected, size) == 0;
}
