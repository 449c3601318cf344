#include "options.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "signals.h"

const char OPTIONS_HELP[] = "Usage: scits-plant [OPTION...]\n"
                            "\n"
                            "A simulated OPC UA server. Its namespace is urn:scits:plant.\n"
                            "\n"
                            "  --host HOST              the address to listen on (127.0.0.1)\n"
                            "  --port PORT              (4840)\n"
                            "  --verbose                print open62541's log\n"
                            "\n"
                            "Variables\n"
                            "  --seed N                 chooses the experiment's drift and noise (1)\n"
                            "  --excursion              warm the cold plate for 15 s of every minute\n"
                            "  --load N                 N numbered variables in place of the experiment\n"
                            "  --rate HZ                how often each of them changes (1)\n"
                            "  --oddities               add variables of awkward types, statuses, times and names\n"
                            "\n"
                            "History\n"
                            "  --history-since SECONDS  the Unix time at which it begins (the plant's start)\n"
                            "  --history-page N         the most values of a node in one answer (1000)\n"
                            "  --no-history\n"
                            "\n"
                            "Habits of other servers\n"
                            "  --max-operations N       nodes per request, and references per browsed node\n"
                            "  --max-items N            monitored items per subscription\n"
                            "  --hide-limits            enforce those two without advertising them\n"
                            "  --max-sessions N         (100)\n"
                            "  --no-subscriptions       answer CreateSubscription with BadServiceUnsupported\n"
                            "  --extra-namespace        move the plant's namespace from index 2 to 3\n"
                            "  --advertise URL          give this address in discovery, not the real one\n"
                            "\n"
                            "Security\n"
                            "  --certificate FILE       offer Sign and SignAndEncrypt; DER or PEM\n"
                            "  --key FILE               the certificate's private key; DER or PEM\n"
                            "  --trust FOLDER           accept only its certificates, of clients and of users\n"
                            "  --secure-only            offer no endpoint without security\n"
                            "  --user NAME              refuse anonymous logins; the password is $" PASSWORD_VARIABLE "\n";

/* Exactly one of the four destinations is set. */
typedef struct {
    const char *name;
    bool *flag;
    const char **text;
    int64_t *number;
    int64_t *period;
    int64_t min, max;
} Option;

__attribute__((format(printf, 2, 3))) static bool refuse(Options *options, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(options->mistake, sizeof options->mistake, format, arguments);
    va_end(arguments);
    return false;
}

static bool store(Options *options, const Option *option, const char *value)
{
    char *end = NULL;
    if (option->text) {
        *option->text = value;
    } else if (option->period) {
        double rate = strtod(value, &end);
        if (*end != '\0' || !(rate >= 0.001 && rate <= 10000))
            return refuse(options, "%s takes a number from 0.001 to 10000, not '%s'", option->name, value);
        *option->period = llround(SECOND / rate);
    } else {
        errno = 0;
        *option->number = strtoll(value, &end, 10);
        if (*end != '\0' || errno != 0 || *option->number < option->min || *option->number > option->max)
            return refuse(options, "%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'", option->name, option->min,
                          option->max, value);
    }
    return true;
}

static bool check_combination(Options *options)
{
    const struct {
        bool wrong;
        const char *why;
    } rules[] = {
        {options->load_period && !options->load, "--rate needs --load"},
        {options->excursion && options->load, "--excursion is part of the experiment, which --load replaces"},
        {options->no_history && options->history_since >= 0, "--history-since and --no-history contradict each other"},
        {!options->certificate != !options->key, "--certificate and --key need each other"},
        {options->trust && !options->certificate, "--trust needs --certificate and --key"},
        {options->secure_only && !options->certificate, "--secure-only needs --certificate and --key"},
        {options->no_subscriptions && options->certificate, "--no-subscriptions works only without --certificate"},
        {options->user && (!options->password || !*options->password), "--user needs a password in $" PASSWORD_VARIABLE},
        {options->advertise && strncmp(options->advertise, "opc.tcp://", 10) != 0, "--advertise takes opc.tcp://HOST:PORT"},
    };
    for (size_t i = 0; i < COUNT(rules); i++)
        if (rules[i].wrong)
            return refuse(options, "%s", rules[i].why);
    return true;
}

bool options_parse(Options *options, int argc, char **argv, const char *password)
{
    *options = (Options){.host = "127.0.0.1",
                         .port = 4840,
                         .seed = 1,
                         .history_since = -1,
                         .history_page = 1000,
                         .max_sessions = 100,
                         .password = password};
    const Option known[] = {
        {"--help", .flag = &options->help},
        {"-h", .flag = &options->help},
        {"--verbose", .flag = &options->verbose},
        {"--host", .text = &options->host},
        {"--port", .number = &options->port, .min = 1, .max = UINT16_MAX},
        {"--seed", .number = &options->seed, .max = INT64_MAX},
        {"--excursion", .flag = &options->excursion},
        {"--load", .number = &options->load, .min = 1, .max = LOAD_MODULUS},
        {"--rate", .period = &options->load_period},
        {"--oddities", .flag = &options->oddities},
        {"--history-since", .number = &options->history_since, .max = UINT32_MAX},
        {"--history-page", .number = &options->history_page, .min = 1, .max = 100000},
        {"--no-history", .flag = &options->no_history},
        {"--max-operations", .number = &options->max_operations, .min = 1, .max = UINT32_MAX},
        {"--max-items", .number = &options->max_items, .min = 1, .max = UINT32_MAX},
        {"--hide-limits", .flag = &options->hide_limits},
        {"--max-sessions", .number = &options->max_sessions, .min = 1, .max = 1000},
        {"--no-subscriptions", .flag = &options->no_subscriptions},
        {"--extra-namespace", .flag = &options->extra_namespace},
        {"--advertise", .text = &options->advertise},
        {"--certificate", .text = &options->certificate},
        {"--key", .text = &options->key},
        {"--trust", .text = &options->trust},
        {"--secure-only", .flag = &options->secure_only},
        {"--user", .text = &options->user},
    };

    for (int i = 1; i < argc; i++) {
        const Option *option = known;
        while (strcmp(option->name, argv[i]) != 0)
            if (++option == known + COUNT(known))
                return refuse(options, "unknown option '%s'", argv[i]);
        if (option->flag)
            *option->flag = true;
        else if (++i == argc || argv[i][0] == '\0' || strncmp(argv[i], "--", 2) == 0)
            return refuse(options, "%s needs a value", option->name);
        else if (!store(options, option, argv[i]))
            return false;
    }
    if (options->load && !options->load_period)
        options->load_period = SECOND;
    return options->help || check_combination(options);
}
