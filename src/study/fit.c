#include "study/fit.h"

#include "base/order.h"
#include "study/scan.h"

#include <math.h>
#include <string.h>

/* A row that is at a point may miss it by about this share of the points' range. */
static const double SLACK = 1e-9;

Fit fit_start(Arena *arena, const Points *points, bool interpolates)
{
    int width = points->measurements->columns.count;
    Fit fit = {.points = points,
               .width = width,
               .interpolates = interpolates,
               .first_time = INFINITY,
               .times = ARENA_NEW(arena, double, points->count),
               .last_times = ARENA_NEW(arena, double, points->count),
               .fitted = ARENA_NEW(arena, double, (size_t)width * points->count),
               .first_row = ARENA_NEW(arena, double, width),
               .scratch = ARENA_NEW(arena, double, width + 1),
               .window = cubic_create(arena, width + 1)};
    for (int mark = 0; mark < points->count; mark++)
        fit.times[mark] = INFINITY;
    return fit;
}

static void note_passage(Fit *fit, int mark, double time, const double *values)
{
    for (int column = 0; time < fit->times[mark] && column < fit->width; column++)
        fit->fitted[(size_t)mark * fit->width + column] = values[column];
    fit->times[mark] = lesser(time, fit->times[mark]);
    fit->last_times[mark] = greater(time, fit->last_times[mark]);
}

void fit_meet(Fit *fit, const Row *row, int mark)
{
    note_passage(fit, mark, row->time, row->values);
}

typedef struct {
    int first, end;
} MarkRange;

static MarkRange marks_between(Marks marks, double a, double b)
{
    if (!marks.count)
        return (MarkRange){0};
    double slack = SLACK * fmax(fabs(marks.values[0]), fabs(marks.values[marks.count - 1]));
    return (MarkRange){marks_below(marks, fmin(a, b) - slack),
                       marks_below(marks, nextafter(fmax(a, b) + slack, INFINITY))};
}

/* The points between a row of the window and the next. */
static void sample_between(Fit *fit, int row)
{
    const SlidingCubic *window = &fit->window;
    double from = window->places[row], to = window->places[row + 1];
    double start = window->rows[row][fit->width], end = window->rows[row + 1][fit->width];
    MarkRange span = marks_between(fit->points->marks, from, to);
    for (int mark = span.first; mark < span.end; mark++) {
        double place = fit->points->marks.values[mark];
        double time = start + (place - from) / (to - from) * (end - start);
        if (time < fit->times[mark])
            cubic_evaluate(window, row, place, fit->scratch);
        note_passage(fit, mark, time, fit->scratch);
    }
}

static void slide_window(Fit *fit, double time, const double *values)
{
    SlidingCubic *window = &fit->window;
    if (window->count && values[0] == window->places[window->count - 1])
        return;
    double *added = cubic_add(window, values[0]);
    memcpy(added, values, fit->width * sizeof *values);
    added[fit->width] = time;
    /* The first interval has no row before it, and so shares the window of the second. */
    for (int row = 0; window->count == CUBIC_ROWS && row < CUBIC_ROWS / 2; row++)
        sample_between(fit, row);
}

void fit_observe(Fit *fit, const Row *row)
{
    if (row->time < fit->first_time) {
        fit->first_time = row->time;
        memcpy(fit->first_row, row->values, fit->width * sizeof(double));
    }
    if (fit->interpolates)
        slide_window(fit, row->time, row->values);
}

static void sample_row(Fit *fit, double time, const double *values)
{
    MarkRange span = marks_between(fit->points->marks, values[0], values[0]);
    for (int mark = span.first; mark < span.end; mark++)
        note_passage(fit, mark, time, values);
}

bool fit_finish(Fit *fit, const Row *last_row, double *residuals, int *unreached_count)
{
    const Points *points = fit->points;
    for (int row = 0; row + 1 < fit->window.count; row++)
        sample_between(fit, row);
    sample_row(fit, fit->first_time, fit->first_row);
    sample_row(fit, last_row->time, last_row->values);
    double sum = 0;
    *unreached_count = 0;
    for (int mark = 0; mark < points->marks.count; mark++) {
        const double *measured = points_row(points, points->order[mark]);
        const double *fitted = fit->fitted + (size_t)mark * fit->width;
        if (!isfinite(fit->times[mark])) {
            double place = measured[0];
            bool is_before = fabs(place - fit->first_row[0]) < fabs(place - last_row->values[0]);
            fitted = is_before ? fit->first_row : last_row->values;
            ++*unreached_count;
        }
        double *own = residuals + (size_t)points->order[mark] * (fit->width - 1);
        for (int column = 1; column < fit->width; column++) {
            own[column - 1] = isnan(measured[column]) ? 0 : fitted[column] - measured[column];
            sum += own[column - 1] * own[column - 1];
        }
    }
    return points->marks.count && isfinite(sum);
}

bool fit_is_ambiguous(const Fit *fit)
{
    const Points *points = fit->points;
    for (int mark = 1; points->measurements->direction && mark < points->marks.count; mark++) {
        bool rises = points->order[mark - 1] < points->order[mark];
        int earlier = rises ? mark - 1 : mark, later = rises ? mark : mark - 1;
        if (fit->times[later] < fit->times[earlier] && fit->times[earlier] < fit->last_times[later])
            return true;
    }
    return false;
}

/* A level fit varies by less than this share of its size, as near a terminal velocity. */
static const double LEVEL = 1e-2;

/* Welford's running sums, under which equal values have no spread at all. */
typedef struct {
    double count, mean, squares;
} Spread;

static void spread_add(Spread *spread, double value)
{
    double step = value - spread->mean;
    spread->mean += step / ++spread->count;
    spread->squares += step * (value - spread->mean);
}

Goodness goodness_of(const Points *points, const double *residuals, int first, int end)
{
    size_t width = points->measurements->columns.count - 1;
    Goodness sums = {0};
    double count = 0;
    for (int column = first; column < end; column++) {
        Spread of_measured = {0}, of_fitted = {0};
        double last = 0;
        for (int point = 0; point < points->count; point++) {
            double measured = points_row(points, point)[column];
            if (isnan(measured))
                continue;
            double residual = residuals ? residuals[point * width + column - 1] : 0;
            spread_add(&of_measured, measured);
            spread_add(&of_fitted, measured + residual);
            sums.residual += residual * residual;
            sums.roughness += (residual - last) * (residual - last);
            sums.fitted_size += (measured + residual) * (measured + residual);
            last = residual;
        }
        sums.measured_spread += of_measured.squares;
        sums.fitted_spread += of_fitted.squares;
        count += of_measured.count;
    }
    return (Goodness){.residual = sqrt(sums.residual / count),
                      .roughness = sqrt(sums.roughness / count),
                      .measured_spread = sqrt(sums.measured_spread / count),
                      .fitted_spread = sqrt(sums.fitted_spread / count),
                      .fitted_size = sqrt(sums.fitted_size / count)};
}

static bool is_level(Goodness goodness)
{
    if (goodness.fitted_spread <= SCAN_NOISE * goodness.fitted_size)
        return true;
    /* Far from the origin every motion is small beside its size, so the data give a scale too. */
    return goodness.fitted_spread <= LEVEL * goodness.fitted_size &&
           (goodness.measured_spread == 0 || goodness.fitted_spread < goodness.measured_spread / 2);
}

bool goodness_is_adequate(Goodness goodness)
{
    return goodness.residual < goodness.measured_spread || is_level(goodness);
}

/* (roughness / residual)^2 is Durbin and Watson's statistic: 2 for noise, and near 0 for a smooth
 * misfit. An oscillation with few points a cycle is rough too, so most of it must be explained. */
bool goodness_is_convincing(Goodness goodness)
{
    return goodness.residual <=
               1e-4 * goodness.measured_spread + SCAN_NOISE * goodness.fitted_size ||
           (goodness.roughness >= goodness.residual &&
            (goodness.residual <= goodness.measured_spread / 2 || is_level(goodness)));
}
