/* Which contacts of a heap rest, once its impacts are over. Those that are too slow to leave their
 * reach are candidates, and the complementarity problem of the accelerations picks among them. */
#include "dynamics/contact.h"
#include "events/collisions.h"

/* Each pass can start a slide, whose lesser friction can start another. */
enum { MOST_PASSES = 8 };

/* An acceleration that no force can mend is a jam once it passes this share of the heap's own. */
static const double JAM_SHARE = 1e-6;

typedef struct {
    Heaps *heaps;
    Tile *tile;
    Solver *solver;
    double slack;                 /* What rounding can do to a speed. */
    bool *is_leaving;             /* By row: it is no candidate. */
    bool *is_held;                /* By row. */
    bool *is_stuck, *has_slipped; /* By body. */
} Rest;

static int number_of(const Rest *rest, const ConstraintRow *row)
{
    return (int)(row - rest->solver->rows.items);
}

static Vec3 velocity_of(const Rest *rest, const HeapBody *body)
{
    return vec3_load(tile_vectors(rest->tile, FIELD_VELOCITY), body->lane);
}

static double stop_speed(const Rest *rest, const HeapBody *body)
{
    return contact_stop_speed(rest->tile->resolution,
                              rest->tile->columns[FIELD_PEAK_SPEED][body->lane],
                              rest->heaps->scale);
}

static bool is_rough(const Rest *rest, const Constraint *own)
{
    return own->kind == CONSTRAINT_SURFACE &&
           surface_is_rough(&rest->tile->world->scene->surfaces.items[own->number]);
}

/* Returns whether any candidate has friction. */
static bool find_candidates(Rest *rest)
{
    double speed = 0;
    FOR_EACH (body, rest->heaps->bodies)
        speed = greater(vec3_largest(velocity_of(rest, body)), speed);
    rest->slack = NEAR_BANDS * ROUNDING * (speed + rest->tile->resolution.dt * rest->heaps->scale);
    bool has_friction = false;
    FOR_EACH (row, rest->solver->rows) {
        const Constraint *own = heap_constraint(rest->heaps, row);
        double slowest = collisions_resting_speed(rest->heaps, own) + rest->slack;
        bool is_leaving = rest->is_leaving[number_of(rest, row)] =
            !row->is_bilateral && !(fabs(own->rate) <= slowest);
        rest->is_held[number_of(rest, row)] = own->is_held || own->is_struck;
        has_friction |= !is_leaving && is_rough(rest, own);
    }
    return has_friction;
}

static void take_headings(const Rest *rest)
{
    for (int seat = 0; seat < rest->heaps->bodies.count; seat++) {
        HeapBody *body = &rest->heaps->bodies.items[seat];
        Vec3 velocity = velocity_of(rest, body);
        body->is_still = body->inverse_mass != 0 && !rest->has_slipped[seat] &&
                         vec3_length(velocity) <= 4 * stop_speed(rest, body);
        body->heading = vec3_unit(velocity);
    }
}

/* A candidate that is pressed only lightly may yet hop out of its reach. */
static bool drop_hoppers(const Rest *rest)
{
    bool any = false;
    FOR_EACH (row, rest->solver->rows) {
        const Constraint *own = heap_constraint(rest->heaps, row);
        double pressing = greater(row->multiplier * solver_mobility(rest->solver, row), 0);
        double slowest =
            collisions_resting_speed(rest->heaps, own) * sqrt(pressing / rest->heaps->scale);
        if (row->is_active && !row->is_bilateral && !own->is_held &&
            own->rate > slowest + rest->slack)
            any = rest->is_leaving[number_of(rest, row)] = true;
    }
    return any;
}

/* A rope that nothing slackens is taut, and a body that nothing lifts is on the ground, even if
 * nothing presses them. */
static void hold_unloaded(const Rest *rest)
{
    FOR_EACH (row, rest->solver->rows) {
        const Constraint *own = heap_constraint(rest->heaps, row);
        bool may_idle = own->kind == CONSTRAINT_ROPE ||
                        (own->kind == CONSTRAINT_SURFACE && own->number == GROUND);
        if (may_idle && !row->is_active && !row->is_off &&
            (own->is_held || own->rate <= rest->slack) &&
            solver_value(rest->solver, row) <= HEAP_ROUNDING * rest->heaps->scale)
            solver_activate(rest->solver, number_of(rest, row));
    }
}

/* Solves for the accelerations. Returns false if no finite forces fit. */
static bool balance(const Rest *rest)
{
    Heaps *heaps = rest->heaps;
    double left;
    heap_take_forces(heaps, rest->tile->acceleration);
    take_headings(rest);
    heap_apply_sliding(heaps);
    do {
        FOR_EACH (row, rest->solver->rows) {
            row->is_off = rest->is_leaving[number_of(rest, row)];
            row->is_active = rest->is_held[number_of(rest, row)];
        }
        left = heap_balance(heaps);
    } while (drop_hoppers(rest));
    hold_unloaded(rest);
    FOR_EACH (row, rest->solver->rows)
        rest->is_held[number_of(rest, row)] = row->is_active || row->is_bilateral;
    return left <= JAM_SHARE * heaps->scale;
}

/* A body that static friction cannot hold starts along its acceleration, so slowly that only the
 * direction counts. Friction then has a velocity to oppose. Returns whether any does. */
static bool start_slides(const Rest *rest)
{
    const Heaps *heaps = rest->heaps;
    double slack = HEAP_SLACK * heaps->scale, lag = INFINITY;
    for (int seat = 0; seat < heaps->bodies.count; seat++) {
        const HeapBody *body = &heaps->bodies.items[seat];
        double size = vec3_length(rest->solver->bodies.items[seat].value);
        bool has_grip = body->is_still && body->hold > slack;
        rest->is_stuck[seat] = has_grip && size <= slack / 2;
        if (has_grip && !rest->is_stuck[seat]) {
            rest->has_slipped[seat] = true;
            lag = lesser(
                lesser(8 * stop_speed(rest, body) / size, GLANCE * rest->tile->resolution.dt), lag);
        }
    }
    for (int seat = 0; lag < INFINITY && seat < heaps->bodies.count; seat++)
        if (heaps->bodies.items[seat].is_still)
            vec3_store(tile_vectors(rest->tile, FIELD_VELOCITY), heaps->bodies.items[seat].lane,
                       vec3_scale(rest->solver->bodies.items[seat].value, lag));
    return lag < INFINITY;
}

/* Takes what is left of their hops from the contacts that rest, and stops the bodies that are
 * stuck. Returns whether there was a hop. */
static bool close_hops(const Rest *rest)
{
    Solver *solver = rest->solver;
    bool any = false;
    heap_take_velocities(rest->heaps);
    FOR_EACH (row, solver->rows) {
        row->push = row->normal;
        row->is_active = rest->is_held[number_of(rest, row)];
        any |= row->is_active && fabs(solver_value(solver, row)) > rest->slack;
    }
    for (int seat = 0; seat < solver->bodies.count; seat++)
        if (rest->is_stuck[seat])
            solver->bodies.items[seat] = (RowBody){0};
    solver_factor(solver);
    solver_solve(solver);
    heap_store_velocities(rest->heaps);
    FOR_EACH (row, solver->rows)
        constraint_measure(rest->tile, heap_constraint(rest->heaps, row));
    return any;
}

static void record_supports(const Rest *rest, int seat, Trio supports)
{
    const Scene *scene = rest->tile->world->scene;
    int lane = rest->heaps->bodies.items[seat].lane;
    rest->tile->columns[FIELD_WALLS][lane] = contact_pack_walls(scene, supports);
    rest->tile->columns[FIELD_MODE][lane] = contact_footing(scene, supports) < 0 ? MODE_FREE
                                            : rest->is_stuck[seat]               ? MODE_STUCK
                                                                                 : MODE_SLIDING;
}

static void record_all_supports(const Rest *rest)
{
    Trio supports = {0};
    int seat = -1;
    for (int each = 0; each < rest->heaps->bodies.count; each++)
        record_supports(rest, each, supports);
    FOR_EACH (row, rest->solver->rows) {
        const Constraint *own = heap_constraint(rest->heaps, row);
        if (own->kind != CONSTRAINT_SURFACE || !rest->is_held[number_of(rest, row)])
            continue;
        supports.count = row->b == seat ? supports.count : 0;
        if (supports.count < 3)
            supports.items[supports.count++] = own->number;
        record_supports(rest, seat = row->b, supports);
    }
}

/* An event's limit holds a body by its own rule, which knows nothing of the others. */
static bool is_at_limit(const Tile *tile, int lane)
{
    FOR_EACH (limit, tile->world->limits)
        if (lane != ROW_WORLD && tile->columns[limit->limit->state_field][lane] == LIMIT_HELD)
            return tile->world->scene->is_continuous;
    return false;
}

static Jam record_contacts(Collisions *collisions, const Rest *rest, bool has_birth)
{
    FOR_EACH (row, rest->solver->rows) {
        const Constraint *own = heap_constraint(rest->heaps, row);
        bool is_held = rest->is_held[number_of(rest, row)];
        if (is_held && own->kind != CONSTRAINT_SURFACE &&
            (is_at_limit(rest->tile, own->a) || is_at_limit(rest->tile, own->b)))
            return JAM_AT_LIMIT;
        if (is_held && (own->kind == CONSTRAINT_ROPE || own->kind == CONSTRAINT_SPHERES) &&
            !constraint_remember(rest->tile, own))
            return JAM_TOO_LARGE;
        if (own->kind != CONSTRAINT_ROPE ||
            (has_birth && rest->tile->columns[FIELD_TIME][own->b] == 0))
            continue;
        if (!own->is_held && (is_held || own->is_told))
            collisions_tell(collisions, own, EVENT_TAUT);
        if (!is_held && (own->is_held || own->is_told))
            collisions_tell(collisions, own, EVENT_SLACK);
    }
    return JAM_NONE;
}

Jam resting_choose(Collisions *own, bool has_birth)
{
    Heaps *heaps = own->heaps;
    int row_count = heaps->solver.rows.count, body_count = heaps->bodies.count,
        size = 2 * (row_count + body_count);
    bool *marks =
        memset(ROOM_RESERVE(heaps->tile->arena, own->marks, size), 0, size * sizeof(bool));
    Rest rest = {heaps,
                 heaps->tile,
                 &heaps->solver,
                 .is_leaving = marks,
                 .is_held = marks + row_count,
                 .is_stuck = marks + 2 * row_count,
                 .has_slipped = marks + 2 * row_count + body_count};
    heap_take_forces(heaps, heaps->tile->acceleration);
    bool has_friction = find_candidates(&rest), fits = true;
    /* A slide's heading is known only once its hop is closed. */
    for (int pass = 0, changed = true; changed && pass < (has_friction ? MOST_PASSES : 1); pass++) {
        fits = balance(&rest);
        changed = start_slides(&rest);
        changed |= close_hops(&rest);
    }
    if (!fits)
        return JAM_NO_FORCE;
    record_all_supports(&rest);
    return record_contacts(own, &rest, has_birth);
}
