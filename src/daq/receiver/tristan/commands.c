#include "commands.h"

static const char QUERY[] = "QUERY", CLOSE[] = "CLOSE";

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r' || byte == '\0';
}

Commands commands_parse(CommandParser *parser, const char *bytes, size_t size)
{
    Commands found = {0};
    if (size > 0 && parser->matched > 0 && bytes[0] != parser->word[parser->matched])
        parser->matched = 0; /* the last read ended in unknown text after all */

    bool ignoring = false;
    for (const char *byte = bytes; byte < bytes + size && !found.close; byte++) {
        if (parser->matched == 0)
            parser->word = *byte == QUERY[0] ? QUERY : CLOSE;
        if (ignoring || *byte != parser->word[parser->matched]) {
            bool between_commands = !ignoring && parser->matched == 0 && (*byte == ' ' || *byte == '\t');
            ignoring = !between_commands && !ends_line(*byte);
            parser->matched = 0;
        } else if (parser->word[++parser->matched] == '\0') {
            found.queries += parser->word == QUERY;
            found.close = parser->word == CLOSE;
            parser->matched = 0;
        }
    }
    return found;
}
