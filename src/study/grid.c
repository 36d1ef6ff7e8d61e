#include "study/grid.h"

#include "base/order.h"
#include "base/text.h"
#include "formula/parser.h"

#include <math.h>
#include <string.h>

/* Up to here, whole numbers are exact as doubles, with room to spare. */
static const double MOST_RUNS = 1e15, MOST_DIGITS = 1e15;

typedef LIST(double) Numbers;

bool grid_read_number(Arena *arena, const char *text, double *value, Error *error)
{
    FormulaContext context = {.graph = graph_create(arena), .scope = &(Scope){0}};
    Node node;
    if (!text[strspn(text, " ")])
        return FAIL_INPUT(error, "a number is missing");
    if (!formula_parse(&context, text, &node, error))
        return FAIL_AT(error, "\"%.80s\" is not a number", text);
    *value = graph_value(context.graph, node);
    return isfinite(*value) || FAIL_INPUT(error, "\"%.80s\" is not a finite number", text);
}

/* A separator inside brackets belongs to a formula. */
static bool read_numbers(Arena *arena, const char *text, char separator, Numbers *numbers,
                         Error *error)
{
    for (const char *end;; text = end + 1) {
        end = text_item_end(text, separator);
        Arena scratch = {0};
        double value;
        bool is_read = grid_read_number(&scratch, text_between(&scratch, text, end), &value, error);
        arena_free(&scratch);
        if (!is_read)
            return false;
        LIST_PUSH(arena, *numbers, value);
        if (!*end)
            return true;
    }
}

/* Returns what follows NAME=, or NULL. */
static const char *read_name(Arena *arena, const char *text, const char **name)
{
    text += strspn(text, " ");
    *name = arena_format(arena, "%.*s", (int)strcspn(text, " ="), text);
    const char *rest = text + strlen(*name);
    rest += strspn(rest, " ");
    return **name && *rest == '=' ? rest + 1 : NULL;
}

/* Counts in units of the last decimal place, because 3 / 10 is 0.3 and 3 * 0.1 is not. */
static bool count_in_decimals(GridAxis *axis, double reach)
{
    double divisor = 1;
    for (int places = 0; places <= 22 && reach * divisor <= MOST_DIGITS; places++) {
        double start = round(axis->start * divisor), step = round(axis->step * divisor);
        if (start / divisor == axis->start && step / divisor == axis->step) {
            axis->start = start;
            axis->step = step;
            axis->divisor = divisor;
            return true;
        }
        divisor *= 10;
    }
    return false;
}

static double range_value(const GridAxis *axis, int64_t index)
{
    return (axis->start + (double)index * axis->step) / axis->divisor;
}

static bool make_range(GridAxis *axis, double from, double to, double step, Error *error)
{
    if (step == 0)
        return FAIL_INPUT(error, "STEP cannot be 0");
    double exact = (to - from) / step, reach = fmax(fabs(from), fabs(to));
    if (exact < 0)
        return FAIL_INPUT(error, "STEP leads away from TO; change its sign");
    if (!(exact < MOST_RUNS) || (exact >= 1 && reach + fabs(step) / 2 == reach))
        return FAIL_INPUT(error, "STEP is too small for this range");
    bool ends_at_to = fabs(exact - round(exact)) <= 1e-9 + 1e-15 * reach / fabs(step);
    axis->count = 1 + (int64_t)(ends_at_to ? round(exact) : floor(exact));
    axis->start = from;
    axis->step = step;
    axis->divisor = 1;
    if (!count_in_decimals(axis, reach) && ends_at_to && axis->count > 1)
        axis->step = (to - from) / round(exact);
    axis->last = ends_at_to && axis->count > 1 ? to : range_value(axis, axis->count - 1);
    return true;
}

bool grid_push_axis(Arena *arena, Grid *grid, GridAxis axis, Error *error)
{
    int64_t factor = axis.follows ? 1 : axis.count;
    if ((double)grid->point_count * (double)grid->draw_count * (double)factor > MOST_RUNS)
        return FAIL_INPUT(error, "that makes more than 10^15 runs; use fewer values");
    grid->point_count *= factor;
    LIST_PUSH(arena, grid->axes, axis);
    return true;
}

bool grid_add_axis(Arena *arena, Grid *grid, const char *text, Error *error)
{
    GridAxis axis = {0};
    Numbers numbers = {0};
    const char *values = read_name(arena, text, &axis.name);
    bool is_range = values && strchr(values, ':');
    if (values && !read_numbers(arena, values, is_range ? ':' : ',', &numbers, error))
        return false;
    if (!values || (is_range && numbers.count != 3))
        return FAIL_INPUT(error, "write it as NAME=FROM:TO:STEP or NAME=A,B,C");
    if (!is_range) {
        axis.list = numbers.items;
        axis.count = numbers.count;
    } else if (!make_range(&axis, numbers.items[0], numbers.items[1], numbers.items[2], error)) {
        return false;
    }
    return grid_push_axis(arena, grid, axis, error);
}

void grid_point(const Grid *grid, int64_t point, double *values)
{
    for (int number = grid->axes.count - 1; number >= 0; number--) {
        const GridAxis *axis = &grid->axes.items[number];
        int64_t index = point % axis->count;
        if (!axis->follows)
            point /= axis->count;
        if (axis->list)
            values[number] = axis->list[index];
        else
            values[number] = index == axis->count - 1 ? axis->last : range_value(axis, index);
    }
}

bool grid_read_interval(Arena *arena, const char *text, GridInterval *interval, Error *error)
{
    Numbers numbers = {0};
    const char *values = read_name(arena, text, &interval->name);
    if (values && strchr(values, ':') && !read_numbers(arena, values, ':', &numbers, error))
        return false;
    if (numbers.count != 2)
        return FAIL_INPUT(error, "write it as NAME=LO:HI");
    interval->low = numbers.items[0];
    interval->high = numbers.items[1];
    if (!(interval->low < interval->high))
        return FAIL_INPUT(error, "LO must be less than HI");
    return isfinite(interval->high - interval->low) || FAIL_INPUT(error, "it is too wide");
}

int64_t grid_part_start(int64_t total, int64_t index, int64_t count)
{
    int64_t longer = total % count;
    return total / count * index + lesser_whole(index, longer);
}
