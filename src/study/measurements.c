#include "study/measurements.h"

#include "base/order.h"
#include "base/random.h"
#include "base/suggestion.h"
#include "verify/reference.h"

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
    if (source != NO_COLUMN && !is_taken(reading, source)) {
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

static bool read_point(Reading *reading, Error *error)
{
    Measurements *result = reading->result;
    int width = reading->sources.count;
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
    for (int column = 1; column < width; column++) {
        if (!read_value(reading, reading->sources.items[column], &point[column], error))
            return false;
        result->value_count += !isnan(point[column]);
    }
    return true;
}

static bool read_points(Reading *reading, Reader *reader, Error *error)
{
    Measurements *result = reading->result;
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
    size_t width = result->columns.count;
    qsort(result->values, result->count, width * sizeof(double), order_of_doubles);
    result->places = ARENA_NEW(reading->arena, double, result->count);
    for (int point = 0; point < result->count; point++)
        result->places[point] = result->values[point * width];
    return true;
}

bool measurements_read(Arena *arena, const Model *model, const MeasurementOptions *options,
                       Measurements *measurements, Error *error)
{
    Reader *reader = reader_open(options->path, error);
    if (!reader)
        return false;
    *measurements = (Measurements){.name = arena_text(arena, reader_name(reader))};
    Reading reading = {
        .arena = arena,
        .model = model,
        .options = options,
        .file = reference_create(arena, reader, options->maps.items, options->maps.count, error),
        .result = measurements,
        .body = options->body};
    bool succeeded =
        reading.file && choose_columns(&reading, error) && read_points(&reading, reader, error);
    reader_close(reader);
    return succeeded;
}

void measurements_rebind(Measurements *measurements, const Model *model)
{
    FOR_EACH (column, measurements->columns)
        *column = *find_known(model, column->label);
}

Measurements measurements_sample(Arena *arena, const Measurements *all, int count)
{
    size_t width = all->columns.count;
    Measurements sample = {.name = all->name,
                           .columns = all->columns,
                           .count = count,
                           .places = ARENA_NEW(arena, double, count),
                           .values = ARENA_NEW(arena, double, width *count)};
    sample.columns.items = arena_copy(arena, all->columns.items, width, sizeof(Column));
    for (int point = 0; point < count; point++) {
        /* An even stride could fall in step with an oscillation. */
        double share = (point + random_uniform(0, 0, point)) / count;
        const double *values = all->values + (size_t)(share * all->count) * width;
        memcpy(sample.values + point * width, values, width * sizeof *values);
        sample.places[point] = values[0];
        for (size_t column = 1; column < width; column++)
            sample.value_count += !isnan(values[column]);
    }
    return sample;
}
