#include "study/fit.h"

#include "base/order.h"
#include "study/scan.h"

#include <math.h>
#include <string.h>

/* An event lies at its point only to about this share of the points' range. */
static const double SLACK = 1e-9;

Fit fit_start(Arena *arena, const Measurements *measurements, bool interpolates)
{
    int width = measurements->columns.count;
    Fit fit = {.measurements = measurements,
               .interpolates = interpolates,
               .first_time = INFINITY,
               .times = ARENA_NEW(arena, double, measurements->count),
               .last_times = ARENA_NEW(arena, double, measurements->count),
               .fitted = ARENA_NEW(arena, double, (size_t)width * measurements->count),
               .first_row = ARENA_NEW(arena, double, width),
               .scratch = ARENA_NEW(arena, double, width + 1),
               .window = cubic_create(arena, width + 1)};
    for (int point = 0; point < measurements->count; point++)
        fit.times[point] = INFINITY;
    return fit;
}

static void take_values(Fit *fit, int point, const double *values)
{
    size_t width = fit->measurements->columns.count;
    memcpy(fit->fitted + point * width, values, width * sizeof *values);
}

/* Returns whether this is the point's earliest passage so far. */
static bool note_passage(Fit *fit, int point, double time)
{
    bool is_earliest = time < fit->times[point];
    fit->times[point] = lesser(time, fit->times[point]);
    fit->last_times[point] = greater(time, fit->last_times[point]);
    return is_earliest;
}

typedef struct {
    int first, end;
} Stretch;

static Stretch points_between(const Measurements *measurements, double a, double b)
{
    const double *places = measurements->places;
    double slack = SLACK * fmax(fabs(places[0]), fabs(places[measurements->count - 1]));
    Stretch span = {0};
    for (int high = measurements->count; span.first < high;) {
        int middle = span.first + (high - span.first) / 2;
        if (places[middle] < fmin(a, b) - slack)
            span.first = middle + 1;
        else
            high = middle;
    }
    span.end = span.first;
    while (span.end < measurements->count && places[span.end] <= fmax(a, b) + slack)
        span.end++;
    return span;
}

/* The points between a row of the window and the next. These calls come in order of time. */
static void sample_between(Fit *fit, int row)
{
    const SlidingCubic *window = &fit->window;
    double from = window->places[row], to = window->places[row + 1];
    double start = window->rows[row][window->width - 1],
           end = window->rows[row + 1][window->width - 1];
    Stretch span = points_between(fit->measurements, from, to);
    for (int point = span.first; point < span.end; point++) {
        double place = fit->measurements->places[point];
        bool is_new = !isfinite(fit->times[point]);
        note_passage(fit, point, start + (place - from) / (to - from) * (end - start));
        if (is_new) {
            cubic_evaluate(window, row, place, fit->scratch);
            take_values(fit, point, fit->scratch);
        }
    }
}

static void slide_window(Fit *fit, double time, const double *values)
{
    SlidingCubic *window = &fit->window;
    if (window->count && values[0] == window->places[window->count - 1])
        return;
    double *added = cubic_add(window, values[0]);
    memcpy(added, values, (window->width - 1) * sizeof *values);
    added[window->width - 1] = time;
    /* The first interval has no row before it, and so shares the window of the second. */
    for (int row = 0; window->count == CUBIC_ROWS && row < CUBIC_ROWS / 2; row++)
        sample_between(fit, row);
}

void fit_observe(Fit *fit, const Row *row)
{
    bool is_first = row->time < fit->first_time;
    if (is_first) {
        fit->first_time = row->time;
        memcpy(fit->first_row, row->values, fit->measurements->columns.count * sizeof(double));
    }
    if (fit->interpolates)
        slide_window(fit, row->time, row->values);
    if (fit->interpolates && !is_first)
        return;
    Stretch span = points_between(fit->measurements, row->values[0], row->values[0]);
    for (int point = span.first; point < span.end; point++)
        if (note_passage(fit, point, row->time))
            take_values(fit, point, row->values);
}

static double squared_distance(const Fit *fit, int point)
{
    size_t width = fit->measurements->columns.count;
    const double *measured = fit->measurements->values + point * width;
    const double *fitted = fit->fitted + point * width;
    double sum = 0;
    for (size_t column = 1; column < width; column++)
        if (!isnan(measured[column]))
            sum += (fitted[column] - measured[column]) * (fitted[column] - measured[column]);
    return sum;
}

double fit_finish(Fit *fit, const Row *last_row, int *unreached_count)
{
    const Measurements *measurements = fit->measurements;
    for (int row = 0; row + 1 < fit->window.count; row++)
        sample_between(fit, row);
    double sum = 0;
    *unreached_count = 0;
    for (int point = 0; point < measurements->count; point++) {
        double place = measurements->places[point];
        if (!isfinite(fit->times[point])) {
            bool is_before = fabs(place - fit->first_row[0]) < fabs(place - last_row->values[0]);
            take_values(fit, point, is_before ? fit->first_row : last_row->values);
            ++*unreached_count;
        }
        sum += squared_distance(fit, point);
    }
    return sqrt(sum / (double)measurements->value_count);
}

bool fit_is_ambiguous(const Fit *fit)
{
    int direction = fit->measurements->direction;
    for (int point = 1; direction && point < fit->measurements->count; point++) {
        int earlier = direction > 0 ? point - 1 : point, later = direction > 0 ? point : point - 1;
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

Goodness goodness_of(const Measurements *measurements, const double *fitted, int first, int end)
{
    size_t width = measurements->columns.count, size = measurements->count * width;
    Goodness sums = {0};
    double count = 0;
    for (int column = first; column < end; column++) {
        Spread of_measured = {0}, of_fitted = {0};
        for (size_t index = column; index < size; index += width) {
            double measured = measurements->values[index];
            if (isnan(measured))
                continue;
            spread_add(&of_measured, measured);
            spread_add(&of_fitted, fitted[index]);
            sums.residual += (fitted[index] - measured) * (fitted[index] - measured);
            sums.fitted_size += fitted[index] * fitted[index];
        }
        sums.measured_spread += of_measured.squares;
        sums.fitted_spread += of_fitted.squares;
        count += of_measured.count;
    }
    return (Goodness){.residual = sqrt(sums.residual / count),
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
