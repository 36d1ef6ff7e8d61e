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

static void take_headings(const Rest *rest, bool has_friction)
{
    for (int seat = 0; seat < rest->heaps->bodies.count; seat++) {
        HeapBody *body = &rest->heaps->bodies.items[seat];
        Vec3 velocity = velocity_of(rest, body);
        body->is_still = has_friction && body->inverse_mass != 0 && !rest->has_slipped[seat] &&
                         vec3_length(velocity) <= 4 * stop_speed(rest, body);
        body->heading = has_friction ? vec3_unit(velocity) : (Vec3){0};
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
static bool balance(const Rest *rest, bool has_friction)
{
    Heaps *heaps = rest->heaps;
    double left;
    heap_take_forces(heaps, rest->tile->acceleration);
    take_headings(rest, has_friction);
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
            lag = lesser(8 * stop_speed(rest, body) / size, lag);
        }
    }
    for (int seat = 0; seat < heaps->bodies.count; seat++)
        if (heaps->bodies.items[seat].is_still && (rest->is_stuck[seat] || rest->has_slipped[seat]))
            vec3_store(tile_vectors(rest->tile, FIELD_VELOCITY), heaps->bodies.items[seat].lane,
                       rest->is_stuck[seat]
                           ? (Vec3){0}
                           : vec3_scale(rest->solver->bodies.items[seat].value, lag));
    return lag < INFINITY;
}

/* Finds the nearest velocities that keep the held contacts, and returns the largest change. Those
 * of the bodies marked stay as they are. */
static double project_velocities(const Rest *rest, const bool *stays, const bool *also_stays)
{
    Solver *solver = rest->solver;
    heap_take_velocities(rest->heaps);
    FOR_EACH (row, solver->rows) {
        row->push = row->normal;
        row->is_off = rest->is_leaving[number_of(rest, row)];
        row->is_active = rest->is_held[number_of(rest, row)];
    }
    for (int seat = 0; seat < solver->bodies.count; seat++)
        solver->bodies.items[seat].inverse_mass =
            stays[seat] || also_stays[seat] ? 0 : rest->heaps->bodies.items[seat].inverse_mass;
    solver_factor(solver);
    solver_solve(solver);
    double change = 0;
    FOR_EACH (body, solver->bodies)
        change = greater(vec3_largest(vec3_sub(body->value, body->free)), change);
    return change;
}

static void keep_velocities(const Rest *rest)
{
    heap_store_velocities(rest->heaps);
    FOR_EACH (row, rest->solver->rows)
        constraint_measure(rest->tile, heap_constraint(rest->heaps, row));
}

/* The most that stopping or starting a slide may change another body's velocity, through a lever.
 */
static double largest_leverage(const Rest *rest)
{
    return tolerance_last_bounce(rest->tile->resolution.tolerance) *
           rest->tile->columns[FIELD_PEAK_SPEED][rest->heaps->first->b] * 10;
}

/* Stops the slides that are spent. Bodies that are levered to them are a little faster, and stop
 * too. */
static void stop_slides(const Rest *rest)
{
    bool any = false;
    take_headings(rest, true);
    FOR_EACH (row, rest->solver->rows) {
        const HeapBody *body = &rest->heaps->bodies.items[row->b];
        if (!rest->is_held[number_of(rest, row)] || rest->is_leaving[number_of(rest, row)] ||
            !is_rough(rest, heap_constraint(rest->heaps, row)) || !body->is_still)
            continue;
        any |= vec3_largest(velocity_of(rest, body)) > 0;
        rest->is_stuck[row->b] = true;
        vec3_store(tile_vectors(rest->tile, FIELD_VELOCITY), body->lane, (Vec3){0});
    }
    if (any && project_velocities(rest, rest->is_stuck, rest->is_stuck) <= largest_leverage(rest))
        keep_velocities(rest);
}

/* Takes what is left of their hops from the contacts that rest. A body that has just stuck or
 * slipped keeps its velocity. Returns whether there was a hop. */
static bool close_hops(const Rest *rest)
{
    bool has_slip = false;
    double hop = 0;
    FOR_EACH (row, rest->solver->rows)
        if (rest->is_held[number_of(rest, row)])
            hop = greater(fabs(heap_constraint(rest->heaps, row)->rate), hop);
    for (int seat = 0; seat < rest->heaps->bodies.count; seat++)
        has_slip |= rest->has_slipped[seat];
    if (project_velocities(rest, rest->is_stuck, rest->has_slipped) > largest_leverage(rest) &&
        has_slip)
        project_velocities(rest, rest->is_stuck, rest->is_stuck);
    keep_velocities(rest);
    return hop > rest->slack;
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
            return true;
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
    if (has_friction)
        stop_slides(&rest);
    /* A slide's heading is known only once its hop is closed. If friction would jam the hop, that
     * is done without it. */
    for (int pass = 0, changed = true; changed && pass < (has_friction ? MOST_PASSES : 1); pass++) {
        fits = balance(&rest, has_friction);
        if (!fits && has_friction)
            balance(&rest, false);
        changed = start_slides(&rest);
        changed |= close_hops(&rest) || !fits;
    }
    if (!fits)
        return JAM_NO_FORCE;
    record_all_supports(&rest);
    return record_contacts(own, &rest, has_birth);
}
