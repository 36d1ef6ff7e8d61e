#include "base/order.h"
#include "plot/drawing.h"
#include "plot/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Up to here each point of a series can have a mark. */
enum { FEW_POINTS = 100 };

/* How rows become series. */
typedef struct {
    Groups groups;
    LIST(const SheetColumn *) parameters; /* Those that differ between groups. */
    bool is_curve, is_joined;
} Grouping;

static const char *join(Arena *arena, const char *first, const char *second)
{
    return arena_format(arena, "%s%s%s", first, *first && *second ? ", " : "", second);
}

/* Neighbours with one unit share it: "x, z (m), vz (m/s)". */
static const char *axis_label(const Sheet *sheet, const char *const *names, int count)
{
    const char *label = "";
    for (int index = 0; index < count; index++) {
        const SheetColumn *column = sheet_column(sheet, names[index]);
        const char *unit = column->is_parameter ? "" : units_of(column->name);
        bool is_shared = index + 1 < count && strcmp(unit, units_of(names[index + 1])) == 0;
        label = join(sheet->arena, label, column->name);
        if (*unit && !is_shared)
            label = arena_format(sheet->arena, "%s (%s)", label, unit);
    }
    return label;
}

static bool is_coordinate(const char *name)
{
    return strlen(name) == 1 && strchr("xyz", *name);
}

void figure_label(Figure *figure, const Sheet *sheet, PlotAxes axes)
{
    figure->x_label = axis_label(sheet, &axes.x, 1);
    figure->y_label = axis_label(sheet, axes.y, axes.y_count);
    figure->is_map = axes.y_count == 1 && is_coordinate(axes.x) && is_coordinate(axes.y[0]);
}

/* A curve over one parameter splits by each other parameter that does not follow from those
 * before it. If rows still share a place on it, they are random draws, and are not joined. */
static Grouping group_rows(const Sheet *sheet, const SheetColumn *x)
{
    Grouping grouping = {.groups = sheet_body_groups(sheet), .is_curve = axes_is_varied(sheet, x)};
    if (!grouping.is_curve) {
        grouping.is_joined =
            sheet->kind == SHEET_TRAJECTORY && grouping.groups.count < sheet->row_count;
        return grouping;
    }
    Groups places = sheet_split(sheet, grouping.groups, x);
    FOR_EACH (column, sheet->columns) {
        if (!(*column)->is_parameter || places.count == sheet->row_count)
            continue;
        Groups finer = sheet_split(sheet, places, *column);
        if (finer.count == places.count)
            continue;
        places = finer;
        grouping.groups = sheet_split(sheet, grouping.groups, *column);
        LIST_PUSH(sheet->arena, grouping.parameters, *column);
    }
    grouping.is_joined = places.count == sheet->row_count &&
                         grouping.groups.count < sheet->row_count &&
                         sheet->row_count / grouping.groups.count <= 10 * FEW_POINTS;
    return grouping;
}

typedef struct {
    double x;
    int row;
} Position;

static int compare_positions(const void *first, const void *second)
{
    const Position *a = first, *b = second;
    return a->x != b->x ? ORDER_OF(a->x, b->x) : ORDER_OF(a->row, b->row);
}

static void sort_along(Arena *arena, int *rows, int count, const double *x)
{
    Position *positions = ARENA_NEW(arena, Position, count);
    for (int index = 0; index < count; index++)
        positions[index] = (Position){fmin(x[rows[index]], INFINITY), rows[index]};
    qsort(positions, count, sizeof *positions, compare_positions);
    for (int index = 0; index < count; index++)
        rows[index] = positions[index].row;
}

static const char *series_name(const Sheet *sheet, const Grouping *grouping, int row)
{
    bool needs_body = sheet->bodies.texts.count > 1 || !grouping->parameters.count;
    const char *name = needs_body ? sheet->bodies.texts.items[sheet->body_of_row[row]] : "";
    FOR_EACH (parameter, grouping->parameters)
        name = join(
            sheet->arena, name,
            arena_format(sheet->arena, "%s = %g", (*parameter)->name, (*parameter)->values[row]));
    return name;
}

static const Series *make_series(const Sheet *sheet, const Grouping *grouping, const double *x)
{
    Groups groups = grouping->groups;
    Series *series = ARENA_NEW(sheet->arena, Series, groups.count);
    int *rows = ARENA_NEW(sheet->arena, int, sheet->row_count);
    int *starts = ARENA_NEW(sheet->arena, int, groups.count + 1);
    for (int row = 0; row < sheet->row_count; row++)
        starts[groups.of_row[row] + 1]++;
    for (int group = 0; group < groups.count; group++)
        starts[group + 1] += starts[group];
    for (int row = 0; row < sheet->row_count; row++) {
        int group = groups.of_row[row];
        rows[starts[group] + series[group].row_count++] = row;
    }
    for (int group = 0; group < groups.count; group++) {
        int *own = rows + starts[group];
        if (grouping->is_curve)
            sort_along(sheet->arena, own, series[group].row_count, x);
        series[group].rows = own;
        series[group].name = series_name(sheet, grouping, own[0]);
    }
    return series;
}

static void set_style(Layer *layer, const Sheet *sheet, const Grouping *grouping, const char *y)
{
    const SheetColumn *low = sheet_column(sheet, axes_percentile_name(sheet, y, 5));
    const SheetColumn *high = sheet_column(sheet, axes_percentile_name(sheet, y, 95));
    bool is_sparse = layer->row_count / layer->series_count <= FEW_POINTS;
    if (low && high && grouping->is_curve) {
        layer->style = STYLE_RANGES;
        layer->low = low->values;
        layer->high = high->values;
    } else if (!grouping->is_joined || (layer->is_overlay && is_sparse)) {
        layer->style = STYLE_POINTS;
    } else {
        layer->style = grouping->is_curve && is_sparse ? STYLE_MARKED_LINE : STYLE_LINE;
    }
}

static bool has_point(const Layer *layer)
{
    for (int row = 0; row < layer->row_count; row++)
        if (!isnan(layer->x[row]) && !isnan(layer->y[row]))
            return true;
    return false;
}

bool figure_add(Figure *figure, const Sheet *sheet, PlotAxes axes, bool is_overlay, Error *error)
{
    const char *path = reader_name(reference_reader(sheet->file)), *slash = strrchr(path, '/');
    const char *file_name = slash ? slash + 1 : path, *origin = is_overlay ? file_name : "";
    const SheetColumn *x = sheet_column(sheet, axes.x);
    Grouping grouping = group_rows(sheet, x);
    const Series *series = make_series(sheet, &grouping, x->values);
    for (int index = 0; index < axes.y_count; index++) {
        const SheetColumn *y = sheet_column(sheet, axes.y[index]);
        if (!y)
            continue;
        Layer layer = {.name = join(sheet->arena, axes.y_count > 1 ? y->name : "", origin),
                       .x = x->values,
                       .y = y->values,
                       .is_overlay = is_overlay,
                       .series = series,
                       .series_count = grouping.groups.count,
                       .row_count = sheet->row_count};
        if (!has_point(&layer))
            return FAIL_INPUT(error, "%s: no row has numbers for both \"%s\" and \"%s\"", path,
                              x->name, y->name);
        set_style(&layer, sheet, &grouping, y->name);
        if (layer.style == STYLE_RANGES)
            layer.name = join(sheet->arena, layer.name, "bars from 5% to 95%");
        LIST_PUSH(sheet->arena, figure->layers, layer);
    }
    return true;
}
