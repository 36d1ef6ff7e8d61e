/* The Jacobian of the residuals, by differences, and what follows from it. */
#include "study/least_squares.h"

#include "base/elementary.h"
#include "base/memory.h"
#include "base/order.h"

#include <cminpack-1/cminpack.h>
#include <stdlib.h>

/* Steps of the differences, as shares of an unknown's interval. */
static const double LEAST_STEP = 0x1p-44, FIRST_STEP = 0x1p-20, MOST_STEP = 0x1p-10;

/* Where a step changes nothing, the residuals may be a staircase, as for a time that a plain
 * integrator rounds to its steps. */
static const double STAIR_STEP = 0x1p-6;

/* Where the slopes to the two sides differ by more than this factor, the steeper crosses a jump. */
static const double JUMP_RATIO = 3;

enum { MOST_RESIDUALS_AT_ONCE = 1 << 22, MOST_ATTEMPTS = 3 };

/* The share of the data's scale by which a step should move the residuals. With a share e, noise
 * spoils a slope by noise / e. Curvature spoils it by e, or by e^2 with three points. */
static double change_share(const LeastSquares *problem, bool is_sharp)
{
    return is_sharp ? elementary(ELEMENTARY_POW, problem->noise, 1.0 / 3)
                    : sqrt(problem->noise) / 3;
}

/* The trials for one tangent: its own place, and then one or two beside it for each unknown. */
typedef struct {
    Tangent *tangent;
    double offsets[MOST_UNKNOWNS][2];
    bool is_done;
} Stencil;

static void choose_offsets(Stencil *stencil, int unknown, double step)
{
    double u = stencil->tangent->place.u[unknown], *offsets = stencil->offsets[unknown];
    double first = u + step <= 1 ? step : -step;
    offsets[0] = first;
    offsets[1] = u - first >= 0 && u - first <= 1 ? -first : 2 * first;
}

static Place place_beside(const Stencil *stencil, int unknown, int side)
{
    Place place = stencil->tangent->place;
    place.u[unknown] = greater(0, lesser(place.u[unknown] + stencil->offsets[unknown][side], 1));
    return place;
}

/* The slope at 0 of the parabola that changes by a at p and by b at q is
 *     (q^2 a - p^2 b) / (p q (q - p)). */
static void take_both_sides(const Stencil *stencil, int unknown, const double *own,
                            const double *beside, int count, double *slopes)
{
    double u = stencil->tangent->place.u[unknown];
    double p = place_beside(stencil, unknown, 0).u[unknown] - u;
    double q = place_beside(stencil, unknown, 1).u[unknown] - u;
    double of_a = q / (p * (q - p)), of_b = -p / (q * (q - p));
    for (int row = 0; row < count; row++)
        slopes[row] = of_a * (beside[row] - own[row]) + of_b * (beside[count + row] - own[row]);
}

/* Returns the norm of the slopes to one side. */
static double take_side(const Stencil *stencil, int unknown, int side, const double *own,
                        const double *beside, int count, double *slopes)
{
    double u = stencil->tangent->place.u[unknown];
    double per_step = 1 / (place_beside(stencil, unknown, side).u[unknown] - u);
    for (int row = 0; row < count; row++)
        slopes[row] = per_step * (beside[(size_t)side * count + row] - own[row]);
    return enorm(count, slopes);
}

/* A descent may end at a jump in the residuals, as where a bounce moves to the next step of a plain
 * integrator. A difference across that is no slope. Returns the only side to use, or -1 for both.
 */
static int choose_side(const Stencil *stencil, int unknown, const double *own, const double *beside,
                       int count, double *scratch)
{
    double first = take_side(stencil, unknown, 0, own, beside, count, scratch);
    double second = take_side(stencil, unknown, 1, own, beside, count, scratch);
    bool has_jump = greater(first, second) > JUMP_RATIO * lesser(first, second);
    return has_jump && fabs(stencil->offsets[unknown][0]) < STAIR_STEP ? second < first : -1;
}

/* Writes one column of J. Where the offsets did not serve, it is 0, and others are chosen. */
static void take_column(Stencil *stencil, int unknown, int sides, const double *own, int count,
                        double *slopes)
{
    const double *beside = own + (size_t)(1 + unknown * sides) * count;
    double *offsets = stencil->offsets[unknown];
    for (int side = 0; side < sides; side++) {
        if (isnan(beside[(size_t)side * count])) {
            stencil->tangent->is_at_edge = true;
            stencil->tangent->beyond = place_beside(stencil, unknown, side);
            offsets[0] = -offsets[side];
            offsets[1] = 2 * offsets[0];
            stencil->is_done = false;
            memset(slopes, 0, count * sizeof *slopes);
            return;
        }
    }
    int only_side = sides == 1 ? 0 : choose_side(stencil, unknown, own, beside, count, slopes);
    if (only_side < 0)
        take_both_sides(stencil, unknown, own, beside, count, slopes);
    else
        take_side(stencil, unknown, only_side, own, beside, count, slopes);
    double norm = enorm(count, slopes);
    if (!isfinite(norm)) {
        memset(slopes, 0, count * sizeof *slopes);
    } else if (norm == 0 && fabs(offsets[0]) < STAIR_STEP) {
        choose_offsets(stencil, unknown, STAIR_STEP);
        stencil->is_done = false;
    }
}

/* `matrix` is room for [J r]. */
static void conclude(const LeastSquares *problem, Stencil *stencil, int sides, const double *own,
                     double *matrix)
{
    Tangent *tangent = stencil->tangent;
    int unknowns = problem->unknown_count, rows = problem->residual_count;
    stencil->is_done = true;
    tangent->norm = isnan(own[0]) ? NAN : enorm(rows, own);
    if (isnan(tangent->norm))
        return;
    for (int unknown = 0; unknown < unknowns; unknown++)
        take_column(stencil, unknown, sides, own, rows, matrix + (size_t)unknown * rows);
    memcpy(matrix + (size_t)unknowns * rows, own, rows * sizeof *own);
    double diagonal[MOST_UNKNOWNS + 1], norms[MOST_UNKNOWNS + 1], work[MOST_UNKNOWNS + 1];
    qrfac(rows, unknowns + 1, matrix, rows, false, NULL, 0, diagonal, norms, work);
    memset(tangent->triangle, 0, sizeof tangent->triangle);
    for (int column = 0; column <= unknowns; column++)
        for (int row = 0; row <= column && row < rows; row++)
            tangent->triangle[column][row] =
                row == column ? diagonal[row] : matrix[(size_t)column * rows + row];
    for (int unknown = 0; unknown < unknowns; unknown++)
        tangent->reaches[unknown] = norms[unknown] > 0 ? problem->scale / norms[unknown] : INFINITY;
}

static void attempt(const LeastSquares *problem, Stencil *stencils, int count, int sides)
{
    int size = 1 + sides * problem->unknown_count, trial_count = 0;
    size_t rows = problem->residual_count;
    Place *places = memory_resize(NULL, (size_t)count * size, sizeof *places);
    for (const Stencil *stencil = stencils; stencil < stencils + count; stencil++) {
        places[trial_count++] = stencil->tangent->place;
        for (int index = 0; index < size - 1; index++)
            places[trial_count++] = place_beside(stencil, index / sides, index % sides);
    }
    double *residuals = memory_resize(NULL, (trial_count + size) * rows, sizeof *residuals);
    problem->evaluate(problem->context, places, trial_count, residuals);
    for (int index = 0; index < count; index++)
        conclude(problem, &stencils[index], sides, residuals + rows * size * index,
                 residuals + rows * trial_count);
    free(residuals);
    free(places);
}

static Stencil start_stencil(const LeastSquares *problem, Tangent *tangent, double share)
{
    Stencil stencil = {.tangent = tangent};
    tangent->is_at_edge = false;
    for (int unknown = 0; unknown < problem->unknown_count; unknown++) {
        double reach = tangent->reaches[unknown];
        double step = greater(LEAST_STEP, lesser(share * reach, MOST_STEP));
        choose_offsets(&stencil, unknown,
                       reach == 0     ? FIRST_STEP
                       : isinf(reach) ? STAIR_STEP
                                      : step);
    }
    return stencil;
}

void tangents_take(const LeastSquares *problem, Tangent *const *tangents, int count, bool is_sharp)
{
    int sides = is_sharp ? 2 : 1;
    int64_t size = (int64_t)problem->residual_count * (1 + sides * problem->unknown_count);
    int most = (int)greater_whole(1, MOST_RESIDUALS_AT_ONCE / size);
    double share = change_share(problem, is_sharp);
    Stencil *stencils = memory_resize(NULL, count, sizeof *stencils);
    for (int index = 0; index < count; index++)
        stencils[index] = start_stencil(problem, tangents[index], share);
    for (int round = 0; round < MOST_ATTEMPTS && count; round++) {
        for (int first = 0; first < count; first += most)
            attempt(problem, stencils + first, (int)lesser_whole(most, count - first), sides);
        int kept = 0;
        for (int index = 0; index < count; index++)
            if (!stencils[index].is_done)
                stencils[kept++] = stencils[index];
        count = kept;
    }
    free(stencils);
}

double tangent_deviation(const LeastSquares *problem, const Tangent *tangent)
{
    return problem->freedom > 0 ? tangent->norm / sqrt(problem->freedom) : 0;
}

double tangent_slope(const Tangent *tangent, int unknown)
{
    return enorm(unknown + 1, tangent->triangle[unknown]);
}

double tangent_distance(const LeastSquares *problem, const Tangent *tangent, const Place *place)
{
    double change[MOST_UNKNOWNS] = {0};
    for (int unknown = 0; unknown < problem->unknown_count; unknown++)
        for (int row = 0; row <= unknown; row++)
            change[row] +=
                tangent->triangle[unknown][row] * (place->u[unknown] - tangent->place.u[unknown]);
    return enorm(problem->unknown_count, change);
}

bool tangent_presses_bound(const LeastSquares *problem, const Tangent *tangent, int unknown)
{
    double gradient = 0, u = tangent->place.u[unknown];
    for (int row = 0; row <= unknown; row++)
        gradient +=
            tangent->triangle[unknown][row] * tangent->triangle[problem->unknown_count][row];
    return (u == 0 && gradient > 0) || (u == 1 && gradient < 0);
}

/* The step moves only the unknowns that are free to move, and that change anything. */
double tangent_gain(const LeastSquares *problem, const Tangent *tangent)
{
    enum { SIDE = MOST_UNKNOWNS + 1 };
    double matrix[SIDE][SIDE], diagonal[SIDE], norms[SIDE], work[SIDE];
    int unknowns = problem->unknown_count, count = 0;
    for (int column = 0; column <= unknowns; column++)
        if (column == unknowns || (tangent_slope(tangent, column) > 0 &&
                                   !tangent_presses_bound(problem, tangent, column)))
            memcpy(matrix[count++], tangent->triangle[column], sizeof *matrix);
    qrfac(unknowns + 1, count, *matrix, SIDE, false, NULL, 0, diagonal, norms, work);
    return enorm(count - 1, matrix[count - 1]);
}

/* With columns of length 1, the diagonal of (J'J)^-1 is 1 / share^2. A slight ridge under J keeps
 * that finite. */
void tangent_distinctness(const LeastSquares *problem, const Tangent *tangent, double *shares)
{
    enum { ROWS = 2 * MOST_UNKNOWNS };
    const double ridge = 1e-12;
    int count = problem->unknown_count, order[MOST_UNKNOWNS];
    double matrix[MOST_UNKNOWNS][ROWS] = {{0}};
    double diagonal[MOST_UNKNOWNS], norms[MOST_UNKNOWNS], work[MOST_UNKNOWNS];
    for (int column = 0; column < count; column++) {
        double slope = tangent_slope(tangent, column);
        for (int row = 0; row <= column && slope > 0; row++)
            matrix[column][row] = tangent->triangle[column][row] / slope;
        matrix[column][count + column] = ridge;
    }
    qrfac(2 * count, count, *matrix, ROWS, true, order, count, diagonal, norms, work);
    for (int column = 0; column < count; column++)
        matrix[column][column] = diagonal[column];
    covar(count, *matrix, ROWS, order, 0, work);
    for (int column = 0; column < count; column++)
        shares[column] = 1 / sqrt(matrix[column][column]);
}

void tangent_variations(const LeastSquares *problem, const Tangent *tangent, double *variations)
{
    tangent_distinctness(problem, tangent, variations);
    for (int unknown = 0; unknown < problem->unknown_count; unknown++)
        variations[unknown] = 1 / (variations[unknown] * tangent_slope(tangent, unknown));
}

double tangent_least_distinctness(const LeastSquares *problem)
{
    double share = change_share(problem, true);
    return 10 * share * share;
}
