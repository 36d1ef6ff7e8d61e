/* Rigid links after a plain step: SHAKE (Ryckaert, Ciccotti and Berendsen, 1977). The ends move
 * along each link's direction at the start of the step until every length is right, and that move
 * over dt is added to the velocity. Snapping to the length along the new direction would drain the
 * energy. */
#include "events/collisions.h"

enum { MOST_ITERATIONS = 50 };

/* Gives each row the gap that it would have with no move, to first order about where the bodies are
 * now. Returns the largest error, in roundings. */
static double linearise(Heaps *heaps, bool is_first)
{
    double worst = 0;
    FOR_EACH (row, heaps->solver.rows) {
        Constraint *own = heap_constraint(heaps, row);
        constraint_measure(heaps->tile, own);
        row->normal = own->normal;
        row->bias = 0;
        row->bias = own->gap - solver_value(&heaps->solver, row);
        double error = row->is_bilateral || row->is_active ? fabs(own->gap) : -own->gap;
        worst = greater(error / constraint_rounding(heaps->tile, own), worst);
    }
    return is_first ? INFINITY : worst;
}

/* Newton's method. Each body's value is its whole move. */
static bool fit_lengths(Collisions *own, const Stepper *stepper)
{
    Heaps *heaps = own->heaps;
    Solver *solver = &heaps->solver;
    Vec3s positions = tile_vectors(heaps->tile, FIELD_POSITION);
    Vec3 *stepped = ROOM_RESERVE(solver->arena, own->places, heaps->bodies.count);
    for (int seat = 0; seat < heaps->bodies.count; seat++)
        stepped[seat] = vec3_load(positions, heaps->bodies.items[seat].lane);
    FOR_EACH (row, solver->rows) {
        Vec3 offset = constraint_offset(heap_constraint(heaps, row), stepper->position);
        if (vec3_largest(offset) > 0)
            row->push = vec3_scale(vec3_unit(offset), -1);
    }
    double error, slack = constraint_rounding(heaps->tile, heaps->first) / 16;
    for (int iteration = 0;
         (error = linearise(heaps, !iteration)) > 0.25 && iteration < MOST_ITERATIONS;
         iteration++) {
        FOR_EACH (row, solver->rows)
            row->is_active |= row->is_bilateral;
        solver_factor(solver);
        solver_complement(solver, slack);
        for (int seat = 0; seat < heaps->bodies.count; seat++)
            vec3_store(positions, heaps->bodies.items[seat].lane,
                       vec3_add(stepped[seat], solver->bodies.items[seat].value));
    }
    return error <= NEAR_BANDS;
}

/* A rope is taut while it pulls, and stays so at its length with no pull. */
static void note_ropes(Collisions *own)
{
    Heaps *heaps = own->heaps;
    FOR_EACH (row, heaps->solver.rows) {
        const Constraint *link = heap_constraint(heaps, row);
        row->is_off =
            !row->is_bilateral && link->gap > NEAR_BANDS * constraint_rounding(heaps->tile, link);
        bool is_taut = !row->is_off && (row->is_active || link->is_held);
        if (link->kind == CONSTRAINT_ROPE && is_taut)
            constraint_remember(heaps->tile, link);
        if (link->kind == CONSTRAINT_ROPE && is_taut != link->is_held)
            collisions_tell(own, link, is_taut ? EVENT_TAUT : EVENT_SLACK);
    }
}

static void stop_stretching(Heaps *heaps)
{
    Solver *solver = &heaps->solver;
    Vec3s velocities = tile_vectors(heaps->tile, FIELD_VELOCITY);
    double speed = 0;
    for (int seat = 0; seat < heaps->bodies.count; seat++) {
        RowBody *body = &solver->bodies.items[seat];
        body->free = vec3_add_scaled(vec3_load(velocities, heaps->bodies.items[seat].lane),
                                     body->value, 1 / heaps->tile->resolution.dt);
        speed = greater(vec3_largest(body->free), speed);
    }
    FOR_EACH (row, solver->rows) {
        row->push = row->normal;
        row->bias = 0;
    }
    solver_factor(solver);
    solver_complement(solver, ROUNDING * speed);
    heap_store_velocities(heaps);
}

Jam shake_links(Collisions *own, const Stepper *stepper, Span island)
{
    Heaps *heaps = own->heaps = stepper->tile->coupling->heaps;
    heaps_clear(heaps);
    heaps_add_links(heaps, island);
    heaps_sort(heaps);
    FOR_SPAN (lane, island)
        constraint_forget(stepper->tile, lane);
    FOR_EACH (heap, heaps->spans) {
        heap_load(heaps, *heap);
        if (!fit_lengths(own, stepper))
            return JAM_NO_MOVE;
        note_ropes(own);
        stop_stretching(heaps);
    }
    return JAM_NONE;
}
