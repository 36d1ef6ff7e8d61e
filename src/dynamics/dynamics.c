#include "dynamics/dynamics.h"

#include "dynamics/contact.h"
#include "dynamics/facets.h"
#include "dynamics/heaps.h"
#include "dynamics/limit.h"
#include "dynamics/outcomes.h"
#include "dynamics/pairs.h"
#include "dynamics/pin.h"
#include "dynamics/railing.h"
#include "dynamics/trio.h"
#include "laws/force.h"
#include "laws/rail.h"

VECTORISED static void dynamics_take_census(Tile *tile)
{
    const double *modes = tile->columns[FIELD_MODE], *walls = tile->columns[FIELD_WALLS];
    const double *pins = tile->columns[FIELD_PINS], *methods = tile->columns[FIELD_METHOD];
    LaneFlag grounded = 0, moving = 0, walled = 0, pinned = 0, stiff = 0;
    FOR_LANES (lane, tile->count) {
        grounded |= modes[lane] != MODE_FREE;
        moving |= modes[lane] != MODE_STUCK;
        walled |= walls[lane] != 0;
        pinned |= pins[lane] != 0;
        stiff |= methods[lane] != METHOD_EXPLICIT;
    }
    tile->has_grounded = grounded;
    tile->has_walled = walled;
    tile->has_stiff = stiff;
    tile->is_at_rest = !moving && !tile->world->reads_time;
    tile->most_pins = 0;
    for (int lane = 0; pinned && lane < tile->count; lane++)
        if (trio_unpack(pins[lane]).count > tile->most_pins)
            tile->most_pins = trio_unpack(pins[lane]).count;
}

void dynamics_prepare(Tile *tile)
{
    const World *world = tile->world;
    machine_prepare(&tile->machine, tile->columns, tile->count);
    if (tile->margin_machine.program)
        machine_prepare(&tile->margin_machine, tile->columns, tile->count);
    if (world->scene->relief)
        facets_prepare(tile);
    dynamics_take_census(tile);
    tile->has_limits = tile->has_railed = false;
    for (int lane = 0; world->scene->rail_field && lane < tile->count; lane++)
        tile->has_railed |= tile->columns[world->scene->rail_field + RAIL_STATE][lane] != RAIL_OFF;
    FOR_EACH (limit, world->limits)
        for (int lane = 0; lane < tile->count; lane++)
            tile->has_limits |= tile->columns[limit->limit->state_field][lane] == LIMIT_HELD;
    /* These stay as they are for a body that they do not concern. */
    for (int margin = world->active.first; margin < world->first_guard_margin; margin++)
        if (margin < MARGIN_SURFACES + !world->scene->has_ground ||
            margin >= world->first_limit_margin || world->kind.path)
            tile_fill(tile, tile->margins[margin], 1);
    if (tile->coupling)
        coupling_prepare(tile->coupling);
}

/* Inlined, so that its vectors go from registers straight into the pass. */
LANE_INLINE bool apply_force(Tile *tile, const WorldForce *force, Vec3s before, Vec3s after,
                             bool is_isolated)
{
    double *const *roots = tile->machine.outputs + force->root;
    return force->force->kernel(&(ForcePass){
        .count = tile->count,
        .values = roots + 1,
        .weight = force->is_everywhere && !is_isolated ? NULL : roots[0],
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

LANE_INLINE void sum_forces(Tile *tile, Vec3s acceleration)
{
    const World *world = tile->world;
    Vec3s sum = tile_root_vectors(tile, ROOT_GRAVITY);
    tile->overshoots = false;
    FOR_EACH (force, world->forces) {
        tile->overshoots |= apply_force(tile, force, sum, acceleration, false);
        sum = acceleration;
    }
    /* With no force, this is how gravity reaches the acceleration. */
    if (world->has_added_mass || !world->forces.count)
        dynamics_scale(acceleration, sum, tile_root(tile, ROOT_MASS_SHARE), tile->count);
}

void dynamics_sum_forces(Tile *tile, Vec3s acceleration)
{
    sum_forces(tile, acceleration);
}

/* Without a coupling, each body keeps the push that its record has. */
static void add_pushes(Tile *tile)
{
    const World *world = tile->world;
    Heaps *heaps = tile->coupling ? tile->coupling->heaps : NULL;
    if (heaps && (heaps->applies || world->reads_tensions))
        heaps_push(heaps);
    if (tile->coupling && world->reads_tensions)
        coupling_measure_tensions(tile->coupling);
    if (!world->kind.has_heaps || !(heaps ? heaps->applies : world->scene->is_continuous))
        return;
    Vec3s pushes = tile_vectors(tile, world->scene->interactions->contact_field + CONTACT_PUSH);
    for (int lane = 0; lane < tile->count; lane++)
        vec3_store(tile->acceleration, lane,
                   vec3_add(vec3_load(tile->acceleration, lane), vec3_load(pushes, lane)));
}

/* All that comes before friction. */
static void apply_loads(Tile *tile)
{
    machine_run(&tile->machine, tile->columns, tile->count);
    sum_forces(tile, tile->acceleration);
    contact_measure_gaps(tile);
    if (tile->world->kind.is_coupled)
        add_pushes(tile);
    if (tile->has_railed)
        railing_guide(tile);
    if (tile_is_constrained(tile))
        contact_support(tile);
    tile->evaluations += tile->count;
}

static void copy_for_scripted(const Tile *tile, double *target, const double *source)
{
    const double *is_scripted = tile->columns[tile->world->scene->path_field + PATH_IS_SCRIPTED];
    for (int lane = 0; lane < tile->count; lane++)
        target[lane] = is_scripted[lane] != 0 ? source[lane] : target[lane];
}

/* A path is a formula of time, so this overwrites whatever an integrator made of the state. */
static void place_on_paths(Tile *tile)
{
    for (int part = 0; part < 6; part++)
        copy_for_scripted(tile, tile->columns[FIELD_POSITION + part],
                          tile_root(tile, tile->world->path_roots + part));
}

/* Such a body heeds no force and no wall. */
static void accelerate_along_paths(Tile *tile)
{
    double *const parts[] = {tile->acceleration.x, tile->acceleration.y, tile->acceleration.z};
    FOR_AXES (axis)
        copy_for_scripted(tile, parts[axis], tile_root(tile, tile->world->path_roots + 6 + axis));
    for (int surface = FIRST_WALL; surface < tile->world->scene->surfaces.count; surface++)
        for (int lane = 0; lane < tile->count; lane++)
            if (tile_is_scripted(tile, lane))
                tile->margins[MARGIN_SURFACES + surface][lane] = 1;
    copy_for_scripted(tile, tile->margins[MARGIN_SURFACES + GROUND],
                      tile_root(tile, ROOT_PATH_MARGIN));
}

LANE_INLINE void accelerate(Tile *tile)
{
    if (tile->most_pins)
        pin_blend_loads(tile, apply_loads);
    else
        apply_loads(tile);
    /* A stop takes its share of the load before friction does. A cap meets what friction leaves. */
    if (tile->has_limits)
        limit_push(tile, true, tile_is_constrained(tile) ? tile->load : tile->acceleration);
    if (tile_is_constrained(tile))
        contact_apply_friction(tile);
    if (tile->has_limits)
        limit_push(tile, false, tile->acceleration);
}

/* Others see where a body is and its mass and sizes, so those come first. */
static void take_from_others(Tile *tile)
{
    const World *world = tile->world;
    if (world->kind.path || world->laws)
        machine_run(&tile->machine, tile->columns, tile->count);
    if (world->kind.path)
        place_on_paths(tile);
    FOR_MEASURES (measure)
        if (world->kind.laws.of[measure])
            tile_copy(tile, tile->columns[world->scene->varying_fields[measure]],
                      tile_root(tile, world->law_roots + measure));
    if (tile->coupling)
        coupling_gather(tile->coupling);
}

static void evaluate_coupled(Tile *tile)
{
    take_from_others(tile);
    /* To slide along a boundary that another body carries, a body needs that one's acceleration. */
    bool needs_others = tile->coupling && tile->world->kind.sightings.count &&
                        (tile->most_pins || tile->has_limits);
    if (needs_others)
        coupling_publish(tile->coupling, NULL);
    for (int pass = 0; pass <= needs_others; pass++) {
        accelerate(tile);
        if (tile->world->kind.path)
            accelerate_along_paths(tile);
        if (tile->coupling)
            coupling_publish(tile->coupling, &tile->acceleration);
    }
}

void dynamics_apply_forces(Tile *tile)
{
    take_from_others(tile);
    machine_run(&tile->machine, tile->columns, tile->count);
    sum_forces(tile, tile->acceleration);
    contact_measure_gaps(tile);
}

void dynamics_project_heaps(Tile *tile)
{
    Heaps *heaps = tile->coupling ? tile->coupling->heaps : NULL;
    if (!heaps || !tile->world->scene->is_continuous)
        return;
    machine_run(&tile->machine, tile->columns, tile->count);
    if (tile->world->kind.path)
        place_on_paths(tile);
    if (tile->world->scene->relief)
        facets_evaluate(tile);
    heaps_project(heaps);
}

/* No force reads an outcome, so one more run of the program settles the events that do. */
static void publish_outcomes(Tile *tile)
{
    const World *world = tile->world;
    outcomes_keep_margins(tile);
    FOR_EACH (outcome, world->scene->outcomes) {
        double *const *columns = tile->columns + outcome->field;
        if (outcome->input == OUTCOME_FRICTION_FORCE)
            outcomes_of_contact(tile, columns[1], columns[0]);
        if (outcome->input == OUTCOME_ACCELERATION)
            tile_copy_vectors(tile, tile_vectors(tile, outcome->field), tile->acceleration);
        FOR_EACH (own, world->forces) {
            if (outcome->input != outcome_of_force((int)(own->force - world->scene->forces.items)))
                continue;
            dynamics_measure_force(tile, own, tile_vectors(tile, outcome->field));
        }
    }
    outcomes_feed_back(tile);
}

void dynamics_evaluate(Tile *tile)
{
    if (tile->world->kind.is_coupled) {
        evaluate_coupled(tile);
    } else if (tile->world->kind.path) {
        machine_run(&tile->machine, tile->columns, tile->count);
        place_on_paths(tile);
        accelerate_along_paths(tile);
        tile->evaluations += tile->count;
    } else {
        accelerate(tile);
    }
    if (tile->world->reads_outcomes)
        publish_outcomes(tile);
    if (tile->coupling && tile->coupling->heaps)
        heaps_replace_margins(tile->coupling->heaps);
}

void dynamics_measure_margins(Tile *tile)
{
    const World *world = tile->world;
    if (tile_is_constrained(tile) || tile->has_limits || world->kind.is_coupled ||
        world->kind.path || tile->has_railed || world->reads_outcomes) {
        dynamics_evaluate(tile);
        return;
    }
    machine_run(&tile->margin_machine, tile->columns, tile->count);
    for (int guard = 0; guard < world->guards.count; guard++)
        tile_copy(tile, tile->margins[world->first_guard_margin + guard],
                  tile->margin_machine.outputs[guard]);
    contact_measure_gaps(tile);
}

void dynamics_project(Tile *tile)
{
    if (tile->has_limits)
        limit_project(tile);
    if (tile_is_constrained(tile))
        contact_project(tile);
}

void dynamics_isolate_force(Tile *tile, const WorldForce *force, Vec3s acceleration)
{
    tile_clear_vectors(tile, acceleration);
    apply_force(tile, force, acceleration, acceleration, true);
}

void dynamics_measure_force(Tile *tile, const WorldForce *force, Vec3s newtons)
{
    if (tile->most_pins)
        pin_blend_force(tile, force, newtons, dynamics_isolate_force);
    else
        dynamics_isolate_force(tile, force, newtons);
    outcomes_weigh(tile, newtons);
}

/* A surface's margin is a gap, or a reaction that has its own slack. Likewise friction's. */
VECTORISED static void dynamics_band_contacts(const Tile *shared)
{
    const Tile tile = *shared;
    const World *world = tile.world;
    Vec3s positions = tile_vectors(shared, FIELD_POSITION);
    Vec3s velocities = tile_vectors(shared, FIELD_VELOCITY);
    for (int surface = 0; surface < world->scene->surfaces.count; surface++) {
        Vec3s normals = tile_normals(shared, surface);
        double *bands = tile.bands[MARGIN_SURFACES + surface];
        FOR_LANES (lane, tile.count)
            bands[lane] =
                BAND * (vec3_dot_sizes(vec3_load(positions, lane), vec3_load(normals, lane)) +
                        tile.resolution.dt * vec3_largest(vec3_load(velocities, lane)));
    }
    const double *modes = tile.columns[FIELD_MODE], *peaks = tile.columns[FIELD_PEAK_SPEED];
    double *bands = tile.bands[MARGIN_FRICTION];
    FOR_LANES (lane, tile.count) {
        double speed = peaks[lane] + tile.resolution.dt * fabs(tile.grip[lane]);
        bands[lane] = modes[lane] == MODE_SLIDING ? BAND * speed : 0;
    }
}

/* Where a constraint holds the body, its margin is a force or a share, not a distance. */
static void band_constraints(Tile *tile, int lane)
{
    const World *world = tile->world;
    double slack = tile_slack(vec3_load(tile_root_vectors(tile, ROOT_GRAVITY), lane));
    Trio supports =
        contact_supports(tile->columns[FIELD_MODE][lane], tile->columns[FIELD_WALLS][lane]);
    for (int index = 0; index < supports.count; index++)
        tile->bands[MARGIN_SURFACES + supports.items[index]][lane] = slack;
    Trio pins = trio_unpack(tile->columns[FIELD_PINS][lane]);
    for (int index = 0; index < pins.count; index++)
        tile->bands[world->first_guard_margin + pins.items[index]][lane] = BAND;
}

void dynamics_measure_bands(Tile *tile)
{
    const World *world = tile->world;
    if (!tile->bands) {
        tile->bands = tile_new_margins(tile);
        if (world->guard_sizes)
            tile->guard_sizes = machine_create(tile->arena, world->guard_sizes, tile->capacity);
    }
    if (world_has_surfaces(world))
        dynamics_band_contacts(tile);
    if (world->scene->relief)
        facets_measure_bands(tile);
    if (world->scene->rail_field)
        railing_measure_bands(tile);
    if (world->guard_sizes)
        machine_prepare(&tile->guard_sizes, tile->columns, tile->count);
    for (int guard = 0; guard < world->guards.count; guard++) {
        const double *sizes = tile->guard_sizes.outputs[guard];
        for (int lane = 0; lane < tile->count; lane++)
            tile->bands[world->first_guard_margin + guard][lane] =
                sizes[lane] < INFINITY ? BAND * sizes[lane] + LEAST_BAND : 0;
    }
    if (tile->coupling)
        pairs_measure_bands(tile->coupling);
    for (int lane = 0; tile_is_constrained(tile) && lane < tile->count; lane++)
        band_constraints(tile, lane);
    if (tile->coupling && tile->coupling->heaps)
        heaps_measure_bands(tile->coupling->heaps);
}
