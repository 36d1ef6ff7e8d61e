/* At a knot of a continuous table no value jumps, so nothing can be set off: the table just goes on
 * with its next segment. That gives the bits of an instant, without its evaluations of one body. */
#include "events/crossing.h"
#include "laws/rail.h"

/* The one margin that is not well clear of zero, or else -1. */
static int lone_near_margin(const Search *search, int lane)
{
    const Tile *tile = search->tile;
    int near = -1;
    for (int margin = tile->world->active.first; margin < tile->world->passive.end; margin++) {
        double band = greater(search->bands[margin][lane], tile->bands[margin][lane]);
        if (tile->margins[margin][lane] > NEAR_BANDS * band)
            continue;
        if (near >= 0)
            return -1;
        near = margin;
    }
    return near;
}

/* Whether nothing holds the body, or depends on it. */
static bool flies_alone(const World *world, const double *record)
{
    return !world->kind.is_coupled && !world->kind.path && !world->limits.count &&
           !world->scene->relief && !world->reads_outcomes && record[FIELD_MODE] == MODE_FREE &&
           record[FIELD_WALLS] == 0 && record[FIELD_PINS] == 0 && !rail_holds(world->scene, record);
}

/* NaN unless the guard is a table's that no event reads. What lies beyond a table's last knot may
 * be another matter, as the vacuum above the atmosphere is. */
static double next_segment(const Tile *tile, int lane, int number)
{
    const Guard *guard = &tile->world->guards.items[number];
    if (!guard->knots.length || guard->is_watched)
        return NAN;
    double abscissa = tile_root(tile, tile->world->abscissa_roots + number)[lane];
    double held = tile->columns[guard->input][lane];
    double next = operation_apply(OP_SEGMENT, abscissa, 0, 0, guard->knots);
    return fabs(next - held) <= 1 && greater(next, held) < guard->knots.length - 2 ? next : NAN;
}

bool search_pass_knot(const Search *search, int lane, double *record)
{
    const Tile *tile = search->tile;
    const World *world = tile->world;
    int margin = world->guards.count ? lone_near_margin(search, lane) : -1;
    if (margin < world->first_guard_margin)
        return false;
    double segment = next_segment(tile, lane, margin - world->first_guard_margin);
    if (isnan(segment))
        return false;
    tile_read(tile, lane, record);
    double speed = vec3_largest(vec3_read(record + FIELD_VELOCITY));
    double soon = record[FIELD_TIME] + tolerance_instant(record[FIELD_TIME], tile->resolution.dt);
    record[world_guard(world, margin)->input] = segment;
    record[FIELD_PEAK_SPEED] = greater(speed, record[FIELD_PEAK_SPEED]);
    if (world->has_knots)
        record[FIELD_HELD_TIME] = soon;
    return flies_alone(world, record) && speed > 0 &&
           tile_root(tile, world->knot_root)[lane] > soon;
}
