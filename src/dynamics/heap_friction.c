/* Friction within a heap. A tension changes the normal force, and joined bodies share their static
 * friction, so neither kind can be added afterwards.
 *
 * Static friction is any force f in the surface with |f| <= mu N. By Gauss's principle the true one
 * gives the least accelerations. Staggered projections (Kaufman and others, 2008) find it: solve
 * the rows with f held, and then move f against the acceleration a that is left,
 *
 *     f <- the nearest point of its disc to f - a.
 *
 * That is projected gradient descent. Nesterov's momentum, restarted whenever it overshoots
 * (O'Donoghue and Candes, 2015), keeps it fast when a light body holds a heavy one. */
#include "dynamics/contact.h"
#include "dynamics/heaps.h"

enum { MOST_SWEEPS = 3000 };

void heap_apply_sliding(Heaps *heaps)
{
    FOR_EACH (row, heaps->solver.rows) {
        const Constraint *own = heap_constraint(heaps, row);
        const HeapBody *body = &heaps->bodies.items[row->b];
        row->push = row->normal;
        if (own->kind == CONSTRAINT_SURFACE && !body->is_still)
            row->push = vec3_add_scaled(
                row->normal, vec3_reject(body->heading, row->normal),
                -tile_surface_root(heaps->tile, own->number, SURFACE_FRICTION)[own->b]);
    }
}

/* The most friction that a body's supports can give, and their corner. A body's surfaces are
 * neighbours among the rows: this takes those from `*next` on. */
static double gather_supports(const Heaps *heaps, int *next, Corner *corner)
{
    const ConstraintRow *rows = heaps->solver.rows.items;
    int seat = rows[*next].b;
    double hold = 0;
    for (; *next < heaps->solver.rows.count && rows[*next].b == seat &&
           heaps->first[*next].kind == CONSTRAINT_SURFACE;
         ++*next) {
        const Constraint *own = &heaps->first[*next];
        if (!(rows[*next].multiplier > 0))
            continue;
        corner_add(corner, own->number, own->normal);
        hold +=
            rows[*next].multiplier *
            greater(tile_surface_root(heaps->tile, own->number, SURFACE_FRICTION)[own->b],
                    tile_surface_root(heaps->tile, own->number, SURFACE_STATIC_FRICTION)[own->b]);
    }
    return hold * heaps->bodies.items[seat].inverse_mass;
}

typedef struct {
    double change;    /* The largest. */
    double overshoot; /* Positive when the momentum has gone against the descent. */
} Progress;

/* The discs follow the normal forces only by the share `ease`, as friction may change those. */
static Progress descend(Heaps *heaps, double momentum, double ease)
{
    Progress progress = {0};
    for (int next = 0; next < heaps->solver.rows.count;) {
        int seat = heaps->solver.rows.items[next].b;
        HeapBody *body = &heaps->bodies.items[seat];
        if (heaps->first[next].kind != CONSTRAINT_SURFACE || !body->is_still) {
            next++;
            continue;
        }
        Corner corner = {0};
        double hold = gather_supports(heaps, &next, &corner);
        body->hold += ease * (hold - body->hold);
        RowBody *own = &heaps->solver.bodies.items[seat];
        Vec3 wanted = corner_free_part(&corner, vec3_sub(body->ahead, own->value));
        double size = vec3_length(wanted);
        Vec3 friction = size > body->hold ? vec3_scale(wanted, body->hold / size) : wanted;
        Vec3 step = vec3_sub(friction, body->ahead), stride = vec3_sub(friction, body->friction);
        progress.change = greater(vec3_largest(step), progress.change);
        if (size > lesser(hold, body->hold))
            progress.change = greater(fabs(hold - body->hold), progress.change);
        progress.overshoot -= vec3_dot(step, stride) / body->inverse_mass;
        body->friction = friction;
        body->ahead = vec3_add_scaled(friction, stride, momentum);
        own->free = vec3_add(body->applied, body->ahead);
    }
    return progress;
}

double heap_balance(Heaps *heaps)
{
    double slack = HEAP_ROUNDING * heaps->scale, left = 0, ease = 1;
    for (int seat = 0; seat < heaps->bodies.count; seat++) {
        HeapBody *body = &heaps->bodies.items[seat];
        body->friction = body->ahead = (Vec3){0};
        body->hold = 0;
        heaps->solver.bodies.items[seat].inverse_mass = body->inverse_mass;
        heaps->solver.bodies.items[seat].free = body->applied;
    }
    solver_factor(&heaps->solver);
    for (int sweep = 0, streak = 0; sweep < MOST_SWEEPS; sweep++, streak++) {
        left = solver_complement(&heaps->solver, slack);
        Progress progress = descend(heaps, streak / (streak + 3.0), ease);
        if (!(progress.change > slack))
            break;
        streak = progress.overshoot > 0 ? -1 : streak;
        ease = 1 / (2 + sweep / 64.0);
    }
    return left;
}
