/* A change of force on one body of a heap accelerates all of them. So where the loads alone have
 * the Jacobian D, the heap has P D, with P the linear map that its held rows apply to
 * accelerations. */
#include "dynamics/heaps.h"
#include "integrate/stiff.h"

/* A block that adds less than this to Newton's matrix hardly slows its convergence. */
static const double NEGLIGIBLE_BLOCK = 0.03;

static bool matters(const Stiff *stiff, const Derivatives *block)
{
    double size = 0;
    FOR_AXES (axis)
        size += vec3_largest(block->by_velocity[axis]) +
                stiff->h * vec3_largest(block->by_position[axis]);
    return stiff->h * size > NEGLIGIBLE_BLOCK;
}

/* Adds (P - I) times a block of the body in `seat`, by the state of `source`. */
static void pass_on(Stiff *stiff, Heaps *heaps, int seat, int source, Derivatives block)
{
    Solver *solver = &heaps->solver;
    int first = stiff->crosses.count;
    if (!matters(stiff, &block))
        return;
    FOR_EACH (body, heaps->bodies) {
        ROOM_PUSH(solver->arena, stiff->edges, (SkylineEdge){body->lane, source});
        ROOM_PUSH(solver->arena, stiff->crosses, (Derivatives){0});
    }
    for (int part = 0; part < 6; part++) {
        solver->bodies.items[seat].free =
            (part < 3 ? block.by_velocity : block.by_position)[part % 3];
        solver_solve(solver);
        for (int other = 0; other < solver->bodies.count; other++) {
            Derivatives *added = &stiff->crosses.items[first + other];
            const RowBody *body = &solver->bodies.items[other];
            (part < 3 ? added->by_velocity : added->by_position)[part % 3] =
                vec3_sub(body->value, body->free);
        }
    }
    solver->bodies.items[seat].free = (Vec3){0};
}

void stiff_constrain(Stiff *stiff)
{
    Heaps *heaps = stiff->tile->coupling ? stiff->tile->coupling->heaps : NULL;
    int edge_count = stiff->edges.count;
    if (!heaps)
        return;
    heaps_find_held(heaps);
    FOR_EACH (heap, heaps->spans) {
        heap_load_held(heaps, *heap);
        for (int seat = 0; seat < heaps->bodies.count; seat++) {
            int lane = heaps->bodies.items[seat].lane;
            pass_on(stiff, heaps, seat, lane, stiff->bodies.items[lane].own);
            for (int edge = 0; edge < edge_count; edge++)
                if (stiff->edges.items[edge].a == lane)
                    pass_on(stiff, heaps, seat, stiff->edges.items[edge].b,
                            stiff->crosses.items[edge]);
        }
    }
}
