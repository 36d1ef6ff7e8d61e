#include "dynamics/reaction.h"

/* The plane that this push leaves most violated, other than `pushing`; or -1. */
static int worst_plane(const Vec3 *normals, const double *values, int count, double slack,
                       Vec3 push, int pushing)
{
    int worst = -1;
    for (int plane = 0; plane < count; plane++) {
        double violation = -(values[plane] + vec3_dot(push, normals[plane]));
        if (violation > slack && plane != pushing) {
            worst = plane;
            slack = violation;
        }
    }
    return worst;
}

static Reaction reaction_of(const Vec3 *normals, const double *values, Trio planes)
{
    Reaction reaction = {.corner.surfaces = planes};
    double pushes[3];
    for (int index = 0; index < planes.count; index++) {
        reaction.corner.normals[index] = normals[planes.items[index]];
        pushes[index] = values[planes.items[index]];
    }
    reaction.push = corner_cancel(&reaction.corner, pushes);
    return reaction;
}

static Trio find_active_planes(Solver *solver, const Vec3 *normals, const double *values, int count,
                               double slack)
{
    *ROOM_RESERVE(solver->arena, solver->bodies, 1) = (RowBody){.inverse_mass = 1};
    ConstraintRow *rows = ROOM_RESERVE(solver->arena, solver->rows, count);
    for (int plane = 0; plane < count; plane++)
        rows[plane] =
            (ConstraintRow){ROW_WORLD, 0, normals[plane], normals[plane], .bias = values[plane]};
    solver_factor(solver);
    solver_complement(solver, slack);
    Trio planes = {0};
    for (int place = (int)lesser_whole(solver->active.count, 3) - 1; place >= 0; place--)
        planes.items[planes.count++] = solver->active.items[place].row;
    return planes;
}

/* One plane is nearly always enough. */
Reaction reaction_find(Solver *solver, const Vec3 *normals, const double *values, int count,
                       double slack)
{
    int worst = worst_plane(normals, values, count, slack, (Vec3){0}, -1);
    if (worst < 0)
        return (Reaction){0};
    Reaction alone = reaction_of(normals, values, (Trio){1, {worst}});
    if (worst_plane(normals, values, count, slack, alone.push, worst) < 0)
        return alone;
    Reaction together =
        reaction_of(normals, values, find_active_planes(solver, normals, values, count, slack));
    return together.corner.surfaces.count && vec3_is_finite(together.push) ? together : alone;
}

Reaction reaction_take_back(Trio pushed, const Vec3 *normals, const double *values, double slack)
{
    Reaction back = {0};
    double own[3];
    bool is_clear = false;
    for (int index = 0; index < pushed.count; index++)
        corner_add(&back.corner, pushed.items[index], normals[pushed.items[index]]);
    for (int index = 0; index < back.corner.surfaces.count; index++) {
        own[index] = values[back.corner.surfaces.items[index]];
        is_clear |= own[index] > slack;
    }
    if (!is_clear)
        return (Reaction){0};
    back.push = corner_cancel(&back.corner, own);
    return vec3_is_finite(back.push) ? back : (Reaction){0};
}
