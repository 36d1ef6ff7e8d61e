/* The one system that every rigid constraint is a row of. The same algebra serves for moves,
 * velocities and accelerations, any of which is `x` here.
 *
 * Row k acts on two bodies with a multiplier L_k, and has the value w_k:
 *
 *     x = x_free + M^-1 P' L,
 *     w = bias + J x = bias + J x_free + (J M^-1 P') L.
 *
 * J holds the rows' normals, and P the directions in which they push. The two differ only by
 * sliding friction, and in SHAKE. A rod is bilateral, and needs w_k = 0. A contact can push but not
 * pull:
 *
 *     L_k >= 0,   w_k >= 0,   L_k w_k = 0.
 *
 * That is a linear complementarity problem. The rows that act are the active set. */
#pragma once

#include "base/arena.h"
#include "base/vec3.h"

/* In place of a body: a surface or an anchor. */
enum { ROW_WORLD = -1 };

typedef struct {
    int a, b;          /* w = bias + normal . (x[b] - x[a]). Only `a` may be ROW_WORLD. */
    Vec3 normal, push; /* `b` gets the multiplier times `push`, and `a` the opposite. */
    double bias;
    bool is_bilateral;
    bool is_off; /* It takes no part. */
    bool is_active;
    double multiplier;
} ConstraintRow;

typedef struct {
    double inverse_mass; /* 0 for one that gives no way. */
    Vec3 free, value;
    int first_use; /* The first place in the active set of a row that moves it. */
} RowBody;

/* A row of the active set, with its part of the LU factors: a row of L and a column of U, each from
 * the place `first` up to the diagonal. */
typedef struct {
    int row, first, start;
    double pivot;
} ActiveRow;

/* Give it an arena, and zero the rest. */
typedef struct {
    Arena *arena;
    ROOM(RowBody) bodies;
    ROOM(ConstraintRow) rows;

    bool is_symmetric;
    ROOM(ActiveRow) active;
    ROOM(double) factors;
    ROOM(double) work;
    ROOM(bool) is_hopeless;
} Solver;

/* Makes the active set that of the rows marked active. One that restrains nothing which the earlier
 * ones do not is left out, and loses its mark. The cost is linear in the length of a chain. */
void solver_factor(Solver *solver);

/* Adds one row to the active set, unless it is left out for that reason. */
bool solver_activate(Solver *solver, int row);

/* Sets the multipliers and the bodies' values so that every active row has w = 0. */
void solver_solve(Solver *solver);

/* Solves the complementarity problem, starting from the active set. A value within `slack` of zero
 * counts as zero. Returns the worst value that no finite multipliers could mend, or 0. */
double solver_complement(Solver *solver, double slack);

/* How much `row`'s value changes for a unit multiplier of `other`. */
double solver_coupling(const Solver *solver, const ConstraintRow *row, const ConstraintRow *other);

/* The sum of the inverse masses at the row's ends. */
static inline double solver_mobility(const Solver *solver, const ConstraintRow *row)
{
    const RowBody *bodies = solver->bodies.items;
    return bodies[row->b].inverse_mass + (row->a == ROW_WORLD ? 0 : bodies[row->a].inverse_mass);
}

static inline double solver_value(const Solver *solver, const ConstraintRow *row)
{
    const RowBody *bodies = solver->bodies.items;
    Vec3 relative = bodies[row->b].value;
    if (row->a != ROW_WORLD)
        relative = vec3_sub(relative, bodies[row->a].value);
    return row->bias + vec3_dot(row->normal, relative);
}

/* Adds what a multiplier of the row does to its bodies' values. */
static inline void solver_push(Solver *solver, const ConstraintRow *row, double multiplier)
{
    RowBody *b = &solver->bodies.items[row->b];
    b->value = vec3_add_scaled(b->value, row->push, multiplier * b->inverse_mass);
    if (row->a == ROW_WORLD)
        return;
    RowBody *a = &solver->bodies.items[row->a];
    a->value = vec3_add_scaled(a->value, row->push, -multiplier * a->inverse_mass);
}
