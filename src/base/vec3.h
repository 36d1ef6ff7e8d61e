/* Three-dimensional vectors, alone and as columns of a tile. */
#pragma once

#include "base/lanes.h"
#include "base/order.h"

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x, y, z;
} Vec3;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `axis`. */
#define FOR_AXES(axis) for (int axis = 0; (axis) < 3; (axis)++)

LANE_INLINE Vec3 vec3_add(Vec3 a, Vec3 b)
{
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

LANE_INLINE Vec3 vec3_sub(Vec3 a, Vec3 b)
{
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

LANE_INLINE Vec3 vec3_scale(Vec3 a, double factor)
{
    return (Vec3){a.x * factor, a.y * factor, a.z * factor};
}

/* a + b * factor */
LANE_INLINE Vec3 vec3_add_scaled(Vec3 a, Vec3 b, double factor)
{
    return vec3_add(a, vec3_scale(b, factor));
}

LANE_INLINE double vec3_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* The sum of the sizes of the dot product's terms, which sets its rounding. */
LANE_INLINE double vec3_dot_sizes(Vec3 a, Vec3 b)
{
    return fabs(a.x * b.x) + fabs(a.y * b.y) + fabs(a.z * b.z);
}

LANE_INLINE Vec3 vec3_cross(Vec3 a, Vec3 b)
{
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

LANE_INLINE double vec3_length(Vec3 a)
{
    return sqrt(vec3_dot(a, a));
}

/* The size of the largest component. */
LANE_INLINE double vec3_largest(Vec3 a)
{
    return greater(greater(fabs(a.x), fabs(a.y)), fabs(a.z));
}

LANE_INLINE Vec3 vec3_select(bool condition, Vec3 a, Vec3 b)
{
    return (Vec3){condition ? a.x : b.x, condition ? a.y : b.y, condition ? a.z : b.z};
}

/* Zero for the zero vector. Dividing, not scaling, keeps a vector along an axis exact. */
LANE_INLINE Vec3 vec3_unit(Vec3 a)
{
    double length = vec3_length(a);
    double divisor = length == 0 ? 1 : length;
    return (Vec3){a.x / divisor, a.y / divisor, a.z / divisor};
}

/* `a` without its part along the unit vector `normal`. */
LANE_INLINE Vec3 vec3_reject(Vec3 a, Vec3 normal)
{
    return vec3_add_scaled(a, normal, -vec3_dot(a, normal));
}

LANE_INLINE bool vec3_is_finite(Vec3 a)
{
    return fabs(a.x + a.y + a.z) < INFINITY;
}

LANE_INLINE Vec3 vec3_read(const double *values)
{
    return (Vec3){values[0], values[1], values[2]};
}

LANE_INLINE void vec3_write(double *values, Vec3 a)
{
    values[0] = a.x;
    values[1] = a.y;
    values[2] = a.z;
}

/* One vector for each lane. */
typedef struct {
    double *x, *y, *z;
} Vec3s;

LANE_INLINE double *vec3s_part(Vec3s vectors, int axis)
{
    return axis == 0 ? vectors.x : axis == 1 ? vectors.y : vectors.z;
}

LANE_INLINE Vec3 vec3_load(Vec3s columns, int64_t lane)
{
    return (Vec3){columns.x[lane], columns.y[lane], columns.z[lane]};
}

LANE_INLINE void vec3_store(Vec3s columns, int64_t lane, Vec3 a)
{
    columns.x[lane] = a.x;
    columns.y[lane] = a.y;
    columns.z[lane] = a.z;
}
