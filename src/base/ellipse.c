#include "base/ellipse.h"

#include "base/elementary.h"
#include "base/tolerances.h"

#include <math.h>

/* One coordinate. Its mean is kept as an offset from the first point, which loses nothing of a
 * small spread around a large value. */
typedef struct {
    const double *values;
    double offset, reach;
} Coordinate;

static Coordinate coordinate_of(const double *values, size_t count)
{
    Coordinate coordinate = {.values = values};
    for (size_t index = 0; index < count; index++) {
        coordinate.offset += values[index] - values[0];
        coordinate.reach = fmax(coordinate.reach, fabs(values[index] - values[0]));
    }
    coordinate.offset /= (double)count;
    return coordinate;
}

static double deviation(Coordinate coordinate, size_t index)
{
    return coordinate.values[index] - coordinate.values[0] - coordinate.offset;
}

typedef struct {
    double uu, uv, vv;
} Covariance;

/* In axes u and v that are turned from a and b by `turn`, and in units of `unit`. */
static Covariance covariance_of(Coordinate a, Coordinate b, size_t count, double turn, double unit)
{
    double cosine = elementary(ELEMENTARY_COS, turn, 0), sine = elementary(ELEMENTARY_SIN, turn, 0);
    Covariance sum = {0};
    for (size_t index = 0; index < count; index++) {
        double along_a = deviation(a, index) / unit, along_b = deviation(b, index) / unit;
        double u = cosine * along_a + sine * along_b, v = cosine * along_b - sine * along_a;
        sum = (Covariance){sum.uu + u * u, sum.uv + u * v, sum.vv + v * v};
    }
    double freedom = (double)(count - 1);
    return (Covariance){sum.uu / freedom, sum.uv / freedom, sum.vv / freedom};
}

/* tan(2 turn) = 2 uv / (uu - vv). Rounding alone must not turn a circle, or take 0 to 179.99. */
static double turn_of_major_axis(Covariance covariance)
{
    double noise = ROUNDING * (covariance.uu + covariance.vv);
    double excess = covariance.uu - covariance.vv;
    if (fabs(covariance.uv) <= noise)
        return excess < -noise ? M_PI / 2 : 0;
    return elementary(ELEMENTARY_ATAN2, 2 * covariance.uv, excess) / 2;
}

Ellipse ellipse_of_points(const double *a, const double *b, size_t count, double percent)
{
    if (count < 2)
        return (Ellipse){{NAN, NAN}, NAN, NAN, NAN};
    Coordinate first = coordinate_of(a, count), second = coordinate_of(b, count);
    Ellipse ellipse = {.centre = {a[0] + first.offset, b[0] + second.offset}};
    double unit = fmax(first.reach, second.reach);
    if (unit == 0)
        return ellipse;
    /* The points are measured again along the axes. As a difference of the first covariance's
     * terms, a thin ellipse's minor axis would have lost half its digits. */
    double turn = turn_of_major_axis(covariance_of(first, second, count, 0, unit));
    Covariance own = covariance_of(first, second, count, turn, unit);
    /* A share 1 - exp(-r^2 / 2) lies within r standard deviations. */
    double squared = -2 * elementary(ELEMENTARY_LOG, (100 - percent) / 100, 0);
    ellipse.major = unit * sqrt(squared * fmax(own.uu, own.vv));
    ellipse.minor = unit * sqrt(squared * fmin(own.uu, own.vv));
    ellipse.angle = fmod(turn / M_PI * 180 + (turn < 0 ? 180 : 0), 180);
    return ellipse;
}
