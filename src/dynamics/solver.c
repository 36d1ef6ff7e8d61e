/* The matrix of the active set is factored one row at a time, by bordering, within its envelope
 * (George and Liu 1981, chapter 4). The active set is found by the dual method of Goldfarb and
 * Idnani (1983), which with friction is the pivoting of Baraff (1994). */
#include "dynamics/solver.h"

#include <limits.h>

/* A row whose pivot is below this share of its own mobility depends on the others. */
static const double LEAST_PIVOT = 1e-11;

/* A multiplier that changes by less than this share of the driven one is not taken to change. */
static const double LEAST_RESPONSE = 1e-9;

double solver_coupling(const Solver *solver, const ConstraintRow *row, const ConstraintRow *other)
{
    const RowBody *bodies = solver->bodies.items;
    double shared = bodies[row->b].inverse_mass * ((row->b == other->b) - (row->b == other->a));
    if (row->a != ROW_WORLD)
        shared += bodies[row->a].inverse_mass * ((row->a == other->a) - (row->a == other->b));
    return shared == 0 ? 0 : shared * vec3_dot(row->normal, other->push);
}

/* Four sums side by side, as one alone would wait for each addition. */
static inline double dot(const double *a, const double *b, int count)
{
    double sums[4] = {0};
    int index = 0;
    for (; index + 4 <= count; index += 4)
        for (int part = 0; part < 4; part++)
            sums[part] += a[index + part] * b[index + part];
    for (; index < count; index++)
        sums[0] += a[index] * b[index];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static double *lower_of(const Solver *solver, const ActiveRow *own)
{
    return solver->factors.items + own->start;
}

static double *upper_of(const Solver *solver, const ActiveRow *own, int place)
{
    return lower_of(solver, own) + place - own->first;
}

static int first_use_of(const Solver *solver, int body)
{
    return body == ROW_WORLD ? INT_MAX : solver->bodies.items[body].first_use;
}

/* Works out the factors that a row would have as the next of the active set. */
static ActiveRow border(Solver *solver, int number)
{
    const ConstraintRow *rows = solver->rows.items, *row = &rows[number];
    const ActiveRow *active = solver->active.items;
    int place = solver->active.count;
    ActiveRow own = {number,
                     .first = (int)lesser_whole(place, lesser_whole(first_use_of(solver, row->a),
                                                                    first_use_of(solver, row->b)))};
    if (place)
        own.start = active[place - 1].start + 2 * (place - 1 - active[place - 1].first);
    ROOM_RESERVE(solver->arena, solver->factors, own.start + 2 * (place - own.first));
    double *lower = lower_of(solver, &own), *upper = upper_of(solver, &own, place);
    for (int j = own.first; j < place; j++) {
        const ActiveRow *other = &active[j];
        int from = (int)greater_whole(own.first, other->first), mine = from - own.first,
            theirs = from - other->first;
        double entry = upper[j - own.first] =
            solver_coupling(solver, &rows[other->row], row) -
            dot(lower_of(solver, other) + theirs, upper + mine, j - from);
        if (!solver->is_symmetric)
            entry = solver_coupling(solver, row, &rows[other->row]) -
                    dot(lower + mine, upper_of(solver, other, j) + theirs, j - from);
        lower[j - own.first] = entry / other->pivot;
    }
    own.pivot = solver_coupling(solver, row, row) - dot(lower, upper, place - own.first);
    return own;
}

static void note_uses(Solver *solver, int place)
{
    const ConstraintRow *row = &solver->rows.items[solver->active.items[place].row];
    const int ends[] = {row->a, row->b};
    for (int end = row->a == ROW_WORLD; end < 2; end++) {
        RowBody *body = &solver->bodies.items[ends[end]];
        if (body->inverse_mass != 0 && place < body->first_use)
            body->first_use = place;
    }
}

static void append(Solver *solver, ActiveRow own)
{
    ROOM_PUSH(solver->arena, solver->active, own);
    solver->rows.items[own.row].is_active = true;
    note_uses(solver, solver->active.count - 1);
}

bool solver_activate(Solver *solver, int number)
{
    ConstraintRow *row = &solver->rows.items[number];
    ActiveRow own = border(solver, number);
    row->is_active = fabs(own.pivot) > LEAST_PIVOT * solver_mobility(solver, row);
    if (row->is_active)
        append(solver, own);
    return row->is_active;
}

void solver_factor(Solver *solver)
{
    solver->active.count = 0;
    solver->is_symmetric = true;
    FOR_EACH (body, solver->bodies)
        body->first_use = INT_MAX;
    FOR_EACH (row, solver->rows) {
        solver->is_symmetric &= row->normal.x == row->push.x && row->normal.y == row->push.y &&
                                row->normal.z == row->push.z;
        row->is_active &= !row->is_off;
    }
    for (int number = 0; number < solver->rows.count; number++)
        if (solver->rows.items[number].is_active)
            solver_activate(solver, number);
}

/* Takes the rows that have lost their mark out of the active set. */
static void drop_unmarked(Solver *solver)
{
    int count = solver->active.count, kept = 0;
    while (kept < count && solver->rows.items[solver->active.items[kept].row].is_active)
        kept++;
    FOR_EACH (body, solver->bodies)
        body->first_use = body->first_use < kept ? body->first_use : INT_MAX;
    solver->active.count = kept;
    for (int place = kept; place < count; place++) {
        int number = solver->active.items[place].row;
        if (solver->rows.items[number].is_active)
            solver_activate(solver, number);
    }
}

/* Solves U x = values. */
static void substitute_back(const Solver *solver, double *values)
{
    for (int place = solver->active.count - 1; place >= 0; place--) {
        const ActiveRow *own = &solver->active.items[place];
        const double *upper = upper_of(solver, own, place), value = values[place] /= own->pivot;
        for (int j = own->first; j < place; j++)
            values[j] -= upper[j - own->first] * value;
    }
}

void solver_solve(Solver *solver)
{
    double *values = ROOM_RESERVE(solver->arena, solver->work, solver->active.count);
    FOR_EACH (body, solver->bodies)
        body->value = body->free;
    FOR_EACH (row, solver->rows)
        row->multiplier = 0;
    for (int place = 0; place < solver->active.count; place++) {
        const ActiveRow *own = &solver->active.items[place];
        values[place] = -solver_value(solver, &solver->rows.items[own->row]) -
                        dot(lower_of(solver, own), values + own->first, place - own->first);
    }
    substitute_back(solver, values);
    for (int place = 0; place < solver->active.count; place++) {
        ConstraintRow *row = &solver->rows.items[solver->active.items[place].row];
        solver_push(solver, row, row->multiplier = values[place]);
    }
}

/* Solves, and lets go of the contacts that would have to pull, until none does. */
static void release_pulling(Solver *solver, double slack)
{
    for (bool any = true; any;) {
        solver_solve(solver);
        any = false;
        FOR_EACH (row, solver->rows) {
            if (!row->is_bilateral && row->multiplier * solver_mobility(solver, row) < -slack) {
                row->is_active = false;
                any = true;
            }
        }
        if (any)
            drop_unmarked(solver);
    }
}

static double violation_of(const Solver *solver, const ConstraintRow *row)
{
    if (row->is_off || row->is_active)
        return 0;
    double value = solver_value(solver, row);
    return row->is_bilateral ? fabs(value) : -value;
}

/* Raises a violated row's multiplier while the active rows keep w = 0, until its own value is zero
 * too. A contact whose multiplier falls to zero on the way lets go. False if nothing mends it. */
static bool drive(Solver *solver, int number)
{
    ConstraintRow *rows = solver->rows.items;
    double value = solver_value(solver, &rows[number]), sign = value < 0 ? 1 : -1,
           left = fabs(value);
    for (;;) {
        ActiveRow own = border(solver, number);
        int count = solver->active.count, blocker = -1;
        double *responses = ROOM_RESERVE(solver->arena, solver->work, count);
        for (int place = 0; place < count; place++)
            responses[place] =
                place < own.first ? 0 : sign * upper_of(solver, &own, count)[place - own.first];
        substitute_back(solver, responses);
        bool can_act = own.pivot > LEAST_PIVOT * solver_mobility(solver, &rows[number]);
        double step = can_act ? left / own.pivot : INFINITY;
        for (int place = 0; place < count; place++) {
            const ConstraintRow *other = &rows[solver->active.items[place].row];
            if (!other->is_bilateral && responses[place] > LEAST_RESPONSE &&
                other->multiplier < step * responses[place]) {
                step = greater(other->multiplier, 0) / responses[place];
                blocker = solver->active.items[place].row;
            }
        }
        if (blocker < 0) {
            if (can_act)
                append(solver, own);
            return can_act;
        }
        for (int place = 0; place < count; place++)
            rows[solver->active.items[place].row].multiplier -= step * responses[place];
        left -= step * own.pivot;
        rows[blocker].is_active = false;
        drop_unmarked(solver);
    }
}

/* The row that is most violated, or -1. */
static int worst_row(const Solver *solver, double slack, const bool *is_passed_over)
{
    int worst = -1;
    for (int number = 0; number < solver->rows.count; number++) {
        double violation = violation_of(solver, &solver->rows.items[number]);
        if (violation > slack && !(is_passed_over && is_passed_over[number])) {
            slack = violation;
            worst = number;
        }
    }
    return worst;
}

double solver_complement(Solver *solver, double slack)
{
    int count = solver->rows.count, worst;
    bool *is_hopeless =
        memset(ROOM_RESERVE(solver->arena, solver->is_hopeless, count), 0, count * sizeof(bool));
    release_pulling(solver, slack);
    /* Without friction no active set comes up twice. With it, or by rounding, one might. */
    for (int round = 0;
         round < 4 * count + 16 && (worst = worst_row(solver, slack, is_hopeless)) >= 0; round++) {
        is_hopeless[worst] = !drive(solver, worst);
        release_pulling(solver, slack);
    }
    worst = worst_row(solver, slack, NULL);
    return worst < 0 ? 0 : violation_of(solver, &solver->rows.items[worst]);
}
