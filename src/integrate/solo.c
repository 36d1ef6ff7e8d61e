#include "integrate/solo.h"

#include "dynamics/dynamics.h"

#include <float.h>
#include <string.h>

Solo *solo_create(Arena *arena, const World *world, double tolerance, Listener listener)
{
    Solo *solo = ARENA_NEW(arena, Solo, 1);
    int margin_count = world->passive.end;
    solo->world = world;
    solo->listener = listener;
    solo->stepper = stepper_create(arena, world, SOLO_LANES, tolerance);
    solo->tile = solo->stepper->tile;
    solo->tile->falls_back = world->is_guarded && world->active.first < world->passive.end;
    solo->record = ARENA_NEW(arena, double, world->field_count);
    solo->before = ARENA_NEW(arena, double, world->field_count);
    solo->bands = ARENA_NEW(arena, double, margin_count);
    solo->levels = ARENA_NEW(arena, double, margin_count);
    solo->margins = ARENA_NEW(arena, double, margin_count);
    solo->flags = ARENA_NEW(arena, bool, margin_count);
    solo->watch_values = ARENA_NEW(arena, double, world->scene->watches.count);
    solo->distances = ARENA_NEW(arena, double, margin_count);
    solo->is_arriving = ARENA_NEW(arena, bool, margin_count);
    solo->was_struck = ARENA_NEW(arena, bool, world->scene->surfaces.count);
    solo->earlier_pieces = ARENA_NEW(arena, double, world->guards.all.count);
    solo->surface_values = ARENA_NEW(arena, double, world->scene->surfaces.count);
    solo->surface_normals = ARENA_NEW(arena, Vec3, world->scene->surfaces.count);
    return solo;
}

void solo_reset(Solo *solo, Interval interval)
{
    solo->interval = interval;
    solo->has_ended = solo->is_loaded = solo->is_evaluated = false;
    solo->error.kind = ERROR_NONE;
    solo_aim(solo, (Vec3){0});
}

void solo_set(Solo *solo, int field, double value)
{
    if (solo->record[field] == value)
        return;
    solo->record[field] = value;
    solo->is_evaluated = false;
    /* Each evaluation brings its own time, position and velocity. */
    solo->is_loaded &= field < FIELD_MASS;
}

void solo_set_vector(Solo *solo, int field, Vec3 vector)
{
    solo_set(solo, field, vector.x);
    solo_set(solo, field + 1, vector.y);
    solo_set(solo, field + 2, vector.z);
}

void solo_place(Solo *solo, const Point *point)
{
    solo_set(solo, FIELD_TIME, point->time);
    solo_set_vector(solo, FIELD_POSITION, point->position);
    solo_set_vector(solo, FIELD_VELOCITY, point->velocity);
}

void solo_place_at_start(Solo *solo, const Stepper *stepper, int lane)
{
    solo_place(solo, &(Point){.time = solo->interval.start,
                              .position = vec3_load(stepper->position, lane),
                              .velocity = vec3_load(stepper->velocity, lane)});
}

void solo_aim(Solo *solo, Vec3 direction)
{
    /* Only an evaluation that opposed the old direction was affected by it. */
    solo->is_evaluated &= vec3_dot(solo->here.velocity, vec3_load(solo->tile->direction, 0)) >= 0;
    for (int lane = 0; lane < SOLO_LANES; lane++)
        vec3_store(solo->tile->direction, lane, direction);
}

double solo_time(const Solo *solo, double elapsed)
{
    Interval interval = solo->interval;
    return elapsed >= interval.length ? interval.end
                                      : lesser(interval.start + elapsed, interval.end);
}

void solo_load(Solo *solo, const Point *points, int count)
{
    Tile *tile = solo->tile;
    if (!solo->is_loaded) {
        tile->count = SOLO_LANES;
        for (int field = FIELD_MASS; field < solo->world->field_count; field++) {
            double *column = tile->columns[field], value = solo->record[field];
            for (int lane = 0; lane < SOLO_LANES; lane++)
                column[lane] = value;
        }
        dynamics_prepare(tile);
    }
    solo->is_loaded = true;
    solo->is_evaluated = false;
    tile->count = count;
    for (int lane = 0; lane < count; lane++) {
        tile->columns[FIELD_TIME][lane] = points[lane].time;
        vec3_store(tile_vectors(tile, FIELD_POSITION), lane, points[lane].position);
        vec3_store(tile_vectors(tile, FIELD_VELOCITY), lane, points[lane].velocity);
    }
}

void solo_read(const Solo *solo, int lane, Point *point)
{
    const Tile *tile = solo->tile;
    point->position = vec3_load(tile_vectors(tile, FIELD_POSITION), lane);
    point->velocity = vec3_load(tile_vectors(tile, FIELD_VELOCITY), lane);
    point->acceleration = vec3_load(tile->acceleration, lane);
    point->heading = tile->has_grounded ? vec3_load(tile->heading, lane) : (Vec3){0};
}

void solo_evaluate(Solo *solo, Point *points, int count)
{
    solo_load(solo, points, count);
    dynamics_evaluate(solo->tile);
    for (int lane = 0; lane < count; lane++)
        solo_read(solo, lane, &points[lane]);
}

static Point point_of_record(const double *record)
{
    return (Point){.time = record[FIELD_TIME],
                   .position = vec3_read(record + FIELD_POSITION),
                   .velocity = vec3_read(record + FIELD_VELOCITY)};
}

void solo_adopt(Solo *solo, const Point *point)
{
    solo->here = *point;
    solo_place(solo, point); /* A path has its own idea of where the body is. */
    solo->is_evaluated = true;
}

Point solo_look(Solo *solo)
{
    if (!solo->is_evaluated) {
        Point point = point_of_record(solo->record);
        solo_evaluate(solo, &point, 1);
        solo_adopt(solo, &point);
    }
    return solo->here;
}

const double *solo_keep_before(Solo *solo)
{
    return memcpy(solo->before, solo->record, solo->world->field_count * sizeof *solo->before);
}

bool solo_raise(Solo *solo, EventKind kind, int detail, const double *before)
{
    if (solo->has_ended)
        return true;
    if (!before)
        before = solo_keep_before(solo);
    Reply reply = solo->listener.hear(solo->listener.context, kind, detail, before, solo->record,
                                      &solo->error);
    if (reply != REPLY_NONE)
        solo->is_loaded = solo->is_evaluated = false;
    solo->has_ended = reply == REPLY_ENDED;
    return reply != REPLY_NONE;
}

void solo_level(Solo *solo, int margin)
{
    const World *world = solo->world;
    double value = solo->tile->margins[margin][0], band = solo->bands[margin];
    int guard = margin - world->first_guard_margin;
    if (guard >= 0 && isnan(solo->record[world->guards.all.items[guard].input]))
        value = NAN;
    /* A margin that is clear of zero crosses as it gets there. One that starts on its boundary
     * has to move by more than rounding could. */
    solo->levels[margin] = value > band ? DBL_MIN : lesser(0, value) - band;
}

/* The bands come from nudging the time and each coordinate by a few roundings, one to a lane. */
void solo_survey(Solo *solo, Margins margins)
{
    const double nudge = 16 * DBL_EPSILON;
    Point points[SOLO_LANES];
    for (int lane = 0; lane < SOLO_LANES; lane++)
        points[lane] = point_of_record(solo->record);
    double speed_nudge = nudge * vec3_largest(points[0].velocity);
    points[1].time *= 1 + nudge;
    points[2].position.x *= 1 + nudge;
    points[3].position.y *= 1 + nudge;
    points[4].position.z *= 1 + nudge;
    points[5].velocity.x += speed_nudge;
    points[6].velocity.y += speed_nudge;
    points[7].velocity.z += speed_nudge;
    solo_evaluate(solo, points, SOLO_LANES);
    solo_adopt(solo, points);
    for (int margin = margins.first; margin < margins.end; margin++) {
        const double *values = solo->tile->margins[margin];
        double band = 0;
        for (int lane = 1; lane < SOLO_LANES; lane++)
            band += fabs(values[lane] - values[0]);
        solo->bands[margin] = isfinite(band) ? band : 0;
        solo_level(solo, margin);
    }
}
