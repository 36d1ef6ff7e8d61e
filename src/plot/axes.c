#include "plot/reading.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

static const char *const positions[] = {"x", "y", "z"};

static bool is_result(const Sheet *sheet, const char *name)
{
    if (sheet->kind == SHEET_STATISTICS)
        return text_ends_with(name, "_mean");
    return strcmp(name, "run") != 0 && strcmp(name, "step") != 0 &&
           !sheet_column(sheet, name)->is_parameter;
}

static const SheetColumn *finest_grid(const Sheet *sheet)
{
    const SheetColumn *finest = NULL;
    int most = 1;
    FOR_EACH (column, sheet->columns) {
        int size = (*column)->is_parameter ? parameters_grid_size(sheet, *column) : 0;
        if (size > most) {
            most = size;
            finest = *column;
        }
    }
    return finest;
}

/* The coordinate that varies most, or NULL. */
static const char *widest_position(const Sheet *sheet, const char *taken)
{
    const char *widest = NULL, *suffix = sheet->kind == SHEET_STATISTICS ? "_mean" : "";
    double most = 0;
    for (int axis = 0; axis < COUNT_OF(positions); axis++) {
        const char *name = arena_format(sheet->arena, "%s%s", positions[axis], suffix);
        double width = sheet_spread(sheet, sheet_column(sheet, name));
        if (width > most && !(taken && strcmp(name, taken) == 0)) {
            most = width;
            widest = name;
        }
    }
    return widest;
}

static const char *main_result(const Sheet *sheet, const char *taken)
{
    const char *widest = widest_position(sheet, taken);
    if (widest)
        return widest;
    const SheetColumn *first = NULL;
    FOR_EACH (column, sheet->columns) {
        const char *name = (*column)->name;
        if (!is_result(sheet, name) || (taken && strcmp(name, taken) == 0))
            continue;
        if (sheet_spread(sheet, *column) > 0)
            return name;
        first = first ? first : *column;
    }
    return first ? first->name : NULL;
}

/* For a study without a grid: its first random draw, or else the run's number. */
static const char *random_cause(const Sheet *sheet)
{
    FOR_EACH (column, sheet->columns)
        if ((*column)->is_parameter && sheet_spread(sheet, *column) > 0)
            return (*column)->name;
    return sheet_column(sheet, "run") ? "run" : NULL;
}

static void set_y(Arena *arena, PlotAxes *axes, const char *name)
{
    axes->y = arena_copy(arena, &name, 1, sizeof name);
    axes->y_count = name != NULL;
}

static bool choose_for_sweep(const Sheet *sheet, bool is_scatter, PlotAxes *axes, Error *error)
{
    const SheetColumn *grid = axes->x || is_scatter ? NULL : finest_grid(sheet);
    if (grid)
        axes->x = grid->name;
    const char *first = widest_position(sheet, NULL), *second = widest_position(sheet, first);
    if (!axes->x && !axes->y_count && second) {
        /* A map of where they land. */
        bool is_in_order = strcmp(first, second) < 0;
        axes->x = is_in_order ? first : second;
        set_y(sheet->arena, axes, is_in_order ? second : first);
    } else if (!axes->x) {
        axes->x = is_scatter ? main_result(sheet, axes->y_count ? axes->y[0] : NULL)
                             : random_cause(sheet);
    }
    if (!axes->y_count)
        set_y(sheet->arena, axes, main_result(sheet, axes->x));
    if (!axes->x && sheet->kind == SHEET_STATISTICS)
        return FAIL_INPUT(
            error, "%s: statistics are drawn over a --vary; to draw each run, leave out --stats",
            sheet->name);
    return (axes->x && axes->y_count) ||
           FAIL_INPUT(error, "%s: nothing varies in this sweep; choose columns with -x and -y",
                      sheet->name);
}

static const char *number_the_rows(Sheet *sheet)
{
    SheetColumn *numbers = sheet_add_column(sheet, "row", "");
    for (int row = 0; row < sheet->row_count; row++)
        numbers->values[row] = (double)sheet->ordinals[row] + 1;
    return numbers->name;
}

/* Without a time, the first column stands for it, unless that leaves nothing to draw. */
static const char *usual_abscissa(Sheet *sheet, PlotAxes axes)
{
    const SheetColumn *clock = sheet->time ? sheet->time : sheet_column(sheet, "step");
    if (!clock && sheet->columns.count > 1)
        FOR_EACH (column, sheet->columns)
            if (!(axes.y_count && *column == sheet_column(sheet, axes.y[0])) &&
                (!clock || (*column)->source < clock->source))
                clock = *column;
    return clock && sheet->columns.count > 1 ? clock->name : number_the_rows(sheet);
}

/* The height if it changes, whichever way is up, and otherwise whatever does. */
static const char *usual_ordinate(const Sheet *sheet, const char *x)
{
    const SheetColumn *taken = sheet_column(sheet, x), *still = NULL;
    for (int axis = COUNT_OF(positions) - 1; axis >= 0; axis--) {
        const SheetColumn *column = sheet_column(sheet, positions[axis]);
        if (column && column != taken && sheet_spread(sheet, column) > 0)
            return column->name;
        still = still || column == taken ? still : column;
    }
    const char *other = main_result(sheet, taken ? taken->name : x);
    if (still && !(other && sheet_spread(sheet, sheet_column(sheet, other)) > 0))
        return still->name;
    return other ? other : sheet->columns.items[0]->name;
}

static void choose_for_trajectory(Sheet *sheet, bool wants_map, PlotAxes *axes)
{
    if (!axes->x && !axes->y_count && wants_map) {
        const char *height = widest_position(sheet, "x");
        axes->x = height ? widest_position(sheet, height) : NULL;
    }
    if (!axes->x)
        axes->x = usual_abscissa(sheet, *axes);
    if (!axes->y_count)
        set_y(sheet->arena, axes, usual_ordinate(sheet, axes->x));
}

bool axes_read_and_choose(Sheet *sheet, const PlotOptions *options, PlotAxes *axes, Error *error)
{
    if (options->histogram && !reading_require(sheet, options->histogram, error))
        return FAIL_AT(error, "--histogram");
    if (axes->x && !reading_require(sheet, axes->x, error))
        return FAIL_AT(error, "-x");
    for (int index = 0; index < axes->y_count; index++)
        if (!reading_require(sheet, axes->y[index], error))
            return FAIL_AT(error, "-y");
    if (!options->histogram && !(axes->y_count && (axes->x || sheet->time)))
        reading_include_all(sheet);
    if (!reading_finish(sheet, options, error))
        return false;
    if (sheet_is_study(sheet))
        parameters_mark(sheet);
    if (options->histogram) {
        axes->x = options->histogram;
        return true;
    }
    if (sheet_is_study(sheet))
        return choose_for_sweep(sheet, options->ellipses.count > 0, axes, error);
    choose_for_trajectory(sheet, options->ellipses.count || options->format == PLOT_GIF, axes);
    return true;
}
