#include "arguments.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_OPTIONS 64
#define FIRST_LONG 256 /* getopt_long returns this plus the index for an option without a letter */

enum { HELP = 'h', VERSION = 'v' };

/* The options in the form that getopt_long takes. */
typedef struct {
    char names[MAX_OPTIONS][40];
    struct option longs[MAX_OPTIONS + 3];
    const Option *options[MAX_OPTIONS];
    char letters[2 * MAX_OPTIONS + 4];
    size_t count;
} Table;

static void fill_table(Table *table, const Option *options, size_t count)
{
    char *letters = stpcpy(table->letters, ":hv");
    for (const Option *option = options; option < options + count && table->count < MAX_OPTIONS; option++) {
        if (!option->name)
            continue;
        size_t i = table->count++;
        const char *name = strstr(option->name, "--") + 2;
        snprintf(table->names[i], sizeof table->names[i], "%.*s", (int)strcspn(name, " "), name);
        bool has_letter = option->name[1] != '-';
        table->options[i] = option;
        table->longs[i] =
            (struct option){table->names[i], !option->flag, NULL, has_letter ? option->name[1] : FIRST_LONG + (int)i};
        if (has_letter)
            letters += snprintf(letters, 3, "%c%s", option->name[1], option->flag ? "" : ":");
    }
    table->longs[table->count] = (struct option){.name = "help", .val = HELP};
    table->longs[table->count + 1] = (struct option){.name = "version", .val = VERSION};
}

static void print_help(const char *usage, const Option *options, size_t count)
{
    printf("%s\n\n", usage);
    for (const Option *option = options; option < options + count; option++) {
        if (option->name)
            printf("  %*s%-*s %s\n", option->name[1] == '-' ? 4 : 0, "", option->name[1] == '-' ? 26 : 30, option->name,
                   option->help);
        else
            printf("%s%s\n", option == options ? "" : "\n", option->help);
    }
    printf("\n  -h, --help\n  -v, --version\n");
}

/* Moves `text` past a whole number, if one within the bounds is there. */
static bool take_number(const char **text, double min, double max, int64_t *number)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end = NULL;
    errno = 0;
    *number = strtoll(*text, &end, 10);
    *text = end;
    return errno == 0 && (double)*number >= min && (double)*number <= max;
}

static bool take_range(const char **text, double min, double max, Range *range)
{
    if (!take_number(text, min, max, &range->first))
        return false;
    range->last = range->first;
    if (**text != '-')
        return true;
    ++*text;
    return take_number(text, (double)range->first, max, &range->last);
}

static bool read_bytes(const Option *option, const char *text)
{
    static const char suffixes[] = "KMGT";
    if (!take_number(&text, 0, option->max, option->bytes))
        return false;
    const char *suffix = *text ? strchr(suffixes, *text) : NULL;
    int64_t scale = suffix ? INT64_C(1024) << 10 * (suffix - suffixes) : 1;
    return text[suffix != NULL] == '\0' && !__builtin_mul_overflow(*option->bytes, scale, option->bytes) &&
           (double)*option->bytes >= option->min && (double)*option->bytes <= option->max;
}

static bool store_choice(const Option *option, const char *name, const char *value, Problem *problem)
{
    char all[200] = "";
    for (int i = 0; option->choices[i]; i++) {
        if (strcmp(value, option->choices[i]) == 0) {
            *option->choice = i;
            return true;
        }
        const char *separator = option->choices[i + 1] ? ", " : " or ";
        snprintf(all + strlen(all), sizeof all - strlen(all), "%s%s", i == 0 ? "" : separator, option->choices[i]);
    }
    return refuse(problem, "--%s takes %s, not '%s'", name, all, value);
}

static bool store(const Option *option, const char *name, const char *value, Problem *problem)
{
    const char *rest = value, *form = NULL;
    bool good = true;
    if (option->flag) {
        *option->flag = true;
    } else if (value[0] == '\0' || strncmp(value, "--", 2) == 0) {
        return refuse(problem, "--%s needs a value", name);
    } else if (option->choice) {
        return store_choice(option, name, value, problem);
    } else if (option->text) {
        *option->text = value;
    } else if (option->number) {
        form = "a whole number";
        good = take_number(&rest, option->min, option->max, option->number) && *rest == '\0';
    } else if (option->range) {
        form = "N or N-M, with N <= M and both";
        good = take_range(&rest, option->min, option->max, option->range) && *rest == '\0';
    } else if (option->bytes) {
        form = "a size such as 64M, in bytes";
        good = read_bytes(option, value);
    } else {
        char *end = NULL;
        form = "a number";
        *option->real = strtod(value, &end);
        good = *end == '\0' && *option->real >= option->min && *option->real <= option->max;
    }
    return good || refuse(problem, "--%s takes %s from %.15g to %.15g, not '%s'", name, form, option->min, option->max, value);
}

bool arguments_parse(const char *usage, const Option *options, size_t count, int argc, char **argv, Problem *problem)
{
    Table table = {0};
    fill_table(&table, options, count);
    optind = 0;
    for (int found; (found = getopt_long(argc, argv, table.letters, table.longs, NULL)) != -1;) {
        if (found == HELP || found == VERSION) {
            if (found == HELP)
                print_help(usage, options, count);
            else
                printf("%s %s\n", program_invocation_short_name, SCITS_VERSION);
            exit(0);
        }
        int wanted = found == ':' || found == '?' ? optopt : found;
        size_t i = 0;
        while (i < table.count && table.longs[i].val != wanted)
            i++;
        if (i == table.count)
            return wanted ? refuse(problem, "unknown option '-%c'", wanted)
                          : refuse(problem, "unknown option '%s'", argv[optind - 1]);
        if (found == '?')
            return refuse(problem, "--%s takes no value", table.names[i]);
        if (!store(table.options[i], table.names[i], found == ':' || !optarg ? "" : optarg, problem))
            return false;
    }
    return optind >= argc || refuse(problem, "'%s' belongs to no option", argv[optind]);
}

bool arguments_check(const Rule *rules, size_t count, Problem *problem)
{
    for (size_t i = 0; i < count; i++)
        if (rules[i].broken)
            return refuse(problem, "%s", rules[i].why);
    return true;
}

size_t arguments_list(const char *text, int max, unsigned *numbers, size_t room)
{
    size_t count = 0;
    do {
        Range range;
        if (!take_range(&text, 0, max, &range) || range_size(range) > room - count)
            return 0;
        for (int64_t number = range.first; number <= range.last; number++)
            numbers[count++] = (unsigned)number;
    } while (*text++ == ',');
    return text[-1] == '\0' ? count : 0;
}
