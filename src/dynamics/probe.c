#include "dynamics/probe.h"

#include "dynamics/dynamics.h"

#include <assert.h>
#include <string.h>

Probe *probe_create(Arena *arena, const World *world, Resolution resolution)
{
    Probe *probe = ARENA_NEW(arena, Probe, 1);
    probe->world = world;
    probe->record = ARENA_NEW(arena, double, world->field_count);
    probe->tile = tile_create(arena, world, world->live, resolution, PROBE_LANES);
    return probe;
}

void probe_forget(Probe *probe)
{
    probe->loaded_count = 0;
    probe->view_shows = VIEW_OF_SURFACES;
}

void probe_take(Probe *probe, Tile *source, int lane, bool is_evaluated)
{
    tile_read(source, lane, probe->record);
    probe->loaded_count = 0;
    probe->direction = source->has_grounded ? vec3_load(source->direction, lane) : (Vec3){0};
    probe->view = (View){source, lane};
    probe->view_shows = is_evaluated ? VIEW_OF_RECORD : VIEW_OF_STEADY_ROOTS;
}

void probe_take_record(Probe *probe, const double *record)
{
    memcpy(probe->record, record, probe->world->field_count * sizeof *record);
    probe->direction = (Vec3){0};
    probe->view.tile = NULL;
    probe_forget(probe);
}

static void note_motion(Probe *probe)
{
    if (probe->view_shows == VIEW_OF_RECORD)
        probe->view_shows = VIEW_OF_STEADY_ROOTS;
}

void probe_set(Probe *probe, int field, double value)
{
    if (probe->record[field] == value)
        return;
    probe->record[field] = value;
    /* Each evaluation brings its own time, position and velocity. */
    if (field < FIELD_MASS)
        note_motion(probe);
    else
        probe_forget(probe);
}

void probe_hold(Probe *probe, int field, double value)
{
    probe->record[field] = value;
    for (int lane = 0; lane < probe->loaded_count; lane++)
        probe->tile->columns[field][lane] = value;
}

void probe_set_vector(Probe *probe, int field, Vec3 vector)
{
    probe_set(probe, field, vector.x);
    probe_set(probe, field + 1, vector.y);
    probe_set(probe, field + 2, vector.z);
}

void probe_place(Probe *probe, const Point *point)
{
    probe_set(probe, FIELD_TIME, point->time);
    probe_set_vector(probe, FIELD_POSITION, point->position);
    probe_set_vector(probe, FIELD_VELOCITY, point->velocity);
}

void probe_aim(Probe *probe, Vec3 direction)
{
    /* A direction affects only a velocity that opposes it. */
    Vec3 velocity = probe_velocity(probe);
    if (vec3_dot(velocity, probe->direction) < 0 || vec3_dot(velocity, direction) < 0)
        note_motion(probe);
    probe->direction = direction;
}

void point_read(View view, Point *point)
{
    const Tile *tile = view.tile;
    point->position = vec3_load(tile_vectors(tile, FIELD_POSITION), view.lane);
    point->velocity = vec3_load(tile_vectors(tile, FIELD_VELOCITY), view.lane);
    point->acceleration = vec3_load(tile->acceleration, view.lane);
    point->heading = tile->has_grounded ? vec3_load(tile->heading, view.lane) : (Vec3){0};
}

Tile *probe_evaluate(Probe *probe, Point *points, int count)
{
    assert(count <= PROBE_LANES);
    Tile *tile = probe->tile;
    tile->count = count;
    if (probe->loaded_count < count) {
        for (int field = FIELD_MASS; field < probe->world->field_count; field++)
            for (int lane = 0; lane < count; lane++)
                tile->columns[field][lane] = probe->record[field];
        dynamics_prepare(tile);
        probe->loaded_count = count;
    }
    for (int lane = 0; lane < count; lane++) {
        tile->columns[FIELD_TIME][lane] = points[lane].time;
        vec3_store(tile_vectors(tile, FIELD_POSITION), lane, points[lane].position);
        vec3_store(tile_vectors(tile, FIELD_VELOCITY), lane, points[lane].velocity);
        vec3_store(tile->direction, lane, probe->direction);
    }
    dynamics_evaluate(tile);
    for (int lane = 0; lane < count; lane++)
        point_read((View){tile, lane}, &points[lane]);
    if (probe->view.tile == tile || probe->view_shows != VIEW_OF_RECORD) {
        probe->view = (View){tile, 0};
        probe->view_shows = VIEW_OF_STEADY_ROOTS;
    }
    return tile;
}

View probe_look(Probe *probe)
{
    if (probe->view_shows != VIEW_OF_RECORD) {
        Point point = {.time = probe->record[FIELD_TIME],
                       .position = probe_position(probe),
                       .velocity = probe_velocity(probe)};
        probe_evaluate(probe, &point, 1);
        probe_place(probe, &point); /* A path has its own idea of where the body is. */
        probe->view_shows = VIEW_OF_RECORD;
    }
    return probe->view;
}

Point probe_point(Probe *probe)
{
    Point point = {.time = probe->record[FIELD_TIME]};
    point_read(probe_look(probe), &point);
    return point;
}

double probe_root(Probe *probe, int root)
{
    bool is_known = probe->view_shows == VIEW_OF_STEADY_ROOTS && probe->world->is_steady[root];
    View view = is_known ? probe->view : probe_look(probe);
    return tile_root(view.tile, root)[view.lane];
}

View probe_surfaces(Probe *probe)
{
    return probe->view.tile && !probe->world->scene->relief ? probe->view : probe_look(probe);
}
