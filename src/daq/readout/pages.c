#include "pages.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "problem.h"

Pages pages_new(uint32_t count, uint32_t page_size)
{
    Pages pages = {.page_size = page_size,
                   .count = count,
                   .words = calloc(count, page_size),
                   .all = calloc(count, sizeof(Page)),
                   .buckets = calloc(count, sizeof(uint32_t))};
    if (!pages.words || !pages.all || !pages.buckets)
        die(EXIT_FAILED, "no memory for %u pages of %u bytes; choose a smaller --memory", count, page_size);
    pages_clear(&pages);
    return pages;
}

void pages_free(Pages *pages)
{
    free(pages->words);
    free(pages->all);
    free(pages->buckets);
}

void pages_clear(Pages *pages)
{
    for (uint32_t page = 0; page < pages->count; page++) {
        pages->all[page].next = page + 1 < pages->count ? page + 1 : NO_PAGE;
        pages->buckets[page] = NO_PAGE;
    }
    pages->first_free = pages->used = 0;
}

static uint32_t *words_of(const Pages *pages, uint32_t page)
{
    return pages->words + (size_t)page * pages->page_size / WORD;
}

/* The entry of the index that points to the fragment, or else the end of its bucket. */
static uint32_t *entry_of(const Pages *pages, uint64_t id)
{
    uint32_t *entry = &pages->buckets[id % pages->count];
    while (*entry != NO_PAGE && pages->all[*entry].id != id)
        entry = &pages->all[*entry].next_in_bucket;
    return entry;
}

bool pages_have_room(const Pages *pages, uint32_t size)
{
    return (uint64_t)(pages->count - pages->used) * pages->page_size >= size;
}

void pages_add(Pages *pages, Fragment fragment)
{
    uint32_t first = pages->first_free, last = first;
    for (uint32_t offset = 0; offset < fragment.size; offset += pages->page_size) {
        last = pages->first_free;
        pages->first_free = pages->all[last].next;
        pages->used++;
        fragment_write(fragment, offset, MIN(pages->page_size, fragment.size - offset), words_of(pages, last));
    }
    pages->all[last].next = NO_PAGE;

    uint32_t *bucket = &pages->buckets[fragment.id % pages->count];
    pages->all[first].id = fragment.id;
    pages->all[first].next_in_bucket = *bucket;
    *bucket = first;
}

/* Freed pages are the first to be used again, so a buffer that is nearly empty touches little memory. */
bool pages_remove(Pages *pages, uint64_t id)
{
    uint32_t *entry = entry_of(pages, id), first = *entry, last = first;
    if (first == NO_PAGE)
        return false;
    *entry = pages->all[first].next_in_bucket;
    for (uint32_t page = first; page != NO_PAGE; page = pages->all[page].next) {
        last = page;
        pages->used--;
    }
    pages->all[last].next = pages->first_free;
    pages->first_free = first;
    return true;
}

uint32_t pages_find(const Pages *pages, uint64_t id)
{
    return *entry_of(pages, id);
}

void pages_read(const Pages *pages, uint32_t first_page, uint32_t offset, uint32_t size, uint32_t *words)
{
    uint32_t page = first_page;
    for (; offset >= pages->page_size; offset -= pages->page_size)
        page = pages->all[page].next;
    for (uint32_t done = 0; done < size; page = pages->all[page].next, offset = 0) {
        uint32_t length = MIN(size - done, pages->page_size - offset);
        memcpy(words + done / WORD, words_of(pages, page) + offset / WORD, length);
        done += length;
    }
}
