/* Finds the commands in what a control client sends, however TCP has split or merged it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { COMMAND_QUERY, COMMAND_SNAPSHOT, COMMAND_CLOSE, COMMAND_UNKNOWN } Command;

typedef struct {
    Command begun; /* the command that has begun to arrive */
    size_t matched;
} CommandParser;

/*
 * Takes the bytes of one read, and returns how many commands it put into `found`, which needs room for size + 1.
 * A command needs no terminator, and what follows it on its line is either another command or ignored. Other text is
 * one unknown command, to the end of its line or of the read, since it may have no terminator either.
 */
size_t commands_parse(CommandParser *parser, const char *bytes, size_t size, Command *found);
