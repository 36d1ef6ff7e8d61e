#include "study/measurements.h"

#include "base/number.h"
#include "base/order.h"
#include "base/suggestion.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    Arena *arena;
    const Model *model;
    const MeasurementOptions *options;
    const Reference *file;
    Measurements *result;
    LIST(int) sources; /* For each of the result's columns, the file's. */
    int body_source;
    const char *body; /* The name in the rows that are taken. */
} Reading;

/* The latest first, so that a label of the user's own wins, as it does in --columns. */
static const Column *find_known(const Model *model, const char *name)
{
    const Column *similar = NULL;
    for (int index = model->known_columns.count - 1; index >= 0; index--) {
        const Column *column = &model->known_columns.items[index];
        if (strcmp(column->label, name) == 0)
            return column;
        similar = strcasecmp(column->label, name) == 0 ? column : similar;
    }
    FOR_EACH (column, model->columns)
        if (strcmp(column->label, name) == 0)
            return column;
    return similar;
}

static bool is_taken(const Reading *reading, int source)
{
    FOR_EACH (taken, reading->sources)
        if (*taken == source)
            return true;
    return false;
}

static bool take_column(Reading *reading, const Column *column, bool is_required, Error *error)
{
    int source;
    if (!(is_required ? reference_require : reference_find)(reading->file, column->label, &source,
                                                            error))
        return false;
    bool is_wanted =
        source != NO_COLUMN &&
        (is_required || reference_column_kind(reading->file, source) != REFERENCE_SOURCE);
    if (is_wanted && !is_taken(reading, source)) {
        LIST_PUSH(reading->arena, reading->result->columns, *column);
        LIST_PUSH(reading->arena, reading->sources, source);
    }
    return true;
}

static bool refuse_column(const Model *model, const char *option, const char *name, Error *error)
{
    Suggestion suggestion = {.typed = name};
    FOR_EACH (column, model->known_columns)
        if (column->kind != COLUMN_BODY)
            suggestion_offer(&suggestion, column->label);
    return FAIL_INPUT(error, "%s: the simulation has no numeric column \"%.80s\"%s", option, name,
                      suggestion_text(&suggestion));
}

static bool choose_columns(Reading *reading, Error *error)
{
    const Model *model = reading->model;
    const MeasurementOptions *options = reading->options;
    const Column *by = find_known(model, options->by);
    if (!by || by->kind == COLUMN_BODY)
        return refuse_column(model, "--by", options->by, error);
    if (!take_column(reading, by, true, error))
        return FAIL_AT(error, "--by %s", by->label);
    Columns offered = options->uses_chosen_columns ? model->columns : model->known_columns;
    for (int index = offered.count - 1; index >= 0; index--) {
        const Column *column = &offered.items[index];
        if (column->kind != COLUMN_BODY && column->kind != COLUMN_STEP &&
            !take_column(reading, column, options->uses_chosen_columns, error))
            return false;
    }
    for (int source = 0; source < reference_column_count(reading->file); source++)
        if (reference_column_kind(reading->file, source) == REFERENCE_MAPPED &&
            !is_taken(reading, source) && !options->uses_chosen_columns)
            return refuse_column(model, "--map", reference_column_name(reading->file, source),
                                 error);
    if (reading->sources.count == 1)
        return FAIL_INPUT(error,
                          "%s has no column to fit besides \"%s\"; make one with --map, such as "
                          "--map 'z=height_ft*0.3048'",
                          reading->result->name, by->label);
    return reference_find(reading->file, "body", &reading->body_source, error);
}

static bool read_value(const Reading *reading, int source, double *value, Error *error)
{
    Cell cell;
    if (!reference_cell(reading->file, source, &cell, error))
        return false;
    *value = NAN;
    return (cell.text && !*cell.text) || reference_number(reading->file, source, value, error);
}

static int64_t current_line(const Reading *reading)
{
    return reader_line(reference_reader(reading->file));
}

/* A column of the user's own may be called speed and have a sign. */
static bool check_speed(const Reading *reading, const double *point, Error *error)
{
    for (int index = 0; index < reading->sources.count; index++) {
        const Column *column = &reading->result->columns.items[index];
        if (point[index] < 0 && column->node == reading->model->scene.body.speed &&
            strcmp(column->label, "speed") == 0)
            return reference_refuse_signed_speed(reading->file, current_line(reading), error);
    }
    return true;
}

/* A time comes only once, so such rows may be in any order. A height may come twice. */
static bool check_direction(const Reading *reading, double before, double place, Error *error)
{
    Measurements *result = reading->result;
    const Column *by = &result->columns.items[0];
    int direction = ORDER_OF(place, before);
    if (!direction || by->kind == COLUMN_TIME || by->node == reading->model->scene.body.age)
        return true;
    if (direction == -result->direction)
        return FAIL_INPUT(error,
                          "%s: line %" PRId64 ": %s turns back, from %s to %s; --by needs a column "
                          "that only rises or only falls, so fit by t, or put the rows in order",
                          result->name, current_line(reading), by->label, number_text(before).text,
                          number_text(place).text);
    result->direction = direction;
    return true;
}

/* Gives each point room for the cells of the maps that read parameters. */
static void find_formulas(Reading *reading)
{
    Measurements *result = reading->result;
    MapFormula *formulas = ARENA_NEW(reading->arena, MapFormula, result->columns.count);
    result->stride = result->columns.count;
    for (int column = 0; column < result->columns.count; column++) {
        formulas[column] = reference_formula(reading->file, reading->sources.items[column]);
        result->stride += formulas[column].cell_count;
        if (formulas[column].program)
            result->formulas = formulas;
    }
}

static void keep_cells(const Measurements *result, double *point)
{
    double *cells = point + result->columns.count;
    for (int column = 0; result->formulas && column < result->columns.count; column++)
        for (int cell = 0; cell < result->formulas[column].cell_count; cell++)
            *cells++ = result->formulas[column].cells[cell];
}

static bool read_point(Reading *reading, Error *error)
{
    Measurements *result = reading->result;
    int width = result->stride;
    if (reading->body_source != NO_COLUMN) {
        const char *body = reference_text(reading->file, reading->body_source);
        if (!reading->body)
            reading->body = arena_text(reading->arena, body);
        if (strcmp(body, reading->body) != 0)
            return reading->options->body ||
                   FAIL_INPUT(error, "%s has several bodies; choose one with --body", result->name);
    }
    result->values =
        arena_grow(reading->arena, result->values, result->count, width * sizeof(double));
    double *point = result->values + (size_t)result->count++ * width;
    if (!reference_number(reading->file, reading->sources.items[0], point, error))
        return false;
    for (int column = 1; column < result->columns.count; column++) {
        if (!read_value(reading, reading->sources.items[column], &point[column], error))
            return false;
        result->value_count += !isnan(point[column]);
    }
    keep_cells(result, point);
    return check_speed(reading, point, error) &&
           (result->count == 1 || check_direction(reading, point[-width], point[0], error));
}

static bool read_points(Reading *reading, Reader *reader, Error *error)
{
    Measurements *result = reading->result;
    find_formulas(reading);
    ReadResult outcome;
    while ((outcome = reader_next(reader, error)) == READ_ROW)
        if (!read_point(reading, error))
            return false;
    if (outcome != READ_END)
        return false;
    if (!result->value_count && reading->body_source != NO_COLUMN && reading->options->body)
        return FAIL_INPUT(error, "%s has no measurements of the body \"%s\"", result->name,
                          reading->body);
    if (!result->value_count)
        return FAIL_INPUT(error, "%s has no measurements", result->name);
    if (!result->direction)
        qsort(result->values, result->count, result->stride * sizeof(double), order_of_doubles);
    return true;
}

static bool is_compared(const Reading *reading, int source)
{
    for (int column = 0; column < reading->sources.count; column++)
        if (reading->sources.items[column] == source)
            return measurements_has_values(reading->result, column);
    return false;
}

static void note_left_out(const Reading *reading)
{
    Arena *arena = reading->arena;
    Measurements *result = reading->result;
    const char *titles = reader_titles_note(reference_reader(reading->file));
    if (titles)
        LIST_PUSH(arena, result->notes, arena_text(arena, titles));
    if (reading->options->uses_chosen_columns)
        return;
    Buffer names = {0};
    for (int source = 0; source < reference_column_count(reading->file); source++)
        if (!is_compared(reading, source) && source != reading->body_source &&
            reference_column_kind(reading->file, source) != REFERENCE_SOURCE)
            buffer_format(&names, "%s%.80s", names.size ? ", " : "",
                          reference_column_label(reading->file, source));
    if (names.size)
        LIST_PUSH(arena, result->notes,
                  arena_format(arena, "not compared in %s: %s", result->name, names.bytes));
    buffer_free(&names);
}

static MapParameters list_parameters(Arena *arena, const Model *model, const double *varied)
{
    int count = model->parameters.count;
    const char **names = ARENA_NEW(arena, const char *, count);
    double *values = ARENA_NEW(arena, double, count);
    for (int index = 0; index < count; index++)
        names[index] = model->parameters.items[index].name;
    model_parameter_values(model, (Run){.values = varied}, values);
    return (MapParameters){names, values, count};
}

bool measurements_read(Arena *arena, const Model *model, const MeasurementOptions *options,
                       Measurements *measurements, Error *error)
{
    Reader *reader = reader_open(options->path, FOR_NUMBERS, error);
    if (!reader)
        return false;
    *measurements = (Measurements){.name = arena_text(arena, reader_name(reader))};
    Reading reading = {
        .arena = arena,
        .model = model,
        .options = options,
        .file = reference_create_with(arena, reader, options->maps.items, options->maps.count,
                                      list_parameters(arena, model, options->varied), error),
        .result = measurements,
        .body = options->body};
    bool succeeded =
        reading.file && choose_columns(&reading, error) && read_points(&reading, reader, error);
    if (succeeded)
        note_left_out(&reading);
    reader_close(reader);
    return succeeded;
}

bool measurements_has_values(const Measurements *measurements, int column)
{
    size_t width = measurements->stride;
    for (int point = 0; point < measurements->count; point++)
        if (!isnan(measurements->values[point * width + column]))
            return true;
    return false;
}

void measurements_rebind(Measurements *measurements, const Model *model)
{
    FOR_EACH (column, measurements->columns)
        *column = *find_known(model, column->label);
}

/* Works out the maps of one point again. `inputs` has the parameters, and room for the cells.
 * Returns whether all values are finite. */
static bool remap(const Measurements *measurements, int parameter_count, double *inputs,
                  double *point)
{
    const double *cells = point + measurements->columns.count;
    for (int column = 0; column < measurements->columns.count; column++) {
        const MapFormula *formula = &measurements->formulas[column];
        memcpy(inputs + parameter_count, cells, formula->cell_count * sizeof *cells);
        cells += formula->cell_count;
        if (!formula->program || isnan(point[column]))
            continue;
        program_evaluate(formula->program, inputs, &point[column]);
        if (!isfinite(point[column]))
            return false;
    }
    return true;
}

static void sort_marks(Arena *arena, Points *points)
{
    struct {
        double place;
        int point;
    } *pairs = arena_allocate(arena, points->count, sizeof *pairs);
    bool is_sorted = true;
    for (int point = 0; point < points->count; point++) {
        pairs[point].place = points_row(points, point)[0];
        pairs[point].point = point;
        is_sorted &= !point || pairs[point - 1].place <= pairs[point].place;
    }
    if (!is_sorted)
        qsort(pairs, points->count, sizeof *pairs, order_of_doubles);
    double *places = ARENA_NEW(arena, double, points->count);
    int *order = ARENA_NEW(arena, int, points->count);
    for (int mark = 0; mark < points->count; mark++) {
        places[mark] = pairs[mark].place;
        order[mark] = pairs[mark].point;
    }
    points->marks = (Marks){places, points->count};
    points->order = order;
}

Points measurements_points(Arena *arena, const Measurements *measurements, const Model *model,
                           const double *varied, int count)
{
    Points points = {measurements, count, .values = measurements->values};
    if (measurements->formulas) {
        size_t stride = measurements->stride;
        double *values = arena_copy(arena, measurements->values, count * stride, sizeof(double));
        double *inputs = ARENA_NEW(arena, double, model->parameters.count + stride);
        model_parameter_values(model, (Run){.values = varied}, inputs);
        points.values = values;
        for (int point = 0; point < count; point++)
            if (!remap(measurements, model->parameters.count, inputs, values + point * stride))
                return points;
    }
    sort_marks(arena, &points);
    return points;
}
