/* Between two instants the active set is held, so each heap is a linear system and its forces are
 * smooth. A body's margin is the least force of its contacts, as an acceleration. */
#include "dynamics/contact.h"
#include "dynamics/heaps.h"

enum { MOST_MOVES = 4 };

static bool is_stuck(const Tile *tile, int lane)
{
    return tile->columns[FIELD_MODE][lane] == MODE_STUCK;
}

/* A body that friction holds gives no way. Returns whether there are any. */
static bool fix_stuck(Heaps *heaps)
{
    bool any = false;
    for (int seat = 0; seat < heaps->bodies.count; seat++) {
        if (is_stuck(heaps->tile, heaps->bodies.items[seat].lane)) {
            heaps->solver.bodies.items[seat] = (RowBody){0};
            any = true;
        }
    }
    return any;
}

static void take_modes(Heaps *heaps)
{
    const Tile *tile = heaps->tile;
    if (!tile->has_grounded)
        return;
    FOR_EACH (body, heaps->bodies) {
        Vec3 velocity = vec3_load(tile_vectors(tile, FIELD_VELOCITY), body->lane);
        body->is_still = is_stuck(tile, body->lane);
        body->heading = vec3_scale(vec3_unit(velocity),
                                   contact_sense(velocity, vec3_load(tile->direction, body->lane)));
    }
    heap_apply_sliding(heaps);
}

void heap_load_held(Heaps *heaps, Span heap)
{
    heap_load(heaps, heap);
    take_modes(heaps);
    fix_stuck(heaps);
    solver_factor(&heaps->solver);
}

/* Writes each body's acceleration from the forces of its rods, ropes and spheres. */
static void write_pushes(const Heaps *heaps, Vec3s pushes)
{
    FOR_EACH (body, heaps->bodies)
        vec3_store(pushes, body->lane, (Vec3){0});
    FOR_EACH (row, heaps->solver.rows) {
        const Constraint *own = heap_constraint(heaps, row);
        const int seats[] = {row->a, row->b};
        for (int end = row->a == ROW_WORLD; own->kind != CONSTRAINT_SURFACE && end < 2; end++) {
            const HeapBody *body = &heaps->bodies.items[seats[end]];
            double size = (end ? own->force : -own->force) * body->inverse_mass;
            vec3_store(pushes, body->lane,
                       vec3_add_scaled(vec3_load(pushes, body->lane), row->push, size));
        }
    }
}

/* Whether the stuck bodies can bear their pushes, with no load shared out by rows that were left
 * out. */
static bool is_borne(const Heaps *heaps, Vec3s pushes)
{
    double slack = HEAP_SLACK * heaps->scale;
    FOR_EACH (row, heaps->solver.rows) {
        bool is_sound = row->is_active ? row->is_bilateral || row->multiplier >= 0
                                       : fabs(solver_value(&heaps->solver, row)) <= slack;
        if (!is_sound)
            return false;
    }
    FOR_EACH (body, heaps->bodies)
        if (body->is_still &&
            !contact_can_hold(heaps->tile, body->lane,
                              vec3_add(body->applied, vec3_load(pushes, body->lane))))
            return false;
    return true;
}

/* Lets the stuck bodies share their load, and notes what is too much for them. They are then fixed
 * again, so that the others' accelerations are exact. */
static void share_load(Heaps *heaps)
{
    Solver *solver = &heaps->solver;
    FOR_EACH (row, solver->rows)
        row->is_active = true;
    heap_balance(heaps);
    for (int seat = 0; seat < heaps->bodies.count; seat++) {
        RowBody *body = &solver->bodies.items[seat];
        heaps->excess[heaps->bodies.items[seat].lane] = vec3_length(body->free = body->value);
    }
    FOR_EACH (row, solver->rows) {
        heap_constraint(heaps, row)->force = row->multiplier;
        row->is_active = true;
    }
    fix_stuck(heaps);
    solver_factor(solver);
    solver_solve(solver);
    FOR_EACH (row, solver->rows)
        heap_constraint(heaps, row)->force += row->multiplier;
}

static void write_margins(const Heaps *heaps)
{
    double *margins = heaps->tile->margins[heaps->tile->world->heap_margin];
    FOR_EACH (body, heaps->bodies)
        heaps->scales[body->lane] = greater(heaps->scale, heaps->scales[body->lane]);
    FOR_EACH (row, heaps->solver.rows) {
        const Constraint *own = heap_constraint(heaps, row);
        const HeapBody *b = &heaps->bodies.items[row->b];
        if (row->is_bilateral || (own->kind == CONSTRAINT_SURFACE && b->is_still))
            continue;
        double mobility =
            b->inverse_mass + (row->a == ROW_WORLD ? 0 : heaps->bodies.items[row->a].inverse_mass);
        double unmet = row->is_active ? 0 : fabs(solver_value(&heaps->solver, row));
        double margin = unmet > HEAP_SLACK * heaps->scale
                            ? -unmet
                            : own->force * mobility + HEAP_SLACK * heaps->scale;
        margins[own->b] = lesser(margins[own->b], margin);
    }
}

static void push_heap(Heaps *heaps, Span heap, Vec3s pushes)
{
    heap_load(heaps, heap);
    heap_take_forces(heaps, heaps->tile->acceleration);
    take_modes(heaps);
    bool has_stuck = fix_stuck(heaps);
    solver_factor(&heaps->solver);
    solver_solve(&heaps->solver);
    FOR_EACH (row, heaps->solver.rows)
        heap_constraint(heaps, row)->force = row->multiplier;
    write_pushes(heaps, pushes);
    if (has_stuck && !is_borne(heaps, pushes)) {
        share_load(heaps);
        write_pushes(heaps, pushes);
    }
    write_margins(heaps);
}

void heaps_push(Heaps *heaps)
{
    Tile *tile = heaps->tile;
    Vec3s pushes =
        tile_vectors(tile, tile->world->scene->interactions->contact_field + CONTACT_PUSH);
    heaps_find_held(heaps);
    tile_clear_vectors(tile, pushes);
    tile_fill(tile, tile->margins[tile->world->heap_margin], PAIR_FAR_MARGIN);
    tile_fill(tile, heaps->scales, 0);
    tile_fill(tile, heaps->excess, 0);
    FOR_EACH (heap, heaps->spans)
        push_heap(heaps, *heap, pushes);
    if (!tile->world->scene->is_continuous)
        tile_fill(tile, tile->margins[tile->world->heap_margin], 1);
}

/* events/lookout.c finds where a joined body meets a plane. */
void heaps_replace_margins(Heaps *heaps)
{
    Tile *tile = heaps->tile;
    const Scene *scene = tile->world->scene;
    for (int lane = 0; world_has_surfaces(tile->world) && lane < tile->count; lane++) {
        if (!tile_is_joined(tile, lane))
            continue;
        Trio supports =
            contact_supports(tile->columns[FIELD_MODE][lane], tile->columns[FIELD_WALLS][lane]);
        for (int surface = 0; surface < scene->surfaces.count; surface++)
            if (!scene->surfaces.items[surface].is_curved || trio_has(supports, surface))
                tile->margins[MARGIN_SURFACES + surface][lane] = 1;
        double *friction = &tile->margins[MARGIN_FRICTION][lane],
               slack = HEAP_SLACK * heaps->scales[lane];
        if (is_stuck(tile, lane))
            *friction = heaps->excess[lane] > slack / 2 ? slack - heaps->excess[lane]
                                                        : greater(*friction, 0) + slack;
        else if (!(tile->grip[lane] > slack))
            *friction = 1;
    }
}

void heaps_measure_bands(Heaps *heaps)
{
    Tile *tile = heaps->tile;
    for (int lane = 0; lane < tile->count; lane++) {
        double band = tile->bands[tile->world->heap_margin][lane] =
            HEAP_SLACK * heaps->scales[lane] / 4;
        if (tile_is_joined(tile, lane) && is_stuck(tile, lane))
            tile->bands[MARGIN_FRICTION][lane] = band;
    }
}

/* A rod goes back to its length. A contact only comes back within its reach: to close every gap
 * exactly could take a large move, where contacts are nearly dependent. Returns the largest drift,
 * in reaches, and whether any is more than rounding. */
static double measure_drift(Heaps *heaps, bool *needs_move)
{
    double worst = 0;
    *needs_move = false;
    FOR_EACH (row, heaps->solver.rows) {
        Constraint *own = heap_constraint(heaps, row);
        double reach = constraint_reach(heaps->tile, own);
        row->bias =
            own->gap - (row->is_bilateral ? 0 : greater(-reach / 8, lesser(own->gap, reach / 2)));
        worst = greater(fabs(row->bias) / reach, worst);
        *needs_move |=
            row->is_active && 8 * fabs(row->bias) > constraint_rounding(heaps->tile, own);
    }
    return worst;
}

static void project_heap(Heaps *heaps, Span heap)
{
    Solver *solver = &heaps->solver;
    heap_load(heaps, heap);
    fix_stuck(heaps);
    solver_factor(solver);
    bool needs_move;
    double drift = measure_drift(heaps, &needs_move);
    for (int move = 0; needs_move && move < MOST_MOVES; move++) {
        solver_solve(solver);
        heap_move(heaps);
        FOR_EACH (row, solver->rows) {
            constraint_measure(heaps->tile, heap_constraint(heaps, row));
            row->normal = row->push = heap_constraint(heaps, row)->normal;
        }
        drift = measure_drift(heaps, &needs_move);
    }
    FOR_EACH (body, heaps->bodies)
        heaps->is_torn[body->lane] |= drift > 0.5;
    heap_take_velocities(heaps);
    solver_solve(solver);
    heap_store_velocities(heaps);
}

void heaps_project(Heaps *heaps)
{
    heaps_find_held(heaps);
    memset(heaps->is_torn, 0, heaps->tile->count * sizeof *heaps->is_torn);
    FOR_EACH (heap, heaps->spans)
        project_heap(heaps, *heap);
}
