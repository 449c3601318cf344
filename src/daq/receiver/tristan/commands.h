/* Finds QUERY and CLOSE in what a control client sends, however TCP has split or merged it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *word; /* the command that has begun to arrive */
    size_t matched;
} CommandParser;

typedef struct {
    size_t queries; /* those before the CLOSE */
    bool close;
} Commands;

/*
 * Takes the bytes of one read. A command needs no terminator, and what follows it on its line is either another command
 * or ignored. Unknown text is ignored to the end of its line or of the read, since it may have no terminator either.
 */
Commands commands_parse(CommandParser *parser, const char *bytes, size_t size);
