/* Loads a scenario and, if it is small, takes its first steps.
 *
 * Attachments may follow the JSON. Each starts with a line "~NAME", and is the file of that name,
 * or the value of the option --by or --at. */
#include "scenario/scenario.h"
#include "cli/marked_rows.h"
#include "fuzz/fuzz.h"
#include "fuzz/support/files.h"
#include "fuzz/support/mutator.h"
#include "sim/simulation.h"
#include "table/spelling.h"

#include <math.h>

enum { MOST_STEPS = 20, MOST_BODY_STEPS = 40, MOST_MARKS = 100 };
enum { MOST_BODIES = 200, MOST_ACCURATE_BODIES = 70 }; /* Pairs are found by cells from 64. */

/* NOLINTBEGIN: the names are libFuzzer's and the linker's. */
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *result, size_t room, unsigned seed);
const char *__wrap_source_path_beside(Arena *arena, const char *scenario, const char *name);
/* NOLINTEND */

typedef struct {
    const char *bytes;
    size_t size;
} Bytes;

static Bytes attachments; /* Of the input that is being run. */

/* How much comes before the next attachment. */
static size_t part_size(Bytes text)
{
    for (size_t size = 0; size + 1 < text.size; size++)
        if (text.bytes[size] == '\n' && text.bytes[size + 1] == '~')
            return size;
    return text.size;
}

static Bytes after(Bytes text, size_t size)
{
    return (Bytes){text.bytes + size, text.size - size};
}

/* Its bytes are NULL if there is none. */
static Bytes find_attachment(const char *name)
{
    size_t length = strlen(name);
    for (Bytes rest = attachments; rest.size;) {
        rest = after(rest, 2);
        Bytes part = {rest.bytes, part_size(rest)};
        if (part.size > length && memcmp(part.bytes, name, length) == 0 &&
            part.bytes[length] == '\n')
            return after(part, length + 1);
        rest = after(rest, part.size);
    }
    return (Bytes){0};
}

/* The linker sends every path that a scenario names here, so none leads out of the folder. */
const char *__wrap_source_path_beside(Arena *arena, const char *scenario, /* NOLINT */
                                      const char *name)
{
    (void)arena;
    (void)scenario;
    Bytes file = find_attachment(name);
    return file.bytes ? files_write(file.bytes, file.size, spelling_is_motor(name))
                      : files_missing();
}

static const char *find_option(Arena *arena, const char *name)
{
    Bytes value = find_attachment(name);
    if (!value.bytes)
        return NULL;
    char *text = arena_format(arena, "%.*s", (int)value.size, value.bytes);
    text[strcspn(text, "\n")] = '\0';
    return text;
}

static double body_count(const Plan *plan, int64_t steps)
{
    double bodies = (double)plan->listed_count;
    FOR_EACH (emitter, plan->emitters) {
        bodies += emitter->rate * plan_time(plan, steps);
        FOR_EACH (burst, emitter->bursts)
            bodies += (double)burst->count;
    }
    return bodies;
}

/* Cuts the run short, the more so the more bodies it has. False if it has too many. */
static bool make_small(Model *model)
{
    Plan plan;
    Error error;
    if (!plan_make(&model->arena, model, (Run){0}, &plan, &error))
        return true;
    double bodies = body_count(&plan, plan.steps < MOST_STEPS ? plan.steps : MOST_STEPS);
    double steps = lesser(MOST_STEPS, ceil(MOST_BODY_STEPS / greater(bodies, 1)));
    if ((double)plan.steps > steps)
        model->steps = graph_constant(model->scene.graph, steps);
    return bodies <= (model->scene.is_continuous ? MOST_ACCURATE_BODIES : MOST_BODIES);
}

typedef struct {
    const Model *model;
    const CsvFormat *format;
    MarkedRows marked;
    Buffer text;
} Writer;

static bool take_row(void *context, const Row *row, Error *error)
{
    Writer *writer = context;
    if (writer->marked.marks.count)
        return marked_rows_take_row(&writer->marked, row, error);
    const Columns *columns = &writer->model->columns;
    for (int column = 0; column < columns->count; column++)
        if (columns->items[column].kind == COLUMN_NUMBER && !isfinite(row->values[column]))
            abort();
    return true;
}

static bool take_event(void *context, const Event *event, Error *error)
{
    Writer *writer = context;
    if (!*event->name)
        return marked_rows_take_meeting(&writer->marked, &event->row, error);
    writer->text.size = 0;
    csv_write_event(writer->format, event, &writer->text);
    return true;
}

static void simulate(Arena *arena, const Model *model, Run run, bool logs_events)
{
    Writer writer = {model, .format = csv_format_create(arena, model, model->columns, 0)};
    /* As it is expendable, its steps share one budget of work, so a timeout means a hang. */
    SimulationOptions options = {&run, 1, model->columns, .is_expendable = true, .thread_count = 1};
    if (run.marks.count) {
        writer.marked = marked_rows_start(arena, model, writer.format, run.marks, model->columns);
        options.columns = writer.marked.columns;
        options.only_last_rows = model->scene.is_continuous;
        options.every = !model->scene.is_continuous;
        options.allows_non_finite = true;
    }
    Sink sink = {&writer, take_row, .event = logs_events || run.marks.count ? take_event : NULL};
    Error error = {0};
    if (!simulation_run(model, &options, &sink, &error))
        fuzz_require_message(&error);
    buffer_free(&writer.marked.text);
    buffer_free(&writer.text);
}

static void load_and_simulate(Arena *arena, const Source *source, bool logs_events)
{
    LoadOptions options = {.stop_at = find_option(arena, "--at"), .logs_events = logs_events};
    const char *by = find_option(arena, "--by");
    Run run = {0};
    Error error = {0};
    Model *model = !by || marked_rows_read_option(arena, by, &options.marked, &run.marks, &error)
                       ? scenario_load(source, &options, &error)
                       : NULL;
    if (!model)
        fuzz_require_message(&error);
    else if (run.marks.count <= MOST_MARKS && make_small(model))
        simulate(arena, model, run, logs_events);
    model_free(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Bytes input = {size ? (const char *)bytes : "", size};
    Source source = {.path = "scenario.json"};
    buffer_append(&source.text, input.bytes, part_size(input));
    *buffer_reserve(&source.text, 1) = '\0';
    attachments = after(input, source.text.size);
    Arena arena = {0};
    load_and_simulate(&arena, &source, size % 2);
    arena_free(&arena);
    source_free(&source);
    return 0;
}

/* NULL unless it starts with a JSON object. */
static cJSON *parse(Bytes input)
{
    cJSON *json = cJSON_ParseWithLength(input.bytes, part_size(input));
    if (cJSON_IsObject(json))
        return json;
    cJSON_Delete(json);
    return NULL;
}

/* Writes the JSON and then the input's attachments. Returns the size, or 0 if they do not fit. */
static size_t print(const cJSON *json, Bytes input, uint8_t *result, size_t room)
{
    char *text = cJSON_PrintUnformatted(json);
    Bytes rest = after(input, part_size(input));
    size_t length = strlen(text), size = length + rest.size;
    if (size <= room) {
        memmove(result + length, rest.bytes, rest.size);
        memcpy(result, text, size - rest.size);
    }
    free(text);
    return size <= room ? size : 0;
}

/* Most changes to bytes only break the JSON, so most changes are to its keys or the attachments. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    Bytes input = {(const char *)bytes, size};
    size_t start = part_size(input), changed = 0;
    if (start < size && size <= room && seed % 3 == 0)
        return start + LLVMFuzzerMutate(bytes + start, size - start, room - start);
    cJSON *json = seed % 8 ? parse(input) : NULL;
    if (json) {
        mutator_change(json, seed);
        changed = print(json, input, bytes, room);
    }
    cJSON_Delete(json);
    return changed ? changed : LLVMFuzzerMutate(bytes, size, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *result, size_t room, unsigned seed)
{
    Bytes input = {(const char *)bytes, size};
    cJSON *json = parse(input), *donor = parse((Bytes){(const char *)other, other_size});
    size_t changed = 0;
    if (json && donor) {
        mutator_graft(json, donor, seed);
        changed = print(json, input, result, room);
    }
    cJSON_Delete(json);
    cJSON_Delete(donor);
    return changed;
}
