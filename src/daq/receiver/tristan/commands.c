#include "commands.h"

/* Each begins with another letter. */
static const char *const WORDS[COMMAND_UNKNOWN] = {"QUERY", "SNAPSHOT", "CLOSE"};

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r' || byte == '\0';
}

static bool take_letter(CommandParser *parser, char byte)
{
    for (Command command = 0; parser->matched == 0 && command < COMMAND_UNKNOWN; command++)
        if (byte == WORDS[command][0])
            parser->begun = command;
    bool fits = byte == WORDS[parser->begun][parser->matched];
    parser->matched = fits ? parser->matched + 1 : 0;
    return fits;
}

size_t commands_parse(CommandParser *parser, const char *bytes, size_t size, Command *found)
{
    size_t count = 0;
    if (size > 0 && parser->matched > 0 && bytes[0] != WORDS[parser->begun][parser->matched]) {
        parser->matched = 0; /* the last read ended in unknown text after all */
        found[count++] = COMMAND_UNKNOWN;
    }

    bool ignoring = false, line_has_command = false;
    for (const char *byte = bytes; byte < bytes + size; byte++) {
        const bool is_gap = parser->matched == 0 && (*byte == ' ' || *byte == '\t' || ends_line(*byte));
        if (!ignoring && !is_gap) {
            ignoring = !take_letter(parser, *byte);
            if (ignoring && !line_has_command)
                found[count++] = COMMAND_UNKNOWN;
        }
        if (WORDS[parser->begun][parser->matched] == '\0') {
            found[count++] = parser->begun;
            parser->matched = 0;
            line_has_command = true;
        }
        if (ends_line(*byte))
            ignoring = line_has_command = false;
    }
    return count;
}
