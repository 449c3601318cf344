#include "report.h"

#include <jansson.h>
#include <math.h>

static double rate(const Figures *before, const Figures *after, Figure figure)
{
    double seconds = after->seconds - before->seconds;
    return seconds > 0 ? (after->of[figure] - before->of[figure]) / seconds : 0;
}

/* Both directions together, and without the local path, as the thesis counts it. */
static double gigabits(const Figures *before, const Figures *after)
{
    return (rate(before, after, SENT_BYTES) + rate(before, after, RECEIVED_BYTES)) * 8e-9;
}

void report_rates(const Options *options, LogLevel level, const Figures *before, const Figures *after)
{
    say(options, level, "%.0f whole and %.0f incomplete events/s, %.3f Gbit/s; useful core time: readout %.1f%%, builder %.1f%%",
        rate(before, after, BUILT_EVENTS), rate(before, after, INCOMPLETE_EVENTS), gigabits(before, after),
        100 * rate(before, after, READOUT_TIME), 100 * rate(before, after, BUILDER_TIME));
}

static json_t *rounded(double number)
{
    return json_real(round(number * 1e4) / 1e4);
}

static json_t *dead_nodes(const Options *options, const Roster *roster, uint64_t triggers)
{
    json_t *list = json_array();
    for (unsigned node = 0; node < roster->nodes; node++) {
        const Account account = roster_account(roster, node, triggers);
        if (account.deaths == 0)
            continue;
        bool rejoined = !roster->members[node].absent && !roster->members[node].settled;
        json_array_append_new(list,
                              json_pack("{ss sI sI sI sb}", "node", options->config.endpoints[node].name, "confirmed_events",
                                        (json_int_t)account.built_before_death, "lost_events", (json_int_t)account.lost, "deaths",
                                        (json_int_t)account.deaths, "rejoined", rejoined));
    }
    return list;
}

void report_json(const Options *options, const Figures *figures, const Roster *roster, const char *error)
{
    json_t *report = json_pack("{ss so}", "node", options->name, "seconds", rounded(figures->seconds));
    for (int i = 0; i < FIGURE_COUNT; i++)
        if (FIGURE_NAMES[i].key)
            json_object_set_new(report, FIGURE_NAMES[i].key,
                                FIGURE_NAMES[i].unit == &UNIT_SECONDS ? rounded(figures->of[i])
                                                                      : json_integer((json_int_t)figures->of[i]));
    json_object_set_new(report, "gbit_per_second", rounded(gigabits(&(Figures){0}, figures)));
    json_object_set_new(report, "dead_nodes",
                        dead_nodes(options, roster, figures->first_event + (uint64_t)figures->of[TRIGGERS]));
    json_object_set_new(report, "first_event", json_integer((json_int_t)figures->first_event));
    if (error)
        json_object_set_new(report, "error", json_string(error));
    json_dumpf(report, stdout, JSON_COMPACT | JSON_REAL_PRECISION(15));
    putchar('\n');
    fflush(stdout);
    json_decref(report);
}
