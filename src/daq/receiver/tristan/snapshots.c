#include "snapshots.h"

#include <err.h>

#include "description.h"

static bool save_description(Run *run, Problem *problem)
{
    json_t *description = description_of_run(run, "running", NULL);
    bool saved = files_renew(&run->files, DESCRIPTION_FILE, (Content){.description = description}, problem);
    json_decref(description);
    return saved;
}

/* Events are counted after they are in their bins, so all that were counted before the writing began are in the file. */
static bool save_histogram(Snapshots *snapshots, Problem *problem)
{
    Run *run = snapshots->run;
    const uint64_t events = run_total(run).of[EVENTS];
    if (events == snapshots->saved_events && files_name(&run->files, SNAPSHOT_FILE))
        return true;
    if (!files_renew(&run->files, SNAPSHOT_FILE, (Content){.histogram = &run->histogram}, problem))
        return false;
    snapshots->saved_events = events;
    run->snapshots++;
    return true;
}

static int64_t interval_of(const Snapshots *snapshots)
{
    return (int64_t)(snapshots->run->options->snapshot_seconds * NS_PER_SECOND);
}

/* The next snapshot must be on disk, and not merely begun, one interval after this one began. It may take longer. */
static int64_t plan_next(Snapshots *snapshots, int64_t began)
{
    const int64_t interval = interval_of(snapshots), took = monotonic_ns() - began;
    if (interval == 0)
        return CHORE_NEVER;
    if (2 * took > interval && !snapshots->told_slowness) {
        warnx("WARNING: a snapshot took %.2f s, so a crash can cost twice that, which is more than --snapshot-every; raise it, "
              "or use a faster disk",
              (double)took / NS_PER_SECOND);
        snapshots->told_slowness = true;
    }
    return began + interval - MAX(2 * took, interval / 4);
}

static int64_t take_one(void *context)
{
    Snapshots *snapshots = context;
    Run *run = snapshots->run;
    const int64_t began = monotonic_ns();
    const bool with_histogram = has_histogram(&run->options->format);
    Problem outcome;
    const bool saved = (!with_histogram || save_histogram(snapshots, &outcome)) && save_description(run, &outcome);
    if (saved)
        snprintf(outcome.text, sizeof outcome.text, "%s",
                 files_name(&run->files, with_histogram ? SNAPSHOT_FILE : DESCRIPTION_FILE));
    else
        run->failed_snapshots++;
    if (!saved && !snapshots->failed)
        warnx("WARNING: a snapshot failed, so a crash would cost all since the last one: %s", outcome.text);

    pthread_mutex_lock(&snapshots->lock);
    snapshots->failed = !saved;
    snapshots->outcome = outcome;
    pthread_mutex_unlock(&snapshots->lock);
    return plan_next(snapshots, began);
}

bool snapshots_start(Snapshots *snapshots, Run *run, Problem *problem)
{
    *snapshots = (Snapshots){.run = run, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!save_description(run, problem))
        return false;
    /* How long one takes is not known yet. */
    const int64_t interval = interval_of(snapshots), first = interval > 0 ? run->started + interval / 2 : CHORE_NEVER;
    snapshots->chore = (Chore){.name = "snapshots", .step = take_one, .context = snapshots, .due = first, .is_heavy = true};
    chore_start(&snapshots->chore);
    return true;
}

bool snapshots_take(Snapshots *snapshots, Problem *outcome)
{
    chore_run_now(&snapshots->chore);
    pthread_mutex_lock(&snapshots->lock);
    const bool saved = !snapshots->failed;
    *outcome = snapshots->outcome;
    pthread_mutex_unlock(&snapshots->lock);
    return saved;
}

void snapshots_stop(Snapshots *snapshots)
{
    chore_stop(&snapshots->chore);
}
