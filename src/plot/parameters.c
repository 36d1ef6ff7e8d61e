/* A sweep's line is `run`, the parameters, and then the results. Nothing need mark the border, so
 * it is found from the values. */
#include "plot/reading.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

/* `--vary NAME=A,B,C` need not be in order. */
enum { LONGEST_UNORDERED_LIST = 6, LONGEST_TYPED_NUMBER = 12 };

/* Whether its values are short enough for someone to have typed them, as random draws are not. */
static bool looks_typed(const Sheet *sheet, const SheetColumn *parameter)
{
    for (int row = 0; row < sheet->row_count; row++)
        if (strlen(number_text(parameter->values[row]).text) > LONGEST_TYPED_NUMBER)
            return false;
    return true;
}

/* A grid brings up each new value in order. */
int parameters_grid_size(const Sheet *sheet, const SheetColumn *parameter)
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

bool parameters_is_varied(const Sheet *sheet, const SheetColumn *column)
{
    return column->is_parameter &&
           (parameters_grid_size(sheet, column) || looks_typed(sheet, column));
}

/* For independent draws, the correlation r has a standard deviation of 1 / sqrt(n). */
static bool are_correlated(const double *a, const double *b, int count)
{
    double mean_a = 0, mean_b = 0, aa = 0, ab = 0, bb = 0;
    for (int row = 0; row < count; row++) {
        mean_a += a[row] / count;
        mean_b += b[row] / count;
    }
    for (int row = 0; row < count; row++) {
        aa += (a[row] - mean_a) * (a[row] - mean_a);
        ab += (a[row] - mean_a) * (b[row] - mean_b);
        bb += (b[row] - mean_b) * (b[row] - mean_b);
    }
    return ab * ab > fmin(0.81, 12.0 / count) * aa * bb;
}

static bool follows_from_parameters(const Sheet *sheet, const SheetColumn *column)
{
    FOR_EACH (cause, sheet->columns)
        if ((*cause)->is_parameter && sheet_spread(sheet, *cause) > 0 &&
            are_correlated((*cause)->values, column->values, sheet->row_count))
            return true;
    return false;
}

/* Once a grid has told all the runs apart, whatever else varies is a result. Among random runs, a
 * result is what has the name of one, or goes with a parameter as no fresh draw would. */
static void mark_by_values(Sheet *sheet, int end)
{
    int run_count = sheet_split(sheet, (Groups){0}, sheet_column(sheet, "run")).count;
    Groups told_apart = {.count = 1};
    bool has_draws = false;
    for (int index = 1; index < end; index++) {
        SheetColumn *column = sheet->columns.items[index];
        bool varies = sheet_spread(sheet, column) > 0, is_typed = looks_typed(sheet, column);
        if (strcmp(column->name, "t") == 0 || strcmp(column->name, "step") == 0 ||
            column->is_place || (*column->unit && !is_typed))
            return;
        if (varies && told_apart.count >= run_count && !has_draws)
            return;
        if (varies && !is_typed && follows_from_parameters(sheet, column))
            return;
        column->is_parameter = true;
        has_draws |= varies && !parameters_grid_size(sheet, column);
        told_apart = sheet_split(sheet, told_apart, column);
    }
}

static bool is_named(const Sheet *sheet, int source, const char *name)
{
    return source < reference_column_count(sheet->file) &&
           strcmp(reference_column_name(sheet->file, source), name) == 0;
}

/* The number of columns before the first that is surely no parameter, or 0. */
static int find_border(const Sheet *sheet)
{
    for (int source = 0; source < reference_column_count(sheet->file); source++) {
        bool starts_usual_columns =
            is_named(sheet, source, "body") && (is_named(sheet, source + 1, "t") || source == 1);
        if (sheet->kind == SHEET_STATISTICS ? is_named(sheet, source, "count")
                                            : starts_usual_columns)
            return source;
        if (is_named(sheet, source, "t") || is_named(sheet, source, "step"))
            break;
    }
    return 0;
}

void parameters_mark(Sheet *sheet)
{
    int border = find_border(sheet);
    int first = sheet->kind == SHEET_SWEEP; /* Past `run`. */
    FOR_EACH (column, sheet->columns)
        (*column)->is_parameter = (*column)->source >= first && (*column)->source < border;
    /* There is at least one result. */
    if (sheet->kind == SHEET_SWEEP && !border)
        mark_by_values(sheet, sheet->columns.count - 1);
    FOR_EACH (column, sheet->columns) {
        if ((*column)->is_parameter) {
            (*column)->unit = "";
            (*column)->is_place = false;
        }
    }
}
