/* MINPACK asks for the residuals at one place at a time, and cannot wait for them. So each round
 * runs it afresh for each descent, answers it from the tangents taken so far, and stops it at the
 * first place that has none. One batch of trials then serves all those places. It sees only the
 * tangents' triangles, so this costs next to nothing.
 *
 * It knows no bounds. A place outside the box is moved onto it, and an unknown that presses on its
 * bound is hidden by a slope of 0. */
#include "study/least_squares.h"

#include "base/order.h"

#include <cminpack-1/cminpack.h>

/* MINPACK judges a step by its share of |x|, so it works in x = 1 + u. */
static const double SHIFT = 1;

/* The longest first step, and the shortest last one, as shares of |x|. */
static const double FIRST_STEP = 0.2, LAST_STEP = 0x1p-46;

typedef struct {
    const LeastSquares *problem;
    LIST(Tangent *) taken; /* In the order in which they were asked for. */
    const Tangent *best;
    bool is_over;

    /* Of the present round. */
    int answered_count;
    double x[MOST_UNKNOWNS];
    Place wanted;
} Descent;

static int give_residuals(Descent *descent, const double *x, double *residuals)
{
    int count = descent->problem->unknown_count;
    if (descent->answered_count == descent->taken.count) {
        for (int unknown = 0; unknown < count; unknown++)
            descent->wanted.u[unknown] = greater(0, lesser(x[unknown] - SHIFT, 1));
        return -1;
    }
    const Tangent *tangent = descent->taken.items[descent->answered_count++];
    /* A place without residuals is answered as one that is worse than the start. */
    double worse = 2 * descent->taken.items[0]->norm;
    for (int row = 0; row <= count; row++)
        residuals[row] = isnan(tangent->norm) ? worse : tangent->triangle[count][row];
    return 0;
}

/* These are asked for where MINPACK has just moved to, which is the place of the last answer. */
static int give_slopes(Descent *descent, double *slopes, int stride)
{
    const LeastSquares *problem = descent->problem;
    const Tangent *tangent = descent->taken.items[descent->answered_count - 1];
    for (int unknown = 0; unknown < problem->unknown_count; unknown++) {
        bool is_held = tangent_presses_bound(problem, tangent, unknown);
        descent->x[unknown] = SHIFT + tangent->place.u[unknown];
        for (int row = 0; row <= problem->unknown_count; row++)
            slopes[unknown * stride + row] = is_held ? 0 : tangent->triangle[unknown][row];
    }
    return 0;
}

static int answer(void *context, int rows, int columns, const double *x, double *residuals,
                  double *slopes, int stride, int question)
{
    (void)rows, (void)columns;
    return question == 1 ? give_residuals(context, x, residuals)
                         : give_slopes(context, slopes, stride);
}

/* Returns whether MINPACK wants another place. */
static bool replay(Descent *descent, Effort effort)
{
    enum { SIDE = MOST_UNKNOWNS + 1, GIVEN_SCALES = 2 };
    const LeastSquares *problem = descent->problem;
    int count = problem->unknown_count, order[SIDE], calls[2];
    double residuals[SIDE], slopes[SIDE * SIDE], scales[SIDE], work[5][SIDE];
    for (int unknown = 0; unknown < count; unknown++) {
        descent->x[unknown] = SHIFT + descent->taken.items[0]->place.u[unknown];
        scales[unknown] = 1;
    }
    descent->answered_count = 0;
    double least_fall = effort.precision * effort.precision / greater(1, problem->freedom) / 100;
    return lmder(answer, descent, count + 1, count, descent->x, residuals, slopes, SIDE, least_fall,
                 LAST_STEP, 0, effort.most_tangents, scales, GIVEN_SCALES, FIRST_STEP, 0, &calls[0],
                 &calls[1], order, work[0], work[1], work[2], work[3], work[4]) < 0;
}

static bool goes_on(Descent *descent, Effort effort)
{
    const LeastSquares *problem = descent->problem;
    const Tangent *last = descent->taken.items[descent->taken.count - 1];
    if (!descent->best || last->norm < descent->best->norm)
        descent->best = last;
    const Tangent *best = descent->best;
    double enough = effort.precision * tangent_deviation(problem, best) + effort.floor;
    return !isnan(best->norm) && tangent_gain(problem, best) > enough && replay(descent, effort);
}

void descend(const LeastSquares *problem, Tangent *tangents, int count, Effort effort)
{
    Arena arena = {0};
    Descent *descents = ARENA_NEW(&arena, Descent, count);
    Tangent **batch = ARENA_NEW(&arena, Tangent *, count);
    for (int index = 0; index < count; index++) {
        descents[index].problem = problem;
        LIST_PUSH(&arena, descents[index].taken, batch[index] = &tangents[index]);
    }
    for (int batch_count = count; batch_count;) {
        tangents_take(problem, batch, batch_count, effort.is_sharp);
        batch_count = 0;
        for (Descent *descent = descents; descent < descents + count; descent++) {
            descent->is_over = descent->is_over || !goes_on(descent, effort);
            if (descent->is_over)
                continue;
            Tangent *next = arena_copy(&arena, descent->best, 1, sizeof *next);
            next->place = descent->wanted;
            LIST_PUSH(&arena, descent->taken, batch[batch_count++] = next);
        }
    }
    for (int index = 0; index < count; index++)
        if (descents[index].best != &tangents[index])
            tangents[index] = *descents[index].best;
    arena_free(&arena);
}
