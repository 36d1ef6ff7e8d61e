/* An impact in a heap goes in rounds. Each takes the contacts that are closing, and all rods, finds
 * the least impulses that stop the closing, and multiplies them by 1 + restitution. A blow thus
 * runs down Newton's cradle one ball a round, while blows that come together keep their symmetry.
 */
#include "base/partition.h"
#include "dynamics/contact.h"
#include "events/collisions.h"

enum { MOST_ROUNDS = 10000 };

typedef struct {
    Collisions *collisions;
    Heaps *heaps;
    Solver *solver;
    double speed; /* The largest in the heap, on arrival. */
    double slack; /* What rounding can do to a speed. */
} Impact;

void collisions_tell(Collisions *own, const Constraint *constraint, EventKind kind)
{
    Arena *arena = own->heaps->tile->arena;
    int detail = kind == EVENT_COLLIDE ? constraint->a
                 : kind == EVENT_IMPACT
                     ? scene_public_surface(own->heaps->tile->world->scene, constraint->number)
                     : constraint->link;
    ROOM_PUSH(arena, own->blows, (Blow){constraint->b, kind, .detail = detail});
    if (kind == EVENT_COLLIDE)
        ROOM_PUSH(arena, own->blows, (Blow){constraint->a, kind, .detail = constraint->b});
}

/* A hop rises to speed^2 / (2 a). A point has next to no reach, and rests when a lone one would. */
double collisions_resting_speed(const Heaps *heaps, const Constraint *constraint)
{
    const Tile *tile = heaps->tile;
    double speed = sqrt(2 * heaps->scale * constraint_reach(tile, constraint));
    double peak = tile->columns[FIELD_PEAK_SPEED][constraint->b];
    return constraint->length > 0
               ? speed
               : greater(speed, tolerance_last_bounce(tile->resolution.tolerance) * peak);
}

static double coefficient_of(const Heaps *heaps, const Constraint *own, int part)
{
    return tile_surface_root(heaps->tile, own->number, part)[own->b];
}

static double restitution_of(const Heaps *heaps, const Constraint *own)
{
    switch (own->kind) {
    case CONSTRAINT_SURFACE:
        return coefficient_of(heaps, own, SURFACE_RESTITUTION);
    case CONSTRAINT_SPHERES:
        return tile_root(heaps->tile, heaps->tile->world->restitution_root)[own->b];
    case CONSTRAINT_ROPE:
        return 0;
    default:
        return INFINITY; /* A rod takes that of the contacts. */
    }
}

/* Makes the bodies' values the start of the next solution. */
static void keep_values(Solver *solver)
{
    FOR_EACH (body, solver->bodies)
        body->free = body->value;
}

static void restore_rods(Solver *solver)
{
    FOR_EACH (row, solver->rows) {
        row->is_off = !row->is_bilateral;
        row->is_active = row->is_bilateral;
    }
    keep_values(solver);
    solver_factor(solver);
    solver_solve(solver);
}

/* Turns off all rows but the rods and those that are closing. Returns whether any is closing. One
 * that rests, or has had its blow, takes no part once it is too slow to leave its reach. */
static bool find_closing(const Impact *impact)
{
    bool any = false;
    FOR_EACH (row, impact->solver->rows) {
        Constraint *own = heap_constraint(impact->heaps, row);
        double approach = -solver_value(impact->solver, row);
        bool is_closing =
            !row->is_bilateral && approach > IMPACT_SHARE * impact->speed + impact->slack;
        bool is_hard = is_closing && approach > collisions_resting_speed(impact->heaps, own);
        is_closing &= is_hard || !(own->is_held || own->is_struck);
        own->is_struck |= is_closing;
        own->is_told |= is_hard;
        row->is_off = !is_closing && !row->is_bilateral;
        row->is_active = !row->is_off;
        any |= is_closing;
    }
    return any;
}

/* Rows that affect one another use their smallest restitution, or the round could add energy. Sets
 * one for each place in the active set. */
static const double *share_restitutions(const Impact *impact)
{
    const Solver *solver = impact->solver;
    Collisions *own = impact->collisions;
    int count = solver->active.count, *groups = ROOM_RESERVE(solver->arena, own->groups, count);
    double *least = ROOM_RESERVE(solver->arena, own->restitutions, count);
    for (int place = 0; place < count; place++) {
        const ActiveRow *active = &solver->active.items[place];
        const ConstraintRow *row = &solver->rows.items[active->row];
        groups[place] = place;
        least[place] = restitution_of(impact->heaps, heap_constraint(impact->heaps, row));
        for (int earlier = active->first; earlier < place; earlier++) {
            const ConstraintRow *other = &solver->rows.items[solver->active.items[earlier].row];
            if (fabs(solver_coupling(solver, row, other)) >
                PARALLEL_ANGLE *
                    lesser(solver_mobility(solver, row), solver_mobility(solver, other)))
                partition_join(groups, earlier, place);
        }
    }
    for (int place = 0; place < count; place++) {
        double *shared = &least[partition_find(groups, place)];
        *shared = lesser(*shared, least[place]);
    }
    for (int place = 0; place < count; place++) {
        double shared = least[partition_find(groups, place)];
        least[place] = shared == INFINITY ? 0 : shared;
    }
    return least;
}

/* Each surface's friction takes from the speed along it, in step with its own impulse. Returns
 * whether any had friction. */
static bool rub(const Impact *impact)
{
    bool any = false;
    FOR_EACH (row, impact->solver->rows) {
        const Constraint *own = heap_constraint(impact->heaps, row);
        if (own->kind != CONSTRAINT_SURFACE || !(row->multiplier > 0))
            continue;
        RowBody *body = &impact->solver->bodies.items[row->b];
        double loss = coefficient_of(impact->heaps, own, SURFACE_FRICTION) * row->multiplier *
                      body->inverse_mass;
        Vec3 along = vec3_reject(body->value, row->normal);
        if (loss != 0)
            body->value = vec3_add(vec3_sub(body->value, along), contact_shorten(along, loss));
        any |= loss != 0;
    }
    return any;
}

static bool stop_closing(const Impact *impact)
{
    keep_values(impact->solver);
    solver_factor(impact->solver);
    return solver_complement(impact->solver, impact->slack) <=
           PARALLEL_ANGLE * impact->speed + impact->slack;
}

static bool take_round(const Impact *impact)
{
    Solver *solver = impact->solver;
    if (!stop_closing(impact))
        return false;
    const double *restitutions = share_restitutions(impact);
    for (int place = 0; place < solver->active.count; place++) {
        ConstraintRow *row = &solver->rows.items[solver->active.items[place].row];
        solver_push(solver, row, restitutions[place] * row->multiplier);
        row->multiplier *= 1 + restitutions[place];
    }
    if (rub(impact))
        restore_rods(solver);
    return true;
}

/* Ends what is left of the closing, with no rebound. */
static bool finish(const Impact *impact)
{
    FOR_EACH (row, impact->solver->rows) {
        row->is_off = false;
        row->is_active = row->is_bilateral || solver_value(impact->solver, row) < -impact->slack;
    }
    return stop_closing(impact);
}

static void tell(const Impact *impact)
{
    FOR_EACH (row, impact->solver->rows) {
        const Constraint *own = heap_constraint(impact->heaps, row);
        /* A support that takes a blow and stays one has had no impact. */
        bool stays =
            own->kind == CONSTRAINT_SURFACE && own->is_held &&
            solver_value(impact->solver, row) <= IMPACT_SHARE * impact->speed + impact->slack;
        if (own->is_told && !constraint_is_link(own) && !stays)
            collisions_tell(impact->collisions, own,
                            own->kind == CONSTRAINT_SURFACE ? EVENT_IMPACT : EVENT_COLLIDE);
    }
}

Jam rounds_strike(Collisions *own, bool has_birth)
{
    Heaps *heaps = own->heaps;
    Impact impact = {own, heaps, .solver = &heaps->solver};
    heap_take_velocities(heaps);
    FOR_EACH (body, impact.solver->bodies)
        impact.speed = greater(vec3_largest(body->value), impact.speed);
    impact.slack = ROUNDING * (impact.speed + heaps->tile->resolution.dt * heaps->scale);
    restore_rods(impact.solver);
    bool fits = true;
    for (int round = 0; !has_birth && fits && round < MOST_ROUNDS && find_closing(&impact); round++)
        fits = take_round(&impact);
    FOR_EACH (row, impact.solver->rows)
        if (heap_constraint(heaps, row)->is_struck &&
            !constraint_is_sound(heaps->tile, heap_constraint(heaps, row)))
            return JAM_COEFFICIENT;
    if (!fits || (!has_birth && !finish(&impact)))
        return JAM_NO_FORCE;
    heap_store_velocities(heaps);
    tell(&impact);
    return JAM_NONE;
}
