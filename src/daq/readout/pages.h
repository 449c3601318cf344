/* The memory of one input link. A fragment takes a chain of pages, and fragments can leave in any order. */
#pragma once

#include "fragment.h"

#define NO_PAGE UINT32_MAX

typedef struct {
    uint32_t next;           /* of the same fragment, or of the free pages */
    uint32_t next_in_bucket; /* this and the id count only on a fragment's first page */
    uint64_t id;
} Page;

typedef struct {
    uint32_t page_size, count, used;
    uint32_t first_free;
    uint32_t *words;
    Page *all;
    uint32_t *buckets; /* first pages, by id modulo `count` */
} Pages;

/* Ends the program if there is no memory. */
Pages pages_new(uint32_t count, uint32_t page_size);
void pages_free(Pages *pages);
void pages_clear(Pages *pages);

bool pages_have_room(const Pages *pages, uint32_t size);
/* There must be room. */
void pages_add(Pages *pages, Fragment fragment);
/* Returns whether it was there. */
bool pages_remove(Pages *pages, uint64_t id);

/* The fragment's first page, or NO_PAGE. */
uint32_t pages_find(const Pages *pages, uint64_t id);
void pages_read(const Pages *pages, uint32_t first_page, uint32_t offset, uint32_t size, uint32_t *words);
