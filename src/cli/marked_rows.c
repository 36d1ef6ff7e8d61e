#include "cli/marked_rows.h"

#include "base/number.h"
#include "study/grid.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MARKS = 1000000 };

/* The columns after those that are written. */
enum { EXTRA_MARKED, EXTRA_NUMBER, EXTRA_AGE, EXTRA_COUNT };

static int compare_numbers(const void *a, const void *b)
{
    return ORDER_OF(*(const double *)a, *(const double *)b);
}

bool marked_rows_read_option(Arena *arena, const char *text, const char **marked, Marks *marks,
                             Error *error)
{
    Grid grid = {.point_count = 1, .draw_count = 1};
    if (!grid_add_axis(arena, &grid, text, error))
        return false;
    if (grid.point_count > MOST_MARKS)
        return FAIL_INPUT(error, "that is more than a million values; use a larger STEP");
    double *values = ARENA_NEW(arena, double, grid.point_count);
    for (int64_t point = 0; point < grid.point_count; point++)
        grid_point(&grid, point, &values[point]);
    qsort(values, grid.point_count, sizeof *values, compare_numbers);
    *marked = grid.axes.items[0].name;
    *marks = (Marks){.values = values};
    for (int64_t point = 0; point < grid.point_count; point++)
        if (!point || values[point] > values[marks->count - 1])
            values[marks->count++] = values[point];
    return true;
}

MarkedRows marked_rows_start(Arena *arena, const Model *model, const CsvFormat *format, Marks marks,
                             Columns written)
{
    MarkedRows rows = {arena,
                       model,
                       format,
                       marks,
                       .groups = ARENA_NEW(arena, Passages, model->groups.count),
                       .values = ARENA_NEW(arena, double, written.count),
                       .pointers = ARENA_NEW(arena, const double *, written.count)};
    for (int column = 0; column < written.count; column++) {
        LIST_PUSH(arena, rows.columns, written.items[column]);
        rows.pointers[column] = &rows.values[column];
    }
    const Node extras[] = {model->histories.marked, model->histories.mark_number,
                           model->scene.body.age};
    for (int extra = 0; extra < EXTRA_COUNT; extra++)
        LIST_PUSH(arena, rows.columns, (Column){"--by", COLUMN_NUMBER, extras[extra]});
    return rows;
}

static int written_count(const MarkedRows *rows)
{
    return rows->columns.count - EXTRA_COUNT;
}

static Passage *passage_of(MarkedRows *rows, BodyId body)
{
    Passages *group = &rows->groups[body.group];
    while (group->count <= body.index)
        LIST_PUSH(rows->arena, *group, (Passage){0});
    Passage *passage = &group->items[body.index];
    if (!passage->has_had)
        passage->has_had = ARENA_NEW(rows->arena, bool, rows->marks.count);
    return passage;
}

/* The marked column shows the value that was asked for, without the rounding of the search. */
static bool write_once(MarkedRows *rows, Row row, int number, Error *error)
{
    const Histories *histories = &rows->model->histories;
    bool *has_had = &passage_of(rows, row.body)->has_had[number];
    if (*has_had)
        return true;
    *has_had = true;
    for (int index = 0; index < written_count(rows); index++) {
        const Column *column = &rows->columns.items[index];
        bool is_marked = column->node == histories->marked;
        rows->values[index] = is_marked ? rows->marks.values[number] : row.values[index];
        if (is_marked && column->kind == COLUMN_TIME)
            row.time = rows->marks.values[number];
        if (!isfinite(rows->values[index]))
            return FAIL_SIMULATION(error, "at t=%s: the column \"%s\" is not a finite number",
                                   number_text(row.time).text, column->label);
    }
    Rows one = {row.time > 0 ? row.step : 0, 1, &row.time, &row.body, NULL, rows->pointers};
    csv_write_rows(rows->format, &one, &rows->text);
    return true;
}

bool marked_rows_take_meeting(MarkedRows *rows, const Row *row, Error *error)
{
    return write_once(rows, *row, (int)row->values[written_count(rows) + EXTRA_NUMBER] - 1, error);
}

static bool write_between(MarkedRows *rows, const double *last, Row row, int number, Error *error)
{
    int count = written_count(rows);
    double left = row.values[count] - rows->marks.values[number];
    double share = left == 0 ? 0 : left / (row.values[count] - last[count]);
    for (int column = 0; column < count; column++)
        rows->values[column] = row.values[column] + share * (last[column] - row.values[column]);
    row.time += share * (last[count + 1] - row.time);
    row.values = rows->values;
    return write_once(rows, row, number, error);
}

bool marked_rows_take_row(MarkedRows *rows, const Row *row, Error *error)
{
    int count = written_count(rows);
    if (rows->model->scene.is_continuous && row->values[count + EXTRA_AGE] > 0)
        return true;
    Passage *passage = passage_of(rows, row->body);
    if (!passage->last) {
        passage->last = arena_copy(rows->arena, row->values, count + 2, sizeof(double));
        passage->last[count + 1] = row->time;
    }
    double *last = passage->last, from = last[count], to = row->values[count];
    int low = marks_below(rows->marks, lesser(from, to));
    int end = marks_below(rows->marks, nextafter(greater(from, to), INFINITY));
    for (int turn = 0; turn < end - low && !isnan(from + to); turn++)
        if (!write_between(rows, last, *row, from <= to ? low + turn : end - 1 - turn, error))
            return false;
    memcpy(last, row->values, (count + 1) * sizeof *last);
    last[count + 1] = row->time;
    return true;
}
