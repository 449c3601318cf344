/* The first byte of the input chooses the size of the reads. */
#include <assert.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>

#include "commands.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static Commands parse_in_reads(CommandParser *parser, const char *bytes, size_t size, size_t read_size)
{
    Commands all = {0};
    for (size_t done = 0; done < size && !all.close; done += read_size) {
        Commands found = commands_parse(parser, bytes + done, MIN(read_size, size - done));
        all = (Commands){all.queries + found.queries, found.close};
    }
    return all;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    const char *text = (const char *)data + 1;
    size_t read_size = data[0] + 1U, length = size - 1;
    CommandParser parser = {0};
    Commands found = parse_in_reads(&parser, text, length, read_size);

    /* No command comes out of nothing. */
    assert(!found.close || memmem(text, length, "CLOSE", 5));
    assert(found.queries == 0 || (found.queries <= length / 5 && memmem(text, length, "QUERY", 5)));

    /* Whatever came before, the next commands work, however they are split. */
    const char next[] = "QUERYQUERY\r\nCLOSE";
    found = parse_in_reads(&parser, next, strlen(next), read_size);
    assert(found.queries == 2 && found.close);
    return 0;
}
