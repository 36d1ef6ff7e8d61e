#include "verify/recording.h"

#include "base/scratch.h"
#include "verify/state_columns.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int64_t step; /* Of the scenario's grid. A last row between two goes under the later. */
    BodyId body;
    double time;
    Vec3 vectors[QUANTITIES];
    bool is_last;
} Sample;

typedef struct {
    Recording *recording;
    int64_t subdivision, step;
    Buffer samples; /* Those of `step`. Bodies that end within it come out of turn. */
} Recorder;

static bool fail_to_keep(Error *error)
{
    return FAIL_INPUT(error, "cannot keep its rows in a temporary file: %s", strerror(errno));
}

static int compare_samples(const void *a, const void *b)
{
    const Sample *first = a, *second = b;
    return first->step != second->step ? ORDER_OF(first->step, second->step)
                                       : body_id_order(first->body, second->body);
}

static bool write_samples(Recorder *recorder, Error *error)
{
    size_t count = recorder->samples.size / sizeof(Sample);
    recorder->samples.size = 0;
    if (!count)
        return true;
    qsort(recorder->samples.bytes, count, sizeof(Sample), compare_samples);
    return fwrite(recorder->samples.bytes, sizeof(Sample), count, recorder->recording->file) ==
               count ||
           fail_to_keep(error);
}

static bool take_row(void *context, const Row *row, Error *error)
{
    Recorder *recorder = context;
    Sample sample = {(row->step + recorder->subdivision - 1) / recorder->subdivision,
                     row->body,
                     row->time,
                     {vec3_read(row->values), vec3_read(row->values + 3)},
                     row->ended_by != NULL};
    if (sample.step != recorder->step && !write_samples(recorder, error))
        return false;
    recorder->step = sample.step;
    buffer_append(&recorder->samples, &sample, sizeof sample);
    double *peaks = recorder->recording->peaks;
    for (Quantity quantity = 0; quantity < QUANTITIES; quantity++)
        peaks[quantity] = greater(peaks[quantity], vec3_largest(sample.vectors[quantity]));
    return true;
}

bool recording_make(Recording *recording, const Model *model, int thread_count, Error *error)
{
    Arena arena = {0};
    Plan plan;
    bool has_plan = plan_make(&arena, model, (Run){0}, &plan, error);
    arena_free(&arena);
    *recording = (Recording){0};
    if (!has_plan)
        return false;
    *recording = (Recording){.file = scratch_open(error),
                             .dt = plan.dt,
                             .tolerance = plan.tolerance,
                             .steps = plan.steps};
    if (!recording->file)
        return false;
    Recorder recorder = {.recording = recording, .subdivision = model->subdivision};
    Column columns[STATE_SIZE];
    SimulationOptions options = {.columns = state_columns(model, columns),
                                 .every = model->subdivision,
                                 .thread_count = thread_count};
    Sink sink = {.context = &recorder, .row = take_row, .kept_warning = &recording->warning};
    bool succeeded = simulation_run(model, &options, &sink, error) &&
                     write_samples(&recorder, error) &&
                     (fflush(recording->file) == 0 || fail_to_keep(error));
    buffer_free(&recorder.samples);
    return succeeded;
}

static bool read_sample(const Recording *recording, Sample *sample)
{
    return fread(sample, sizeof *sample, 1, recording->file) == 1;
}

static void measure(Separation *separation, const Sample *first, const Sample *second)
{
    for (Quantity quantity = 0; quantity < QUANTITIES; quantity++) {
        double distance =
            vec3_length(vec3_sub(first->vectors[quantity], second->vectors[quantity]));
        if (quantity == OF_POSITION && distance > separation->largest[quantity]) {
            separation->body = first->body;
            separation->time = first->time;
        }
        separation->largest[quantity] = greater(separation->largest[quantity], distance);
    }
}

Separation recording_compare(const Recording *first, const Recording *second)
{
    Separation separation = {0};
    Sample a, b;
    fseek(first->file, 0, SEEK_SET);
    fseek(second->file, 0, SEEK_SET);
    bool has_a = read_sample(first, &a), has_b = read_sample(second, &b);
    while (has_a || has_b) {
        int order = has_a && has_b ? compare_samples(&a, &b) : has_b - has_a;
        if (order == 0) {
            measure(&separation, &a, &b);
        } else {
            separation.unpaired++;
            separation.strays += !(order < 0 ? a : b).is_last;
        }
        if (order <= 0)
            has_a = read_sample(first, &a);
        if (order >= 0)
            has_b = read_sample(second, &b);
    }
    return separation;
}

void recording_free(Recording *recording)
{
    if (recording->file)
        fclose(recording->file);
}
