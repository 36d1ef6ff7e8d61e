#include "study/fit.h"

#include "base/lagrange.h"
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
               .scratch = ARENA_NEW(arena, double, width)};
    for (int point = 0; point < measurements->count; point++)
        fit.times[point] = INFINITY;
    for (int row = 0; row < FIT_WINDOW; row++)
        fit.window[row] = ARENA_NEW(arena, double, width);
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
} Span;

static Span points_between(const Measurements *measurements, double a, double b)
{
    const double *places = measurements->places;
    double slack = SLACK * fmax(fabs(places[0]), fabs(places[measurements->count - 1]));
    Span span = {0};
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

static double window_step(const Fit *fit, int row)
{
    return fit->window[row + 1][0] - fit->window[row][0];
}

/* It uses the rows around `row` and the next that go the same way as those two. */
static void interpolate(Fit *fit, int row, double place)
{
    int first = row, last = row + 1, width = fit->measurements->columns.count;
    while (first > 0 && window_step(fit, first - 1) * window_step(fit, row) > 0)
        first--;
    while (last + 1 < fit->row_count && window_step(fit, last) * window_step(fit, row) > 0)
        last++;
    double places[FIT_WINDOW];
    for (int own = first; own <= last; own++)
        places[own - first] = fit->window[own][0];
    memset(fit->scratch, 0, width * sizeof(double));
    for (int own = first; own <= last; own++) {
        double weight = lagrange_weight(places, last - first + 1, own - first, place);
        for (int column = 0; column < width; column++)
            fit->scratch[column] += weight * fit->window[own][column];
    }
}

/* The points between a row of the window and the next. These calls come in order of time. */
static void sample_between(Fit *fit, int row)
{
    Span span = points_between(fit->measurements, fit->window[row][0], fit->window[row + 1][0]);
    for (int point = span.first; point < span.end; point++) {
        double place = fit->measurements->places[point];
        double share = (place - fit->window[row][0]) / window_step(fit, row);
        const double *times = fit->window_times + row;
        bool is_new = !isfinite(fit->times[point]);
        note_passage(fit, point, times[0] + share * (times[1] - times[0]));
        if (is_new) {
            interpolate(fit, row, place);
            take_values(fit, point, fit->scratch);
        }
    }
}

static void slide_window(Fit *fit, double time, const double *values)
{
    if (fit->row_count && values[0] == fit->window[fit->row_count - 1][0])
        return;
    if (fit->row_count == FIT_WINDOW) {
        double *oldest = fit->window[0];
        memmove(fit->window, fit->window + 1, --fit->row_count * sizeof *fit->window);
        memmove(fit->window_times, fit->window_times + 1, fit->row_count * sizeof(double));
        fit->window[fit->row_count] = oldest;
    }
    fit->window_times[fit->row_count] = time;
    memcpy(fit->window[fit->row_count++], values,
           fit->measurements->columns.count * sizeof(double));
    /* The first interval has no row before it, and so shares the window of the second. */
    for (int row = 0; fit->row_count == FIT_WINDOW && row < FIT_WINDOW / 2; row++)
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
    Span span = points_between(fit->measurements, row->values[0], row->values[0]);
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
    for (int row = 0; row + 1 < fit->row_count; row++)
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
