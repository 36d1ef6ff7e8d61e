#include "base/balls.h"

#include <stdlib.h>

/* Fewer balls than this are all tried against one another. */
enum { LEAST_IN_CELLS = 48 };

/* A ball this many times the mean size is tried against all, so that it does not widen the cells.
 */
static const double OUTSIZE = 4;

void balls_clear(Balls *balls)
{
    balls->x.count = balls->y.count = balls->z.count = balls->radii.count = balls->names.count = 0;
}

void balls_add(Balls *balls, Arena *arena, int name, Vec3 centre, double radius)
{
    ROOM_PUSH(arena, balls->x, centre.x);
    ROOM_PUSH(arena, balls->y, centre.y);
    ROOM_PUSH(arena, balls->z, centre.z);
    ROOM_PUSH(arena, balls->radii, radius);
    ROOM_PUSH(arena, balls->names, name);
}

static Vec3s centres_of(const Balls *balls)
{
    return (Vec3s){balls->x.items, balls->y.items, balls->z.items};
}

static inline void try_pair(Balls *balls, Arena *arena, int a, int b)
{
    Vec3 offset = vec3_sub(vec3_load(centres_of(balls), a), vec3_load(centres_of(balls), b));
    double reach = balls->radii.items[a] + balls->radii.items[b];
    if (vec3_dot(offset, offset) <= reach * reach)
        ROOM_PUSH(arena, balls->pairs,
                  (BallPair){balls->names.items[lesser_whole(a, b)],
                             balls->names.items[greater_whole(a, b)]});
}

/* The largest radius that is not outsize. */
static double ordinary_radius(const Balls *balls)
{
    double sum = 0, largest = 0;
    FOR_EACH (radius, balls->radii)
        sum += *radius;
    FOR_EACH (radius, balls->radii)
        if (*radius * balls->radii.count <= OUTSIZE * sum)
            largest = greater(*radius, largest);
    return largest;
}

static int compare_pairs(const void *left, const void *right)
{
    const BallPair *one = left, *other = right;
    return one->a != other->a ? ORDER_OF(one->a, other->a) : ORDER_OF(one->b, other->b);
}

static void find_through_cells(Balls *balls, Arena *arena, double ordinary)
{
    const double *radii = balls->radii.items;
    int count = balls->radii.count, *near = ROOM_RESERVE(arena, balls->near, count + 1);
    for (int place = 0; place < count; place++) {
        int a = balls->cells.numbers.items[place]; /* In this order the cells stay in the cache. */
        if (radii[a] > ordinary) {
            for (int b = 0; b < count; b++)
                if (b > a || radii[b] <= ordinary)
                    try_pair(balls, arena, a, b);
            continue;
        }
        int near_count = cells_find(&balls->cells, balls->cells.sorted.items[place], near);
        for (int index = 0; index < near_count; index++)
            if (near[index] > a && radii[near[index]] <= ordinary)
                try_pair(balls, arena, a, near[index]);
    }
    if (balls->pairs.count)
        qsort(balls->pairs.items, balls->pairs.count, sizeof(BallPair), compare_pairs);
}

void balls_find_pairs(Balls *balls, Arena *arena)
{
    int count = balls->radii.count;
    double ordinary = count < LEAST_IN_CELLS ? 0 : ordinary_radius(balls);
    balls->pairs.count = 0;
    if (ordinary > 0 &&
        cells_fill(&balls->cells, arena, centres_of(balls), 0, count, 2.001 * ordinary)) {
        find_through_cells(balls, arena, ordinary);
        return;
    }
    for (int a = 0; a < count; a++)
        for (int b = a + 1; b < count; b++)
            try_pair(balls, arena, a, b);
}
