/* The first byte of the input chooses the size of the reads. */
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "commands.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    size_t of[COMMAND_UNKNOWN + 1];
} Counts;

static Counts parse_in_reads(CommandParser *parser, const char *bytes, size_t size, size_t read_size)
{
    Counts counts = {0};
    for (size_t done = 0; done < size; done += read_size) {
        size_t length = MIN(read_size, size - done);
        Command *found = calloc(length + 1, sizeof *found);
        assert(found);
        for (size_t i = 0, count = commands_parse(parser, bytes + done, length, found); i < count; i++)
            counts.of[found[i]]++;
        free(found);
    }
    return counts;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    const char *text = (const char *)data + 1;
    size_t read_size = data[0] + 1U, length = size - 1;
    CommandParser parser = {0};
    Counts found = parse_in_reads(&parser, text, length, read_size);

    /* No command comes out of nothing. */
    assert(found.of[COMMAND_CLOSE] == 0 || memmem(text, length, "CLOSE", 5));
    assert(found.of[COMMAND_SNAPSHOT] == 0 || memmem(text, length, "SNAPSHOT", 8));
    assert(found.of[COMMAND_QUERY] == 0 || (found.of[COMMAND_QUERY] <= length / 5 && memmem(text, length, "QUERY", 5)));

    /* Whatever came before, the next commands work, however they are split. */
    const char next[] = "QUERYQUERY\r\nCLOSE";
    found = parse_in_reads(&parser, next, strlen(next), read_size);
    assert(found.of[COMMAND_QUERY] == 2 && found.of[COMMAND_CLOSE] == 1);
    return 0;
}
