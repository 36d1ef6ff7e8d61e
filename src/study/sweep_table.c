#include "study/sweep_table.h"

#include "base/ellipse.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/order.h"
#include "study/parcel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STATISTIC_COUNT = 9, ELLIPSE_PERCENT = 95 };
enum { MEAN, DEVIATION, FIRST_PERCENTILE };

static const struct {
    const char *name;
    int percent;
} statistics[STATISTIC_COUNT] = {
    {"mean", 0}, {"sd", 0},   {"min", 0},  {"p5", 5},    {"p25", 25},
    {"p50", 50}, {"p75", 75}, {"p95", 95}, {"max", 100},
};

static double percentile(const double *sorted, size_t count, int percent)
{
    size_t below = (count - 1) * percent / 100, hundredths = (count - 1) * percent % 100;
    if (!hundredths)
        return sorted[below];
    return sorted[below] + (sorted[below + 1] - sorted[below]) * ((double)hundredths / 100);
}

/* Sorts the values. The deviation is the sample's, with n - 1, and a percentile is linear between
 * the two nearest ranks. A statistic that needs more values than there are is NaN. */
static void statistics_compute(double *values, size_t count, double results[STATISTIC_COUNT])
{
    for (int statistic = 0; statistic < STATISTIC_COUNT; statistic++)
        results[statistic] = NAN;
    if (!count)
        return;
    qsort(values, count, sizeof *values, order_of_doubles);
    for (int statistic = FIRST_PERCENTILE; statistic < STATISTIC_COUNT; statistic++)
        results[statistic] = percentile(values, count, statistics[statistic].percent);

    /* Summing offsets from the middle keeps a small spread around a large value, and gives equal
     * values their own mean exactly. */
    double middle = values[count / 2], sum = 0, squares = 0;
    for (size_t index = 0; index < count; index++)
        sum += values[index] - middle;
    double offset = sum / (double)count;
    for (size_t index = 0; index < count; index++)
        squares += (values[index] - middle - offset) * (values[index] - middle - offset);
    results[MEAN] = middle + offset;
    if (count > 1)
        results[DEVIATION] = sqrt(squares / (double)(count - 1));
}

static bool is_written_anyway(const Model *model, const Column *column)
{
    FOR_EACH (parameter, model->parameters)
        if (parameter->node == column->node && strcmp(parameter->name, column->label) == 0)
            return true;
    return false;
}

static bool may_have_many_bodies(const Model *model)
{
    const Graph *graph = model->scene.graph;
    const Group *first = model->groups.items;
    return model->groups.count > 1 || first->emitter || !graph_is_constant(graph, first->count) ||
           graph_value(graph, first->count) > 1;
}

static bool is_label_taken(const Model *model, const char *label)
{
    FOR_EACH (parameter, model->parameters)
        if (strcmp(parameter->name, label) == 0)
            return true;
    return strcmp(label, "run") == 0 || strcmp(label, "ended_by") == 0;
}

/* Columns that were not chosen for a sweep may not tell its lines apart, or may have the name of
 * something else on a line, as when `volume` is also the parameter that it starts from. */
static void choose_row_columns(SweepTable *table, Arena *arena)
{
    const Model *model = table->model;
    bool adapts = !table->layout.has_chosen_columns, has_body = false;
    FOR_EACH (column, model->columns)
        has_body |= column->kind == COLUMN_BODY;
    table->adds_body = adapts && !has_body && may_have_many_bodies(model);
    FOR_EACH (column, model->columns) {
        Column own = *column;
        if (adapts && is_label_taken(model, own.label))
            own.label = arena_format(arena, "final_%s", own.label);
        if (!is_written_anyway(model, column))
            LIST_PUSH(arena, table->columns, own);
    }
}

static bool find_ellipse_column(SweepTable *table, int side, Error *error)
{
    const char *label = table->layout.ellipse[side];
    for (int column = 0; column < table->columns.count; column++) {
        table->ellipse_columns[side] = column;
        if (strcmp(table->columns.items[column].label, label) == 0)
            return true;
    }
    Buffer known = {0};
    FOR_EACH (column, table->columns)
        buffer_format(&known, "%s%s", known.size ? "," : "", column->label);
    error_set(error, ERROR_INPUT,
              "--ellipse: \"%.80s\" is not among the sweep's numeric columns (%.600s); choose one "
              "of those, or list it in --columns",
              label, known.size ? known.bytes : "none");
    buffer_free(&known);
    return false;
}

typedef LIST(const char *) Labels;

static void label_rows(const SweepTable *table, Arena *arena, Labels *labels)
{
    LIST_PUSH(arena, *labels, "run");
    FOR_EACH (parameter, table->model->parameters)
        LIST_PUSH(arena, *labels, parameter->name);
    if (table->adds_body)
        LIST_PUSH(arena, *labels, is_label_taken(table->model, "body") ? "final_body" : "body");
    FOR_EACH (column, table->columns)
        LIST_PUSH(arena, *labels, column->label);
    LIST_PUSH(arena, *labels, "ended_by");
}

static void label_summaries(const SweepTable *table, Arena *arena, Labels *labels)
{
    FOR_EACH (axis, table->grid->axes)
        LIST_PUSH(arena, *labels, axis->name);
    LIST_PUSH(arena, *labels, "count");
    LIST_PUSH(arena, *labels, "missed");
    LIST_PUSH(arena, *labels, "failed");
    FOR_EACH (column, table->columns)
        for (int statistic = 0; statistic < STATISTIC_COUNT; statistic++)
            LIST_PUSH(arena, *labels,
                      arena_format(arena, "%s_%s", column->label, statistics[statistic].name));
    if (table->layout.ellipse[0]) {
        LIST_PUSH(arena, *labels, "ellipse_major");
        LIST_PUSH(arena, *labels, "ellipse_minor");
        LIST_PUSH(arena, *labels, "ellipse_angle");
    }
}

static bool write_header(const SweepTable *table, Arena *arena, Buffer *text, Error *error)
{
    Labels labels = {0};
    (table->layout.kind == SWEEP_ROWS ? label_rows : label_summaries)(table, arena, &labels);
    Names seen = {.arena = arena};
    for (int index = 0; index < labels.count; index++) {
        if (names_index(&seen, labels.items[index]) != index)
            return FAIL_INPUT(error,
                              "%s: the sweep would have two columns called \"%s\"; give the "
                              "parameter or the column another name",
                              table->model->name, labels.items[index]);
        csv_put_text(labels.items[index], text);
    }
    csv_end_line(text);
    return true;
}

bool sweep_table_start(SweepTable *table, Arena *arena, Buffer *text, Error *error)
{
    const Model *model = table->model;
    if (table->layout.kind == SWEEP_ROWS)
        choose_row_columns(table, arena);
    else
        FOR_EACH (column, model->columns)
            if (column->kind != COLUMN_BODY)
                LIST_PUSH(arena, table->columns, *column);
    table->format = csv_format_create(arena, model, table->columns, table->layout.digits);
    table->sought_event = parcel_sought_event(model);
    table->samples = ARENA_NEW(arena, Buffer, table->columns.count);
    if (table->layout.ellipse[0] &&
        !(find_ellipse_column(table, 0, error) && find_ellipse_column(table, 1, error)))
        return false;
    return table->layout.kind == SWEEP_SENSITIVITY || write_header(table, arena, text, error);
}

void sweep_table_put_numbers(const SweepTable *table, const double *values, int count, Buffer *text)
{
    for (int index = 0; index < count; index++) {
        if (isfinite(values[index]))
            csv_put_number(table->format, values[index], text);
        else
            csv_put_text("", text);
    }
}

void sweep_table_write_run(const SweepTable *table, int64_t number, Run run, const Row *rows,
                           int row_count, Buffer *text)
{
    int parameter_count = table->model->parameters.count;
    double *parameters = memory_allocate(parameter_count, sizeof *parameters);
    model_parameter_values(table->model, run, parameters);
    for (const Row *row = rows; row < rows + row_count; row++) {
        csv_put_whole(number, text);
        sweep_table_put_numbers(table, parameters, parameter_count, text);
        if (table->adds_body)
            csv_put_body(table->format, row->body, text);
        for (int column = 0; column < table->columns.count; column++) {
            ColumnKind kind = table->columns.items[column].kind;
            if (kind == COLUMN_BODY)
                csv_put_body(table->format, row->body, text);
            else if (kind == COLUMN_STEP)
                csv_put_whole(row->step, text);
            else
                csv_put_number(table->format, row->values[column], text);
        }
        csv_put_text(row->ended_by, text);
        csv_end_line(text);
    }
    free(parameters);
}

bool sweep_table_is_miss(const SweepTable *table, const Row *row)
{
    return table->sought_event && strcmp(row->ended_by, table->sought_event) != 0;
}

void sweep_table_gather(SweepTable *table, const Row *row)
{
    if (sweep_table_is_miss(table, row)) {
        table->missed_count++;
        return;
    }
    table->count++;
    for (int column = 0; column < table->columns.count; column++)
        buffer_append(&table->samples[column], &row->values[column], sizeof(double));
}

void sweep_table_write_summary(SweepTable *table, Run run, Buffer *text)
{
    Ellipse ellipse = {0}; /* It goes first, as the statistics sort each column by itself. */
    if (table->layout.ellipse[0])
        ellipse = ellipse_of_points((double *)table->samples[table->ellipse_columns[0]].bytes,
                                    (double *)table->samples[table->ellipse_columns[1]].bytes,
                                    table->count, ELLIPSE_PERCENT);
    sweep_table_put_numbers(table, run.values, table->grid->axes.count, text);
    csv_put_whole(table->count, text);
    csv_put_whole(table->missed_count, text);
    csv_put_whole(table->failed_count, text);
    for (int column = 0; column < table->columns.count; column++) {
        double results[STATISTIC_COUNT];
        statistics_compute((double *)table->samples[column].bytes, table->count, results);
        sweep_table_put_numbers(table, results, STATISTIC_COUNT, text);
        table->samples[column].size = 0;
    }
    if (table->layout.ellipse[0])
        sweep_table_put_numbers(table, (double[]){ellipse.major, ellipse.minor, ellipse.angle}, 3,
                                text);
    csv_end_line(text);
    table->count = table->missed_count = table->failed_count = 0;
}

void sweep_table_free(SweepTable *table)
{
    for (int column = 0; column < table->columns.count; column++)
        buffer_free(&table->samples[column]);
}
