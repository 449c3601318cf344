#include "options.h"

#include <math.h>
#include <string.h>

#include "arguments.h"
#include "signals.h"

static const char USAGE[] = "Usage: scits-plant [OPTION...]\n\nA simulated OPC UA server. Its namespace is urn:scits:plant.";

static bool check_combination(const Options *options, Problem *problem)
{
    const Rule rules[] = {
        {options->load_period && !options->load, "--rate needs --load"},
        {options->excursion && options->load, "--excursion is part of the experiment, which --load replaces"},
        {options->excursion_second != EXCURSION_SECOND && !options->excursion, "--excursion-at needs --excursion"},
        {options->no_history && options->history_since >= 0, "--history-since and --no-history contradict each other"},
        {!options->certificate != !options->key, "--certificate and --key need each other"},
        {options->trust && !options->certificate, "--trust needs --certificate and --key"},
        {options->secure_only && !options->certificate, "--secure-only needs --certificate and --key"},
        {options->no_subscriptions && options->certificate, "--no-subscriptions works only without --certificate"},
        {options->user && (!options->password || !*options->password), "--user needs a password in $" PASSWORD_VARIABLE},
        {options->advertise && strncmp(options->advertise, "opc.tcp://", 10) != 0, "--advertise takes opc.tcp://HOST:PORT"},
    };
    return arguments_check(rules, COUNT(rules), problem);
}

bool options_parse(Options *options, int argc, char **argv, const char *password, Problem *problem)
{
    *options = (Options){.host = "127.0.0.1",
                         .port = 4840,
                         .seed = 1,
                         .excursion_second = EXCURSION_SECOND,
                         .history_since = -1,
                         .history_page = 1000,
                         .max_sessions = 100,
                         .password = password};
    double rate = 0;
    const Option known[] = {
        {"--host HOST", "the address to listen on (127.0.0.1)", .text = &options->host},
        {"--port PORT", "(4840)", .number = &options->port, .min = 1, .max = UINT16_MAX},
        {"--verbose", "print open62541's log", .flag = &options->verbose},
        {.help = "Variables"},
        {"--seed N", "chooses the experiment's drift and noise (1)", .number = &options->seed, .max = 0x1p63},
        {"--excursion", "warm the cold plate for 15 s of every minute", .flag = &options->excursion},
        {"--excursion-at SECOND", "of the minute, at which that begins (45)", .number = &options->excursion_second, .max = 59},
        {"--load N", "N numbered variables in place of the experiment", .number = &options->load, .min = 1, .max = LOAD_MODULUS},
        {"--rate HZ", "how often each of them changes (1)", .real = &rate, .min = 0.001, .max = 10000},
        {"--oddities", "add variables of awkward types, statuses, times and names", .flag = &options->oddities},
        {.help = "History"},
        {"--history-since SECONDS", "the Unix time at which it begins (the plant's start)", .number = &options->history_since,
         .max = UINT32_MAX},
        {"--history-page N", "the most values of a node in one answer (1000)", .number = &options->history_page, .min = 1,
         .max = 100000},
        {"--no-history", "keep none", .flag = &options->no_history},
        {.help = "Habits of other servers"},
        {"--max-operations N", "nodes per request, and references per browsed node", .number = &options->max_operations, .min = 1,
         .max = UINT32_MAX},
        {"--max-items N", "monitored items per subscription", .number = &options->max_items, .min = 1, .max = UINT32_MAX},
        {"--hide-limits", "enforce those two without advertising them", .flag = &options->hide_limits},
        {"--max-sessions N", "(100)", .number = &options->max_sessions, .min = 1, .max = 1000},
        {"--no-subscriptions", "answer CreateSubscription with BadServiceUnsupported", .flag = &options->no_subscriptions},
        {"--extra-namespace", "move the plant's namespace from index 2 to 3", .flag = &options->extra_namespace},
        {"--advertise URL", "give this address in discovery, not the real one", .text = &options->advertise},
        {.help = "Security"},
        {"--certificate FILE", "offer Sign and SignAndEncrypt; DER or PEM", .text = &options->certificate},
        {"--key FILE", "the certificate's private key; DER or PEM", .text = &options->key},
        {"--trust FOLDER", "accept only its certificates, of clients and of users", .text = &options->trust},
        {"--secure-only", "offer no endpoint without security", .flag = &options->secure_only},
        {"--user NAME", "refuse anonymous logins; the password is $" PASSWORD_VARIABLE, .text = &options->user},
    };
    if (!arguments_parse(USAGE, known, COUNT(known), argc, argv, problem))
        return false;
    if (rate > 0 || options->load)
        options->load_period = rate > 0 ? llround(SECOND / rate) : SECOND;
    return check_combination(options, problem);
}
