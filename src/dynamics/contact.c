#include "dynamics/contact.h"

#include "dynamics/facets.h"
#include "laws/relief.h"

/* Each is a round of Newton's method. A plain step strays further than a substep. */
enum { CURVED_PROJECTIONS = 2, PLAIN_CURVED_PROJECTIONS = 5 };

static bool has_friction(const Surface *surface)
{
    return surface->is_curved || surface_is_rough(surface);
}

int contact_footing(const Scene *scene, Trio supports)
{
    int found = -1;
    for (const int *surface = supports.items; surface < supports.items + supports.count; surface++)
        if ((*surface == GROUND || has_friction(&scene->surfaces.items[*surface])) &&
            (found < 0 || *surface < found))
            found = *surface;
    return found;
}

double contact_pack_walls(const Scene *scene, Trio supports)
{
    double walls = trio_pack(trio_without(supports, GROUND));
    return contact_footing(scene, supports) > GROUND ? -walls : walls;
}

VECTORISED static void contact_gaps_to(const Tile *tile, int surface)
{
    Vec3s positions = tile_vectors(tile, FIELD_POSITION), normals = tile_normals(tile, surface);
    const double *offsets = tile_root(tile, world_surface_root(surface, SURFACE_OFFSET));
    double *gaps = tile->margins[MARGIN_SURFACES + surface];
    FOR_LANES (lane, tile->count)
        gaps[lane] = vec3_dot(vec3_load(positions, lane), vec3_load(normals, lane)) - offsets[lane];
}

void contact_measure_gaps(Tile *tile)
{
    const Scene *scene = tile->world->scene;
    if (scene->relief)
        facets_evaluate(tile);
    for (int surface = !scene->has_ground; surface < scene->surfaces.count; surface++)
        contact_gaps_to(tile, surface);
}

/* Under `accurate` the ground may pull, in the part of a trial that lies beyond a lift-off. That
 * keeps friction smooth there. */
static double least_normal_force(const Tile *tile)
{
    return tile->world->scene->is_continuous ? -INFINITY : 0;
}

/* The common case of one support, the ground. */
VECTORISED static void contact_rest_on_ground(const Tile *shared)
{
    const Tile tile = *shared;
    Vec3s normals = tile_normals(shared, GROUND);
    const double *modes = tile.columns[FIELD_MODE], *walls = tile.columns[FIELD_WALLS];
    const double *bends = tile_surface_root(shared, GROUND, SURFACE_BEND);
    double *margins = tile.margins[MARGIN_SURFACES + GROUND], least = least_normal_force(shared);
    FOR_LANES (lane, tile.count) {
        Vec3 applied = vec3_load(tile.acceleration, lane), normal = vec3_load(normals, lane);
        bool rests = contact_is_on_ground(modes[lane], walls[lane]);
        double push = -vec3_dot(applied, normal) - bends[lane], gap = margins[lane];
        vec3_store(tile.load, lane,
                   vec3_select(rests, vec3_add_scaled(applied, normal, push), applied));
        tile.normal_force[lane] = rests ? greater(least, push) : 0;
        margins[lane] = rests ? push + tile_slack(applied) : gap;
    }
}

Corner contact_corner(const Tile *tile, int lane)
{
    Trio supports =
        contact_supports(tile->columns[FIELD_MODE][lane], tile->columns[FIELD_WALLS][lane]);
    Corner corner = {.surfaces = supports};
    for (int index = 0; index < supports.count; index++)
        corner.normals[index] = vec3_load(tile_normals(tile, supports.items[index]), lane);
    return corner;
}

/* What one surface adds to the friction of a slide, and to the most that holds a body still. */
LANE_INLINE double grip_of(double normal_force, double kinetic)
{
    return normal_force != 0 ? kinetic * normal_force : 0;
}

LANE_INLINE double hold_of(double normal_force, double kinetic, double at_rest)
{
    return normal_force > 0 ? greater(kinetic * normal_force, at_rest * normal_force) : 0;
}

/* A slide lies in every surface that it rests on. So friction has no part along any normal, the
 * reactions do not depend on it, and the surfaces' shares of it add up. */
static void rest_against_walls(Tile *tile, int lane)
{
    Corner corner = contact_corner(tile, lane);
    Vec3 applied = vec3_load(tile->acceleration, lane);
    double pushes[3], bends[3];
    for (int index = 0; index < corner.surfaces.count; index++) {
        bends[index] = tile_surface_root(tile, corner.surfaces.items[index], SURFACE_BEND)[lane];
        pushes[index] = vec3_dot(applied, corner.normals[index]) + bends[index];
    }
    tile->support[lane] = vec3_length(corner_cancel(&corner, pushes));
    Vec3 load = corner_free_part(&corner, applied);
    if (tile->world->scene->relief)
        load = vec3_add(load, corner_cancel(&corner, bends));
    vec3_store(tile->load, lane, load);
    tile->normal_force[lane] = tile->grip[lane] = 0;
    tile->hold[lane] = tile_slack(applied);
    for (int index = 0; index < corner.surfaces.count; index++) {
        int surface = corner.surfaces.items[index];
        tile->margins[MARGIN_SURFACES + surface][lane] = pushes[index] + tile_slack(applied);
        if (!has_friction(&tile->world->scene->surfaces.items[surface]))
            continue;
        double push = greater(least_normal_force(tile), pushes[index]);
        double kinetic = tile_surface_root(tile, surface, SURFACE_FRICTION)[lane];
        double at_rest = tile_surface_root(tile, surface, SURFACE_STATIC_FRICTION)[lane];
        tile->normal_force[lane] += push;
        tile->grip[lane] += grip_of(push, kinetic);
        tile->hold[lane] += hold_of(push, kinetic, at_rest);
    }
}

bool contact_can_hold(const Tile *tile, int lane, Vec3 applied)
{
    Corner corner = contact_corner(tile, lane);
    double pushes[3], hold = tile_slack(applied);
    for (int index = 0; index < corner.surfaces.count; index++)
        pushes[index] = vec3_dot(applied, corner.normals[index]);
    corner_cancel(&corner, pushes);
    for (int index = 0; index < corner.surfaces.count; index++) {
        int surface = corner.surfaces.items[index];
        if (!(pushes[index] >= 0))
            return false;
        hold += hold_of(pushes[index], tile_surface_root(tile, surface, SURFACE_FRICTION)[lane],
                        tile_surface_root(tile, surface, SURFACE_STATIC_FRICTION)[lane]);
    }
    return vec3_length(corner_free_part(&corner, applied)) <= hold;
}

/* The slack lets F = mu N, and tan(slope) = mu, hold still. */
VECTORISED static void contact_limit_friction(const Tile *shared)
{
    const Tile tile = *shared;
    const double *kinetic = tile_surface_root(shared, GROUND, SURFACE_FRICTION);
    const double *at_rest = tile_surface_root(shared, GROUND, SURFACE_STATIC_FRICTION);
    FOR_LANES (lane, tile.count) {
        double normal_force = tile.normal_force[lane];
        tile.grip[lane] = grip_of(normal_force, kinetic[lane]);
        tile.hold[lane] = hold_of(normal_force, kinetic[lane], at_rest[lane]) +
                          tile_slack(vec3_load(tile.acceleration, lane));
    }
}

void contact_support(Tile *tile)
{
    contact_rest_on_ground(tile);
    contact_limit_friction(tile);
    for (int lane = 0; tile->has_walled && lane < tile->count; lane++)
        if (tile->columns[FIELD_WALLS][lane] != 0)
            rest_against_walls(tile, lane);
}

VECTORISED static void contact_rub(const Tile *shared)
{
    const Tile tile = *shared;
    Vec3s velocities = tile_vectors(shared, FIELD_VELOCITY);
    const double *modes = tile.columns[FIELD_MODE], *peaks = tile.columns[FIELD_PEAK_SPEED];
    const Resolution resolution =
        tile.world->scene->is_continuous ? tile.resolution : (Resolution){0};
    double *margins = tile.margins[MARGIN_FRICTION];
    FOR_LANES (lane, tile.count) {
        Vec3 velocity = vec3_load(velocities, lane), load = vec3_load(tile.load, lane);
        double grip = tile.grip[lane], mode = modes[lane];
        double stop_speed = contact_stop_speed(resolution, peaks[lane], grip);
        /* From rest, a slide starts along the load. */
        bool moves = (vec3_dot(velocity, velocity) > 0) & (mode != MODE_STUCK);
        Vec3 along = vec3_select(moves, velocity, load);
        double size = vec3_length(along);
        Vec3 heading = vec3_scale(along, 1 / (size > 0 ? size : 1));
        double sense = contact_sense(velocity, vec3_load(tile.direction, lane));
        Vec3 rubbed = vec3_select(grip == 0, load, vec3_add_scaled(load, heading, -sense * grip));
        /* The choices are nested on purpose: taken apart, gcc vectorises one version fewer. */
        double speed_left = !moves ? -stop_speed : grip > 0 ? sense * size - stop_speed : 1;
        double grip_left = tile.hold[lane] - size;
        vec3_store(tile.heading, lane, heading);
        vec3_store(tile.acceleration, lane,
                   vec3_select(mode == MODE_STUCK, vec3_scale(load, 0), rubbed));
        margins[lane] = mode == MODE_STUCK ? grip_left : mode == MODE_SLIDING ? speed_left : 1;
    }
}

void contact_apply_friction(Tile *tile)
{
    contact_rub(tile);
}

VECTORISED static void contact_project_on_ground(const Tile *tile)
{
    Vec3s positions = tile_vectors(tile, FIELD_POSITION), normals = tile_normals(tile, GROUND);
    Vec3s velocities = tile_vectors(tile, FIELD_VELOCITY);
    const double *offsets = tile_root(tile, world_surface_root(GROUND, SURFACE_OFFSET));
    const double *modes = tile->columns[FIELD_MODE], *walls = tile->columns[FIELD_WALLS];
    const double *is_joined = tile->is_joined;
    FOR_LANES (lane, tile->count) {
        Vec3 position = vec3_load(positions, lane), velocity = vec3_load(velocities, lane);
        Vec3 normal = vec3_load(normals, lane);
        Vec3 placed = vec3_add_scaled(position, normal, offsets[lane] - vec3_dot(position, normal));
        bool slides = (modes[lane] == MODE_SLIDING) & (walls[lane] >= 0) & (is_joined[lane] == 0);
        vec3_store(positions, lane, vec3_select(slides, placed, position));
        vec3_store(velocities, lane, vec3_select(slides, vec3_reject(velocity, normal), velocity));
    }
}

Vec3 contact_place(const Tile *tile, int lane, const Corner *corner, Vec3 position)
{
    double gaps[3];
    for (int index = 0; index < corner->surfaces.count; index++)
        gaps[index] = tile_gap(tile, lane, corner->surfaces.items[index], position);
    return vec3_add(position, corner_cancel(corner, gaps));
}

/* In a shallow crease, a move by rounding in height would be a far larger one across it. */
static bool is_in_place(const Tile *tile, int lane, const Corner *corner, Vec3 position)
{
    const Relief *relief = tile->world->scene->relief;
    if (!relief)
        return false;
    double rounding = ROUNDING * (vec3_largest(position) + tile->columns[relief->size_field][lane]);
    for (int index = 0; index < corner->surfaces.count; index++)
        if (!(fabs(tile_gap(tile, lane, corner->surfaces.items[index], position)) <= rounding))
            return false;
    return true;
}

static void project_on_walls(Tile *tile, int lane)
{
    Vec3s positions = tile_vectors(tile, FIELD_POSITION);
    Vec3s velocities = tile_vectors(tile, FIELD_VELOCITY);
    Vec3 position = vec3_load(positions, lane), velocity = vec3_load(velocities, lane);
    if (vec3_largest(velocity) == 0)
        return;
    Corner corner = contact_corner(tile, lane);
    if (!is_in_place(tile, lane, &corner, position))
        vec3_store(positions, lane, contact_place(tile, lane, &corner, position));
    vec3_store(velocities, lane, corner_free_part(&corner, velocity));
}

static void project_on_tangents(Tile *tile)
{
    for (int lane = 0; tile->has_walled && lane < tile->count; lane++)
        if (tile->columns[FIELD_WALLS][lane] != 0 && !tile_is_joined(tile, lane))
            project_on_walls(tile, lane);
    if (tile->has_grounded)
        contact_project_on_ground(tile);
}

void contact_project(Tile *tile)
{
    const Scene *scene = tile->world->scene;
    if (!scene->relief) {
        project_on_tangents(tile);
        return;
    }
    int rounds = scene->is_continuous ? CURVED_PROJECTIONS : PLAIN_CURVED_PROJECTIONS;
    for (int round = 0; round < rounds; round++) {
        facets_evaluate(tile);
        project_on_tangents(tile);
    }
}
