#include "dynamics/dynamics.h"

#include "dynamics/contact.h"
#include "dynamics/path.h"
#include "dynamics/pin.h"
#include "dynamics/trio.h"
#include "laws/force.h"

VECTORISED static void dynamics_take_census(Tile *tile)
{
    const double *modes = tile->columns[FIELD_MODE], *walls = tile->columns[FIELD_WALLS];
    const double *pins = tile->columns[FIELD_PINS];
    LaneFlag grounded = 0, moving = 0, walled = 0, pinned = 0;
    FOR_LANES (lane, tile->count) {
        grounded |= modes[lane] != MODE_FREE;
        moving |= modes[lane] != MODE_STUCK;
        walled |= walls[lane] != 0;
        pinned |= pins[lane] != 0;
    }
    tile->has_grounded = grounded;
    tile->has_walled = walled;
    tile->is_at_rest = !moving && !tile->world->reads_time;
    tile->most_pins = 0;
    for (int lane = 0; pinned && lane < tile->count; lane++)
        if (trio_unpack(pins[lane]).count > tile->most_pins)
            tile->most_pins = trio_unpack(pins[lane]).count;
}

void dynamics_prepare(Tile *tile)
{
    machine_prepare(&tile->machine, tile->columns, tile->count);
    dynamics_take_census(tile);
    path_prepare(tile);
    tile_fill(tile, tile->margins[MARGIN_FRICTION], 1);
}

/* Inlined, so that its vectors go from registers straight into the pass. */
LANE_INLINE bool apply_force(Tile *tile, int index, Vec3s before, Vec3s after, bool is_isolated)
{
    const Force *force = &tile->world->scene->forces.items[index];
    double *const *roots = tile->machine.outputs + tile->world->force_roots[index];
    return force->law->kernel(&(ForcePass){
        .count = tile->count,
        .values = roots + 1,
        .weight = force->weight == NODE_ONE && !is_isolated ? NULL : roots[0],
        .inverse_mass = tile_root(tile, ROOT_INVERSE_MASS),
        .position = tile_vectors(tile, FIELD_POSITION),
        .velocity = tile_vectors(tile, FIELD_VELOCITY),
        .before = before,
        .after = after,
        .damping = tile->damping,
        .damping_limit = tile->damping_limit,
    });
}

VECTORISED static void dynamics_scale(Vec3s target, Vec3s source, const double *factors, int count)
{
    FOR_LANES (lane, count)
        vec3_store(target, lane, vec3_scale(vec3_load(source, lane), factors[lane]));
}

void dynamics_apply_loads(Tile *tile)
{
    const World *world = tile->world;
    machine_run(&tile->machine, tile->columns, tile->count);
    Vec3s sum = tile_root_vectors(tile, ROOT_GRAVITY);
    tile->overshoots = false;
    for (int force = 0; force < world->scene->forces.count; force++) {
        tile->overshoots |= apply_force(tile, force, sum, tile->acceleration, false);
        sum = tile->acceleration;
    }
    /* With no force, this is how gravity reaches the acceleration. */
    if (world->has_added_mass || !world->scene->forces.count)
        dynamics_scale(tile->acceleration, sum, tile_root(tile, ROOT_MASS_SHARE), tile->count);
    contact_measure_gaps(tile);
    if (tile_is_constrained(tile))
        contact_support(tile);
    tile->evaluations += tile->count;
}

static void evaluate_as_held(Tile *tile)
{
    if (tile->has_paths)
        path_place(tile);
    if (tile->most_pins)
        pin_blend_loads(tile);
    else
        dynamics_apply_loads(tile);
    if (tile_is_constrained(tile))
        contact_apply_friction(tile);
    if (tile->has_paths)
        path_overrule(tile);
}

/* Sets aside the pieces and margins of the lane's guards, or with `restores`, puts them back. */
static void set_aside(Tile *tile, int lane, bool restores)
{
    const World *world = tile->world;
    Trio pins = trio_unpack(tile->columns[FIELD_PINS][lane]);
    for (int guard = 0; guard < world->guards.all.count; guard++) {
        double *kept = tile->set_aside + 2 * (lane * world->guards.all.count + guard);
        double *piece = &tile->columns[world->guards.all.items[guard].input][lane];
        double *margin = &tile->margins[world->first_guard_margin + guard][lane];
        if (trio_has(pins, guard))
            continue;
        if (restores) {
            *piece = kept[0];
            *margin = kept[1];
        } else {
            kept[0] = *piece;
            kept[1] = *margin;
            *piece = NAN;
        }
    }
}

/* See Tile.falls_back. */
static void fall_back(Tile *tile)
{
    unsigned thawed = 0;
    for (int lane = 0; lane < tile->count; lane++)
        thawed |= (unsigned)!vec3_is_finite(vec3_load(tile->acceleration, lane)) << lane;
    if (!thawed)
        return;
    if (!tile->set_aside)
        tile->set_aside =
            ARENA_NEW(tile->arena, double, 2 * tile->capacity * tile->world->guards.all.count);
    for (int lane = 0; lane < tile->count; lane++)
        if (thawed >> lane & 1U)
            set_aside(tile, lane, false);
    evaluate_as_held(tile);
    for (int lane = 0; lane < tile->count; lane++)
        if (thawed >> lane & 1U)
            set_aside(tile, lane, true);
}

/* The lane's position, moved out from behind the surfaces. */
static Vec3 surfaced(const Tile *tile, int lane, Vec3 position)
{
    const Scene *scene = tile->world->scene;
    for (int surface = !scene->has_ground; surface < scene->surfaces.count; surface++)
        position = vec3_add_scaled(position, vec3_load(tile_normals(tile, surface), lane),
                                   greater(0, -tile_gap(tile, lane, surface, position)));
    return position;
}

/* A trial step goes behind a surface, where a wind of z^(1/7), say, has no value. It then takes
 * the forces at the surface. */
static void fall_back_to_surfaces(Tile *tile)
{
    Vec3s positions = tile_vectors(tile, FIELD_POSITION);
    Vec3 behind[FALLING_BACK_LANES];
    unsigned moved = 0;
    for (int lane = 0; lane < tile->count; lane++) {
        if (vec3_is_finite(vec3_load(tile->acceleration, lane)))
            continue;
        behind[lane] = vec3_load(positions, lane);
        Vec3 position = surfaced(tile, lane, behind[lane]);
        moved |= (unsigned)(vec3_largest(vec3_sub(position, behind[lane])) > 0) << lane;
        vec3_store(positions, lane, position);
    }
    if (!moved)
        return;
    evaluate_as_held(tile);
    const Scene *scene = tile->world->scene;
    for (int lane = 0; lane < tile->count; lane++) {
        if (!(moved >> lane & 1U))
            continue;
        vec3_store(positions, lane, behind[lane]);
        Trio supports =
            contact_supports(tile->columns[FIELD_MODE][lane], tile->columns[FIELD_WALLS][lane]);
        for (int surface = !scene->has_ground; surface < scene->surfaces.count; surface++)
            if (!trio_has(supports, surface))
                tile->margins[MARGIN_SURFACES + surface][lane] =
                    tile_gap(tile, lane, surface, behind[lane]);
    }
}

void dynamics_evaluate(Tile *tile)
{
    evaluate_as_held(tile);
    if (!tile->falls_back)
        return;
    if (!tile->has_paths)
        fall_back_to_surfaces(tile);
    if (tile->world->guards.all.count)
        fall_back(tile);
}

void dynamics_isolate_force(Tile *tile, int force, Vec3s acceleration)
{
    tile_clear_vectors(tile, acceleration);
    apply_force(tile, force, acceleration, acceleration, true);
}
