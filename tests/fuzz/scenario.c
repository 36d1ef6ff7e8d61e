/* Loads a scenario and, if it is small, takes its first steps. */
#include "scenario/scenario.h"
#include "fuzz/fuzz.h"
#include "sim/simulation.h"

#include <math.h>

enum { MOST_STEPS = 20, MOST_BODIES = 200 };

static bool is_small(Model *model)
{
    Plan plan;
    Error error;
    if (!plan_make(&model->arena, model, (Run){0}, &plan, &error))
        return true;
    if (plan.steps > MOST_STEPS) {
        plan.steps = MOST_STEPS;
        model->steps = graph_constant(model->scene.graph, MOST_STEPS);
    }
    double bodies = (double)plan.listed_count;
    FOR_EACH (emitter, plan.emitters) {
        bodies += emitter->rate * plan_time(&plan, plan.steps);
        FOR_EACH (burst, emitter->bursts)
            bodies += (double)burst->count;
    }
    return bodies <= MOST_BODIES;
}

static bool check_row(void *context, const Row *row, Error *error)
{
    (void)error;
    const Model *model = context;
    for (int column = 0; column < model->columns.count; column++)
        if (model->columns.items[column].kind == COLUMN_NUMBER && !isfinite(row->values[column]))
            abort();
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    /* Tables must find no file: this folder cannot exist, and absolute paths are passed over. */
    Source source = {.path = "/dev/null/scenario.json"};
    buffer_append(&source.text, bytes, size);
    *buffer_reserve(&source.text, 1) = '\0';
    if (strstr(source.text.bytes, "\"/") || strstr(source.text.bytes, "\"\\/")) {
        source_free(&source);
        return -1;
    }
    Error error = {0};
    Model *model = scenario_load(&source, &(LoadOptions){.logs_events = size % 2}, &error);
    if (!model) {
        fuzz_require_message(&error);
    } else if (is_small(model)) {
        SimulationOptions options = {.columns = model->columns, .thread_count = 1};
        if (!simulation_run(model, &options, &(Sink){model, .row = check_row}, &error))
            fuzz_require_message(&error);
    }
    model_free(model);
    source_free(&source);
    return 0;
}
