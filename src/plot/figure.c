#include "plot/figure.h"

#include "base/text.h"
#include "plot/reading.h"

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

const char *figure_label(Arena *arena, const char *name, const char *unit)
{
    return *unit ? arena_format(arena, "%s (%s)", name, unit) : name;
}

/* Columns whose units are not known may have any, so they share no panel. */
static const char *unit_key(const Figure *figure, const SheetColumn *column)
{
    return *column->unit ? column->unit : arena_format(figure->arena, "that of %s", column->name);
}

static Panel *panel_of(const Figure *figure, const SheetColumn *column)
{
    FOR_EACH (panel, figure->panels)
        if (strcmp(panel->unit, unit_key(figure, column)) == 0)
            return panel;
    return NULL;
}

static const char *names_in(const Figure *figure, const Panel *panel, const Sheet *sheet,
                            PlotAxes axes)
{
    const char *names = "";
    for (int index = 0; index < axes.y_count; index++) {
        const SheetColumn *y = sheet_column(sheet, axes.y[index]);
        if (panel_of(figure, y) == panel)
            names = join(figure->arena, names, y->name);
    }
    return names;
}

void figure_add_panels(Figure *figure, const Sheet *sheet, PlotAxes axes)
{
    const SheetColumn *x = sheet_column(sheet, axes.x);
    figure->x_label = figure_label(figure->arena, x->name, x->unit);
    figure->x_is_time = x == sheet->time || strcmp(x->name, "t") == 0;
    bool is_map = x->is_place;
    for (int index = 0; index < axes.y_count; index++)
        is_map &= sheet_column(sheet, axes.y[index])->is_place;
    for (int index = 0; index < axes.y_count; index++) {
        const SheetColumn *y = sheet_column(sheet, axes.y[index]);
        if (panel_of(figure, y))
            continue;
        LIST_PUSH(figure->arena, figure->panels,
                  (Panel){.unit = unit_key(figure, y), .wanted = BOX_EMPTY, .is_map = is_map});
        Panel *panel = panel_of(figure, y);
        panel->label = figure_label(figure->arena, names_in(figure, panel, sheet, axes), y->unit);
    }
}

/* A curve over one parameter splits by each other parameter that does not follow from those
 * before it. If rows still share a place on it, they are random draws, and are not joined. */
static Grouping group_rows(const Sheet *sheet, const SheetColumn *x)
{
    Grouping grouping = {.groups = sheet_body_groups(sheet),
                         .is_curve = parameters_is_varied(sheet, x)};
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

/* The 5th or 95th percentile that goes with a column of means or medians, or NULL. */
static const SheetColumn *percentile(const Sheet *sheet, const char *column, int percent)
{
    if (sheet->kind != SHEET_STATISTICS ||
        !(text_ends_with(column, "_mean") || text_ends_with(column, "_p50")))
        return NULL;
    int length = (int)(strrchr(column, '_') - column);
    return sheet_column(sheet, arena_format(sheet->arena, "%.*s_p%d", length, column, percent));
}

/* One column of one sheet. */
typedef struct {
    const Sheet *sheet;
    const Grouping *grouping;
    const SheetColumn *x, *y, *low, *high;
    const char *name;
    bool is_overlay;
} Layer;

static Style style_of(const Layer *layer)
{
    const Grouping *grouping = layer->grouping;
    bool is_sparse = layer->sheet->row_count / grouping->groups.count <= FEW_POINTS;
    if (layer->low && layer->high && grouping->is_curve)
        return STYLE_RANGES;
    if (layer->is_overlay)
        return grouping->is_joined && !is_sparse ? STYLE_LINE : STYLE_RINGS;
    if (!grouping->is_joined)
        return STYLE_POINTS;
    if (!grouping->is_curve)
        return STYLE_PATH;
    return is_sparse ? STYLE_MARKED_LINE : STYLE_LINE;
}

static const double *values_at(Arena *arena, const SheetColumn *column, RowList rows)
{
    double *values = column ? ARENA_NEW(arena, double, rows.count) : NULL;
    for (int index = 0; values && index < rows.count; index++)
        values[index] = column->values[rows.items[index]];
    return values;
}

static bool add_layer(Arena *arena, Panel *panel, const Layer *layer, const RowList *lists)
{
    bool has_point = false;
    for (const RowList *rows = lists; rows < lists + layer->grouping->groups.count; rows++) {
        Series series = {series_name(layer->sheet, layer->grouping, rows->items[0]),
                         layer->name,
                         style_of(layer),
                         .is_overlay = layer->is_overlay,
                         .points = {ARENA_NEW(arena, Point, rows->count), rows->count},
                         .times = values_at(arena, layer->sheet->time, *rows),
                         .low = values_at(arena, layer->low, *rows),
                         .high = values_at(arena, layer->high, *rows)};
        for (int index = 0; index < rows->count; index++) {
            int row = rows->items[index];
            series.points.items[index] = (Point){layer->x->values[row], layer->y->values[row]};
            has_point |= !point_is_gap(series.points.items[index]);
        }
        if (series.style == STYLE_RANGES)
            series.column = join(arena, series.column, "bars from 5% to 95%");
        LIST_PUSH(arena, panel->series, series);
    }
    return has_point || !layer->sheet->row_count;
}

bool figure_add_series(Figure *figure, const Sheet *first, const Sheet *sheet, PlotAxes axes,
                       Error *error)
{
    const SheetColumn *x = sheet_column(sheet, axes.x);
    Grouping grouping = group_rows(sheet, x);
    /* A run's last rows come apart from its events, and an animation looks rows up by time. */
    bool keeps_order = sheet->file && figure->options->format != PLOT_GIF;
    const SheetColumn *key = grouping.is_curve ? x : keeps_order ? NULL : sheet->time;
    const RowList *lists = sheet_gather(figure->arena, sheet, grouping.groups, key);
    const char *slash = strrchr(sheet->name, '/'), *file_name = slash ? slash + 1 : sheet->name;
    figure->was_thinned |= sheet->file && sheet->stride > 1;
    for (int index = 0; index < axes.y_count; index++) {
        const SheetColumn *y = sheet_column(sheet, axes.y[index]);
        const SheetColumn *original = sheet_column(first, axes.y[index]);
        if (!y)
            continue;
        if (!sheet_check(x, error) || !sheet_check(y, error))
            return false;
        Panel *panel = panel_of(figure, original);
        bool is_alone = strcmp(names_in(figure, panel, first, axes), original->name) == 0;
        Layer layer = {
            sheet,
            &grouping,
            x,
            y,
            percentile(sheet, y->name, 5),
            percentile(sheet, y->name, 95),
            join(figure->arena, is_alone ? "" : original->name, sheet == first ? "" : file_name),
            sheet != first};
        if (!add_layer(figure->arena, panel, &layer, lists))
            return FAIL_INPUT(error, "%s: no row has numbers for both \"%s\" and \"%s\"",
                              sheet->name, x->name, y->name);
    }
    return true;
}
