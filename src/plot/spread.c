#include "plot/figure.h"

#include "base/elementary.h"
#include "base/ellipse.h"
#include "base/memory.h"
#include "base/order.h"
#include "plot/metrics.h"

enum { MOST_BINS = 60, ELLIPSE_SIDES = 180, CROWD = 1000, CELLS = 96, BLUR = 5 };

/* Where a bin starts, a value belongs to it in spite of rounding. */
static double bin_of(double value, double width)
{
    return floor(value / width + 1e-9);
}

static void add_bars(Figure *figure, Panel *panel, const double *values, int count, Extent span,
                     double width)
{
    double first = bin_of(span.from, width);
    int bin_count = (int)(bin_of(span.to, width) - first) + 1;
    int *tallies = ARENA_NEW(figure->arena, int, bin_count);
    for (const double *value = values; value < values + count; value++)
        if (*value >= span.from && *value <= span.to)
            tallies[(int)(bin_of(*value, width) - first)]++;
    for (int bin = 0; bin < bin_count; bin++) {
        double left = (first + bin) * width, right = (first + bin + 1) * width;
        Point corners[] = {{left, 0}, {left, tallies[bin]}, {right, tallies[bin]}, {right, 0}};
        panel->wanted = box_with(box_with(panel->wanted, corners[0]), corners[2]);
        if (tallies[bin])
            LIST_PUSH(figure->arena, panel->patches,
                      (Patch){PATCH_BAR,
                              NULL,
                              {arena_copy(figure->arena, corners, 4, sizeof *corners), 4}});
    }
}

bool spread_add_histogram(Figure *figure, const Sheet *sheet, const char *name, Error *error)
{
    const SheetColumn *column = sheet_column(sheet, name);
    if (!sheet_check(column, error))
        return false;
    Extent span = {NAN, NAN}, range = figure->options->ranges[0];
    int count = 0;
    for (int row = 0; row < sheet->row_count; row++) {
        double value = column->values[row];
        if (isnan(value) || extent_excludes(range, value))
            continue;
        span = extent_with(span, value);
        count++;
    }
    if (!count)
        return FAIL_INPUT(error, "--histogram: %s has no numbers for \"%s\"%s", sheet->name, name,
                          extent_is_given(range) ? " within --xrange" : "");
    double size = fmax(fabs(span.from), fabs(span.to)), length = extent_length(span);
    double bins =
        fmin(plot_is_text(figure->options->format) ? 24 : MOST_BINS, 2 + 1.5 * sqrt(count));
    double width = metrics_round_step(length > 1e-12 * size ? length / bins : size ? size / 10 : 1);
    Panel panel = {"count", "", .wanted = BOX_EMPTY, .is_tally = true};
    add_bars(figure, &panel, column->values, sheet->row_count, span, width);
    LIST_PUSH(figure->arena, figure->panels, panel);
    figure->x_label = figure_label(figure->arena, column->name, column->unit);
    return true;
}

static Points outline_of(Arena *arena, Ellipse ellipse)
{
    double turn = ellipse.angle * M_PI / 180;
    double cosine = elementary(ELEMENTARY_COS, turn, 0), sine = elementary(ELEMENTARY_SIN, turn, 0);
    Points outline = {0};
    for (int side = 0; side <= ELLIPSE_SIDES; side++) {
        double phase = 2 * M_PI * side / ELLIPSE_SIDES;
        double u = ellipse.major * elementary(ELEMENTARY_COS, phase, 0);
        double v = ellipse.minor * elementary(ELEMENTARY_SIN, phase, 0);
        LIST_PUSH(arena, outline,
                  (Point){ellipse.centre[0] + cosine * u - sine * v,
                          ellipse.centre[1] + sine * u + cosine * v});
    }
    return outline;
}

/* Adds nothing for fewer than two points. */
static void surround(Figure *figure, Panel *panel, Points points)
{
    Arena *arena = figure->arena;
    double *x = ARENA_NEW(arena, double, points.count), *y = ARENA_NEW(arena, double, points.count);
    int count = 0;
    FOR_EACH (point, points) {
        x[count] = point->x;
        y[count] = point->y;
        count += !point_is_gap(*point);
    }
    for (int index = 0; count > 1 && index < figure->options->ellipses.count; index++) {
        double percent = figure->options->ellipses.items[index];
        LIST_PUSH(arena, panel->series,
                  (Series){arena_format(arena, "%g%%", percent),
                           "",
                           STYLE_LINE,
                           {0xc8372d, index, "o+:^"[index % 4]},
                           .is_annotation = true,
                           .points = outline_of(arena, ellipse_of_points(x, y, count, percent))});
    }
}

bool spread_add_ellipses(Figure *figure, Error *error)
{
    FOR_EACH (panel, figure->panels) {
        int count = figure->options->ellipses.count ? panel->series.count : 0;
        Points lone = {0}; /* Bodies with one point each make one cloud. */
        for (int index = 0; index < count; index++) {
            Points points = panel->series.items[index].points;
            panel->series.items[index].style = STYLE_POINTS;
            if (points.count == 1)
                LIST_PUSH(figure->arena, lone, points.items[0]);
            surround(figure, panel, points);
        }
        surround(figure, panel, lone);
        if (count && panel->series.count == count)
            return FAIL_INPUT(error, "--ellipse needs at least two points; draw more bodies, or a "
                                     "sweep with more --runs");
    }
    return true;
}

static int cell_along(Extent extent, double value)
{
    double length = extent_length(extent);
    return length > 0 ? (int)fmin(CELLS - 1, (value - extent.from) / length * CELLS) : 0;
}

static int cell_of(Box box, Point point)
{
    return cell_along(box.y, point.y) * CELLS + cell_along(box.x, point.x);
}

/* Spreads each cell's count over a tent, along rows or along columns. */
static double *blur(Arena *arena, const double *counts, int stride)
{
    double *blurred = ARENA_NEW(arena, double, (size_t)CELLS *CELLS);
    for (int cell = 0; cell < CELLS * CELLS; cell++)
        for (int shift = -BLUR, place = cell / stride % CELLS; shift <= BLUR; shift++)
            if (place + shift >= 0 && place + shift < CELLS)
                blurred[cell + shift * stride] += counts[cell] * (BLUR + 1 - fabs((double)shift));
    return blurred;
}

static bool is_dot(const Series *series)
{
    return series->style == STYLE_POINTS && !series->is_overlay;
}

/* The panel's scatter, if it is all of one colour. */
static Points cloud_of(Arena *arena, const Panel *panel)
{
    Points cloud = {0};
    FOR_EACH (series, panel->series) {
        if (is_dot(series) && series->pen.colour != panel->series.items->pen.colour)
            return (Points){0};
        for (int index = 0; is_dot(series) && index < series->points.count; index++)
            if (!point_is_gap(series->points.items[index]))
                LIST_PUSH(arena, cloud, series->points.items[index]);
    }
    return cloud;
}

void spread_shade(Figure *figure, Panel *panel)
{
    static const unsigned shades[] = {0x9cc3e0, 0x74a9d3, 0x4f8fc4, 0x3474b0,
                                      0x245a98, 0x1a427c, 0x142c5c, 0x0d1838};
    enum { SHADES = COUNT_OF(shades) };
    Arena *arena = figure->arena;
    Points cloud = cloud_of(arena, panel);
    if (cloud.count < CROWD || figure->options->format == PLOT_GIF)
        return;
    Box box = BOX_EMPTY;
    FOR_EACH (point, cloud)
        box = box_with(box, *point);
    double *density = ARENA_NEW(arena, double, (size_t)CELLS *CELLS), most = 0;
    FOR_EACH (point, cloud)
        density[cell_of(box, *point)]++;
    density = blur(arena, blur(arena, density, 1), CELLS);
    for (int cell = 0; cell < CELLS * CELLS; cell++)
        most = greater(most, density[cell]);
    Panel shaded = {0};
    for (int shade = 0; shade < SHADES; shade++)
        LIST_PUSH(arena, shaded.series,
                  (Series){"", "", STYLE_POINTS, .pen = {shades[shade], 0, "..--**##"[shade]}});
    FOR_EACH (point, cloud) {
        int shade = (int)fmin(SHADES - 1, SHADES * density[cell_of(box, *point)] / most);
        LIST_PUSH(arena, shaded.series.items[shade].points, *point);
    }
    FOR_EACH (series, panel->series)
        if (!is_dot(series))
            LIST_PUSH(arena, shaded.series, *series);
    panel->series = shaded.series;
    for (int end = 0; end < 2 && panel == figure->panels.items; end++)
        LIST_PUSH(arena, figure->legend,
                  (LegendEntry){end ? "dense" : "sparse", STYLE_POINTS,
                                .pen = shaded.series.items[end ? SHADES - 1 : 0].pen});
}
