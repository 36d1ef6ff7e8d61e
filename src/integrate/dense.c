#include "integrate/dense.h"

#include <assert.h>

static void create_parts(const Tile *tile, double **parts)
{
    FOR_AXES (axis)
        parts[axis] = tile_new_column(tile);
}

Dense dense_create(const Tile *tile)
{
    assert(tile->capacity % 4 == 0);
    Dense dense = {.start_time = tile_new_column(tile)};
    dense.end_time = tile_new_column(tile);
    dense.h = tile_new_column(tile);
    for (int power = 0; power < DENSE_POSITION_TERMS; power++)
        create_parts(tile, dense.position[power]);
    for (int power = 0; power < DENSE_VELOCITY_TERMS; power++)
        create_parts(tile, dense.velocity[power]);
    create_parts(tile, dense.end_position);
    create_parts(tile, dense.end_velocity);
    return dense;
}

static void store_parts(double *const *parts, int lane, Vec3 vector)
{
    vec3_store((Vec3s){parts[0], parts[1], parts[2]}, lane, vector);
}

static Vec3 blend(Vec3 a, double of_a, Vec3 b, double of_b, Vec3 c, double of_c)
{
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(a, of_a), b, of_b), c, of_c);
}

/* The position is Hermite's quintic through both ends, and the velocity his cubic plus the method's
 * own quartic term. Each starts as the Taylor polynomial, which keeps a hop that is far shorter
 * than the substep exact. The higher terms make up what that misses at the end. */
void dense_fit(Dense *dense, int lane, const Trial *trial, int source)
{
    const Stepper *stepper = trial->stepper;
    const Tile *tile = stepper->tile;
    bool is_explicit = trial->kind[source] == TRIAL_EXPLICIT;
    double h = dense->h[lane] = trial->h[source];
    Point start = {.position = vec3_load(stepper->position, source),
                   .velocity = vec3_load(stepper->velocity, source),
                   .acceleration =
                       vec3_load(is_explicit ? stepper->acceleration : trial->start_slope, source)};
    Vec3 position = vec3_load(tile_vectors(tile, FIELD_POSITION), source);
    Vec3 velocity = vec3_load(tile_vectors(tile, FIELD_VELOCITY), source);
    Vec3 slope = vec3_load(is_explicit ? tile->acceleration : trial->end_slope, source);
    Vec3 bump = is_explicit ? dormand_prince_bump(trial, source) : (Vec3){0};
    Point taylor = point_ahead(&start, h);
    Vec3 x = vec3_sub(position, taylor.position), v = vec3_sub(velocity, taylor.velocity);
    Vec3 a = vec3_scale(vec3_sub(slope, start.acceleration), h);
    const Vec3 of_position[] = {start.position,
                                vec3_scale(start.velocity, h),
                                vec3_scale(start.acceleration, h * h / 2),
                                blend(x, 10, v, -4 * h, a, h / 2),
                                blend(x, -15, v, 7 * h, a, -h),
                                blend(x, 6, v, -3 * h, a, h / 2)};
    const Vec3 of_velocity[] = {start.velocity, vec3_scale(start.acceleration, h),
                                blend(v, 3, a, -1, bump, 1), blend(v, -2, a, 1, bump, -2), bump};
    for (int power = 0; power < DENSE_POSITION_TERMS; power++)
        store_parts(dense->position[power], lane, of_position[power]);
    for (int power = 0; power < DENSE_VELOCITY_TERMS; power++)
        store_parts(dense->velocity[power], lane, of_velocity[power]);
    store_parts(dense->end_position, lane, position);
    store_parts(dense->end_velocity, lane, velocity);
    dense->start_time[lane] = trial->start_time[source];
    dense->end_time[lane] = trial->end_time[source];
}

/* One part of a vector at a time, as all the terms of all parts would not fit in registers. */
LANE_INLINE void horner(double *const (*terms)[3], int count, int axis, const double *ends,
                        const double *shares, double *values, int lanes)
{
    const double *columns[DENSE_POSITION_TERMS];
    for (int power = 0; power < count; power++)
        columns[power] = terms[power][axis];
    FOR_LANES (lane, lanes) {
        double s = shares[lane], sum = columns[count - 1][lane], end = ends[lane];
#pragma GCC unroll 8
        for (int power = count - 2; power >= 0; power--)
            sum = columns[power][lane] + sum * s;
        values[lane] = s == 1 ? end : sum;
    }
}

VECTORISED static void dense_place_lanes(const Dense *dense, const double *shares, const Tile *tile)
{
    const double *starts = dense->start_time, *ends = dense->end_time, *h = dense->h;
    double *times = tile->columns[FIELD_TIME];
    int lanes = (tile->count + 3) / 4 * 4; /* Whole vectors cost less than the last few lanes. */
    FOR_LANES (lane, lanes)
        times[lane] = shares[lane] == 1 ? ends[lane]
                                        : lesser(starts[lane] + shares[lane] * h[lane], ends[lane]);
    FOR_AXES (axis) {
        horner(dense->position, DENSE_POSITION_TERMS, axis, dense->end_position[axis], shares,
               tile->columns[FIELD_POSITION + axis], lanes);
        horner(dense->velocity, DENSE_VELOCITY_TERMS, axis, dense->end_velocity[axis], shares,
               tile->columns[FIELD_VELOCITY + axis], lanes);
    }
}

static inline double horner_one(double *const (*terms)[3], int count, int axis, int lane, double s)
{
    double sum = terms[count - 1][axis][lane];
    for (int power = count - 2; power >= 0; power--)
        sum = terms[power][axis][lane] + sum * s;
    return sum;
}

void dense_place_one(const Dense *dense, int lane, double share, Tile *tile, int seat)
{
    double end = dense->end_time[lane];
    tile->columns[FIELD_TIME][seat] =
        share == 1 ? end : lesser(dense->start_time[lane] + share * dense->h[lane], end);
    FOR_AXES (axis) {
        tile->columns[FIELD_POSITION + axis][seat] =
            share == 1 ? dense->end_position[axis][lane]
                       : horner_one(dense->position, DENSE_POSITION_TERMS, axis, lane, share);
        tile->columns[FIELD_VELOCITY + axis][seat] =
            share == 1 ? dense->end_velocity[axis][lane]
                       : horner_one(dense->velocity, DENSE_VELOCITY_TERMS, axis, lane, share);
    }
}

void dense_place(const Dense *dense, const double *shares, Tile *tile)
{
    dense_place_lanes(dense, shares, tile);
}

/* A curve strays from its chord by at most width^2 / 8 times its greatest second derivative, and
 * the term c s^k adds no more than k (k - 1) |c| to that. */
static double bow_of(double *const (*terms)[3], int count, int axis, int lane, double width)
{
    double curvature = 0;
    for (int power = 2; power < count; power++)
        curvature += power * (power - 1) * fabs(terms[power][axis][lane]);
    return curvature * width * width / 8;
}

void dense_bound(const Dense *dense, const double *from, const double *to, Tile *tile,
                 double *const *scratch, Bounds *bounds)
{
    double *bows = scratch[FIELD_MASS];
    dense_place(dense, from, tile);
    for (int field = 0; field < FIELD_MASS; field++)
        tile_copy(tile, scratch[field], tile->columns[field]);
    dense_place(dense, to, tile);
    for (int field = 0; field < FIELD_MASS; field++) {
        bool is_velocity = field >= FIELD_VELOCITY;
        for (int lane = 0; field != FIELD_TIME && lane < tile->count; lane++)
            bows[lane] = bow_of(is_velocity ? dense->velocity : dense->position,
                                DENSE_POSITION_TERMS - is_velocity, (field - FIELD_POSITION) % 3,
                                lane, to[lane] - from[lane]);
        bounds_set_input(bounds, field, scratch[field], tile->columns[field],
                         field == FIELD_TIME ? NULL : bows, tile->count);
    }
}
