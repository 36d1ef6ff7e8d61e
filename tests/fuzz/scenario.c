/* Loads a scenario and, if it is small, takes its first steps. */
#include "scenario/scenario.h"
#include "base/memory.h"
#include "base/random.h"
#include "fuzz/fuzz.h"
#include "sim/simulation.h"

#include <ctype.h>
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

/* NOLINTBEGIN: libFuzzer's names. */
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
/* NOLINTEND */

static const char *const values[] = {
    "0",
    "1",
    "-1",
    "0.5",
    "3",
    "-7",
    "100",
    "1e6",
    "1e-9",
    "1e15",
    "1e300",
    "-1e300",
    "1e-320",
    "null",
    "[]",
    "{}",
    "\"t\"",
    "\"1-t\"",
    "\"i\"",
    "\"z\"",
    "\"-vz\"",
    "\"1/x\"",
    "\"sqrt(vx)\"",
    "\"sign(vz)\"",
    "\"z<1?20:0\"",
    "\"floor(x)\"",
    "\"abs(x)+abs(y)\"",
    "\"max(x,-y,0)\"",
    "\"hypot(x,y)\"",
    "\"sqrt(1-x^2)\"",
    "\"t==1\"",
    "\"speed^2\"",
    "\"normal(1,1)\"",
    "\"lognormal(0,1)\"",
    "\"g7(mach)\"",
    "\"us1976_density(z*mile)\"",
    "\"max(0,1-age)\"",
    "\"air_mach>1\"",
    "\"altitude\"",
    "\"latitude\"",
    "\"abs(longitude)\"",
    "90",
    "\"distance\"",
    "\"1/distance\"",
    "\"distance_rate\"",
    "\"other.mass\"",
    "\"body1.x\"",
    "\"body1.distance\"",
    "\"total(mass)\"",
    "\"total_energy\"",
    "\"highest(az)\"",
    "\"lowest(body1.distance)\"",
    "\"integral(z>0)\"",
    "\"integral(highest(speed))\"",
    "\"potential_energy\"",
    "\"friction_work\"",
    "\"impact_work\"",
    "\"line_tension\"",
    "\"other.vx\"",
    "\"radius+other.radius\"",
};

/* Most changes to bytes only break the JSON, so two in three replace a number instead. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    const char *value = values[random_mix(seed, 0) % COUNT_OF(values)];
    size_t start = size ? random_mix(seed, 1) % size : 0, length = strlen(value);
    while (start < size && !(start && strchr("[ ,:", bytes[start - 1]) && isdigit(bytes[start])))
        start++;
    size_t end = start;
    while (end < size && strchr("0123456789.e-", bytes[end]))
        end++;
    if (seed % 3 == 0 || start == size || size + length > room)
        return LLVMFuzzerMutate(bytes, size, room);
    memmove(bytes + start + length, bytes + end, size - end);
    for (size_t index = 0; index < length; index++)
        bytes[start + index] = value[index];
    return size - (end - start) + length;
}
