#include "plot/drawing.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* `--vary NAME=A,B,C` need not be in order. */
enum { LONGEST_UNORDERED_LIST = 6, LONGEST_TYPED_NUMBER = 12 };

static const char *const positions[] = {"x", "y", "z"};

const char *axes_percentile_name(const Sheet *sheet, const char *column, int percent)
{
    if (sheet->kind != SHEET_STATISTICS ||
        !(text_ends_with(column, "_mean") || text_ends_with(column, "_p50")))
        return "";
    return arena_format(sheet->arena, "%.*s_p%d", (int)(strrchr(column, '_') - column), column,
                        percent);
}

static bool include_percentiles(Sheet *sheet, const char *column, Error *error)
{
    return sheet_include(sheet, axes_percentile_name(sheet, column, 5), error) &&
           sheet_include(sheet, axes_percentile_name(sheet, column, 95), error);
}

static bool is_result(const Sheet *sheet, const char *name)
{
    if (sheet->kind == SHEET_STATISTICS)
        return text_ends_with(name, "_mean");
    const SheetColumn *column = sheet_column(sheet, name);
    return strcmp(name, "run") != 0 && strcmp(name, "body") != 0 && strcmp(name, "ended_by") != 0 &&
           !(column && column->is_parameter);
}

static bool include_results(Sheet *sheet, Error *error)
{
    for (int source = 0; source < reference_column_count(sheet->file); source++) {
        const char *name = reference_column_name(sheet->file, source);
        if (is_result(sheet, name) &&
            !(sheet_include(sheet, name, error) && include_percentiles(sheet, name, error)))
            return false;
    }
    return sheet_include(sheet, "run", error);
}

/* A spread that is only rounding, like that of the height at impact, counts as none. */
static double spread(const Sheet *sheet, const SheetColumn *column)
{
    double least = INFINITY, most = -INFINITY;
    for (int row = 0; column && row < sheet->row_count; row++) {
        least = fmin(least, column->values[row]);
        most = fmax(most, column->values[row]);
    }
    return most - least > 1e-9 * fmax(1, fabs(most)) ? most - least : 0;
}

/* Whether its values are short enough for someone to have typed them, as random draws are not. */
static bool looks_typed(const Sheet *sheet, const SheetColumn *parameter)
{
    for (int row = 0; row < sheet->row_count; row++)
        if (strlen(number_text(parameter->values[row]).text) > LONGEST_TYPED_NUMBER)
            return false;
    return true;
}

/* How many values a parameter takes on a grid, or 0 for a random draw. A grid brings up each new
 * value in order. */
static int grid_size(const Sheet *sheet, const SheetColumn *parameter)
{
    Groups groups = sheet_split(sheet, (Groups){0}, parameter);
    int rises = 0, seen = 1;
    double newest = parameter->values[0];
    for (int row = 1; row < sheet->row_count; row++) {
        if (groups.of_row[row] < seen)
            continue;
        rises += parameter->values[row] > newest;
        newest = parameter->values[row];
        seen++;
    }
    bool is_grid = rises == 0 || rises == seen - 1 ||
                   (seen <= LONGEST_UNORDERED_LIST && looks_typed(sheet, parameter)) ||
                   sheet->kind == SHEET_STATISTICS;
    return is_grid ? seen : 0;
}

bool axes_is_varied(const Sheet *sheet, const SheetColumn *column)
{
    return column->is_parameter && (grid_size(sheet, column) || looks_typed(sheet, column));
}

static const SheetColumn *finest_grid(const Sheet *sheet)
{
    const SheetColumn *finest = NULL;
    int most = 1;
    FOR_EACH (column, sheet->columns) {
        int size = (*column)->is_parameter ? grid_size(sheet, *column) : 0;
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
        double width = spread(sheet, sheet_column(sheet, name));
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
        if (spread(sheet, *column) > 0)
            return name;
        first = first ? first : *column;
    }
    return first ? first->name : NULL;
}

/* For a study without a grid: its first random draw, or else the run's number. */
static const char *random_cause(const Sheet *sheet)
{
    FOR_EACH (column, sheet->columns)
        if ((*column)->is_parameter && spread(sheet, *column) > 0)
            return (*column)->name;
    return sheet_column(sheet, "run") ? "run" : NULL;
}

static void set_y(Arena *arena, PlotAxes *axes, const char *name)
{
    axes->y = arena_copy(arena, &name, 1, sizeof name);
    axes->y_count = name != NULL;
}

static bool choose_for_sweep(const Sheet *sheet, PlotAxes *axes, Error *error)
{
    const SheetColumn *grid = axes->x ? NULL : finest_grid(sheet);
    if (grid)
        axes->x = grid->name;
    const char *first = widest_position(sheet, NULL), *second = widest_position(sheet, first);
    if (!axes->x && !axes->y_count && second) {
        /* A map of where they land. */
        bool is_in_order = strcmp(first, second) < 0;
        axes->x = is_in_order ? first : second;
        set_y(sheet->arena, axes, is_in_order ? second : first);
    } else if (!axes->x) {
        axes->x = random_cause(sheet);
    }
    if (!axes->y_count)
        set_y(sheet->arena, axes, main_result(sheet, axes->x));
    if (!axes->x && sheet->kind == SHEET_STATISTICS)
        return FAIL_INPUT(
            error, "%s: statistics are drawn over a --vary; to draw each run, leave out --stats",
            reader_name(reference_reader(sheet->file)));
    return (axes->x && axes->y_count) ||
           FAIL_INPUT(error, "%s: nothing varies in this sweep; choose columns with -x and -y",
                      reader_name(reference_reader(sheet->file)));
}

bool axes_read_and_choose(Sheet *sheet, PlotAxes *axes, Error *error)
{
    if (sheet->kind == SHEET_TRAJECTORY && !axes->x)
        axes->x = "t";
    if (sheet->kind == SHEET_TRAJECTORY && !axes->y_count)
        set_y(sheet->arena, axes, "z");
    if (axes->x && !sheet_require(sheet, axes->x, error))
        return FAIL_AT(error, "-x");
    for (int index = 0; index < axes->y_count; index++)
        if (!sheet_require(sheet, axes->y[index], error) ||
            !include_percentiles(sheet, axes->y[index], error))
            return FAIL_AT(error, "-y");
    if (axes->x && axes->y_count)
        return sheet_read(sheet, error);
    return include_results(sheet, error) && sheet_read(sheet, error) &&
           choose_for_sweep(sheet, axes, error);
}
