#include "ending.h"

#include <err.h>
#include <inttypes.h>

#include "description.h"
#include "latency.h"
#include "losses.h"

typedef bool Step(Run *run, Problem *problem);

static bool save_raw(Run *run, Problem *problem)
{
    Output *output = &run->files.outputs[RAW_FILE];
    if (!output->stream)
        return true;
    if (!output_sync(output, raw_writer_finish(&run->writer), problem))
        return false;
    const Figures total = run_total(run);
    if (total.of[UNSAVED_PACKETS] == 0)
        return output_publish(output, problem);
    return refuse(problem, "%s/%s lacks %" PRIu64 " of %" PRIu64 " packets; raise --buffer, or use a faster disk",
                  output->folder->path, output->draft, total.of[UNSAVED_PACKETS], total.of[PACKETS]);
}

static bool save_numpy(Run *run, Problem *problem)
{
    if (!has_histogram(&run->options->format))
        return true;
    Files *files = &run->files;
    bool saved = files_save(files, NUMPY_FILE, (Content){.histogram = &run->histogram}, problem);
    if (saved || files->rescued[NUMPY_FILE])
        output_remove(&files->outputs[SNAPSHOT_FILE]);
    return saved;
}

static bool save_csv(Run *run, Problem *problem)
{
    return !has_histogram(&run->options->format) ||
           files_save(&run->files, HISTOGRAM_FILE, (Content){.histogram = &run->histogram}, problem);
}

static bool save_latencies(Run *run, Problem *problem)
{
    Output *output = &run->files.outputs[LATENCY_FILE];
    if (!output->stream)
        return true;
    latency_dump(run->receiver, (unsigned)run->options->queues.count, output->stream);
    return output_sync(output, 0, problem) && output_publish(output, problem);
}

static bool judge_losses(Run *run, Problem *problem)
{
    return losses_judge(run, problem);
}

static void note_failure(const Problem *failure, bool *good, Problem *first)
{
    if (*good)
        *first = *failure;
    else
        warnx("ERROR: %s", failure->text);
    *good = false;
}

bool ending_save(Run *run, Problem *problem)
{
    /* The array before the CSV, which takes much longer. */
    static Step *const steps[] = {save_raw, save_numpy, save_csv, save_latencies, judge_losses};
    bool good = true;
    Problem failure;
    for (size_t i = 0; i < COUNT(steps); i++)
        if (!steps[i](run, &failure))
            note_failure(&failure, &good, problem);

    json_t *description = description_of_run(run, good ? "closed" : "failed", good ? NULL : problem->text);
    if (!files_save(&run->files, DESCRIPTION_FILE, (Content){.description = description}, &failure))
        note_failure(&failure, &good, problem);
    json_decref(description);
    return good;
}
