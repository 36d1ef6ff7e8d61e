#include "base/polynomial.h"

#include "base/bracket.h"
#include "base/lanes.h"
#include "base/order.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define COS_30 0.86602540378443864676

const double polynomial_shares[POLYNOMIAL_TERMS] = {0,    (1 - COS_30) / 2, 0.25, 0.5,
                                                    0.75, (1 + COS_30) / 2, 1};

/* The cosine transform, split into its even and odd halves. Samples are taken from the middle one,
 * so that a constant is fitted exactly. */
VECTORISED static void polynomials_fit_lanes(double *const *samples, int count,
                                             double *const *terms, double *tails)
{
    const double *f[POLYNOMIAL_TERMS];
    double *a[POLYNOMIAL_TERMS];
    memcpy(f, samples, sizeof f);
    memcpy(a, terms, sizeof a);
    FOR_LANES (lane, count) {
        double middle = f[3][lane];
        double outer = ((f[6][lane] - middle) + (f[0][lane] - middle)) / 2;
        double between = (f[5][lane] - middle) + (f[1][lane] - middle);
        double inner = (f[4][lane] - middle) + (f[2][lane] - middle);
        double wide = (f[6][lane] - f[0][lane]) / 2, narrow = f[4][lane] - f[2][lane];
        double slant = COS_30 * (f[5][lane] - f[1][lane]), third = 1.0 / 3;
        double c1 = (wide + slant + narrow / 2) * third, c3 = (wide - narrow) * third;
        double c5 = (wide - slant + narrow / 2) * third;
        double c2 = (outer + (between - inner) / 2) * third;
        double c4 = (outer - (between + inner) / 2) * third;
        double c6 = (outer - between + inner) * third / 2;
        a[0][lane] = middle;
        a[1][lane] = c1 - 3 * c3 + 5 * c5;
        a[2][lane] = 2 * c2 - 8 * c4 + 18 * c6;
        a[3][lane] = 4 * c3 - 20 * c5;
        a[4][lane] = 8 * c4 - 48 * c6;
        a[5][lane] = 16 * c5;
        a[6][lane] = 32 * c6;
        tails[lane] = fabs(c5) + fabs(c6);
    }
}

void polynomials_fit(double *const *samples, int count, double *const *terms, double *tails)
{
    polynomials_fit_lanes(samples, count, terms, tails);
}

double polynomial_at(const Polynomial *polynomial, double u)
{
    double sum = 0;
    for (int power = POLYNOMIAL_TERMS - 1; power >= 0; power--)
        sum = sum * u + polynomial->terms[power];
    return sum;
}

double polynomial_reach(const Polynomial *polynomial)
{
    double sum = 0;
    for (int power = 1; power < POLYNOMIAL_TERMS; power++)
        sum += fabs(polynomial->terms[power]);
    return sum;
}

double polynomial_integral(const Polynomial *polynomial, double end)
{
    Polynomial mean;
    for (int power = 0; power < POLYNOMIAL_TERMS; power++)
        mean.terms[power] = polynomial->terms[power] / (power + 1);
    return end * polynomial_at(&mean, end) + polynomial_at(&mean, -1);
}

typedef struct {
    Polynomial polynomial;
    double rounding;
} Excess;

/* A value within its own rounding is a root, which spares the search the closing of its bracket. */
static double excess_at(const void *context, double u)
{
    const Excess *excess = context;
    double value = polynomial_at(&excess->polynomial, u);
    return fabs(value) <= excess->rounding ? 0 : value;
}

double polynomial_solve(const Polynomial *polynomial, double level, double low, double high)
{
    Excess excess = {.polynomial = *polynomial};
    excess.polynomial.terms[0] -= level;
    Bracket root = {excess_at, &excess, .absolute = DBL_EPSILON,
                    .left = {low, excess_at(&excess, low)},
                    .right = {high, excess_at(&excess, high)}};
    excess.rounding = DBL_EPSILON * (fabs(excess.polynomial.terms[0]) + fabs(level) / 2);
    if ((root.left.y < 0) != (root.right.y < 0))
        bracket_root(&root, 0);
    return fabs(root.left.y) <= fabs(root.right.y) ? root.left.x : root.right.x;
}

/* The slope has at most one root between two turning points of its own. */
int polynomial_turns(const Polynomial *polynomial, double end, double *places)
{
    Polynomial slope = {{0}};
    for (int power = 1; power < POLYNOMIAL_TERMS; power++)
        slope.terms[power - 1] = power * polynomial->terms[power];
    int count = 0;
    places[count++] = -1;
    if (fabs(slope.terms[0]) < polynomial_reach(&slope)) {
        double bends[POLYNOMIAL_TERMS];
        int bend_count = polynomial_turns(&slope, end, bends);
        for (int next = 1; next < bend_count; next++)
            if ((polynomial_at(&slope, bends[next - 1]) < 0) !=
                (polynomial_at(&slope, bends[next]) < 0))
                places[count++] = polynomial_solve(&slope, 0, bends[next - 1], bends[next]);
    }
    places[count++] = end;
    return count;
}

double polynomial_first_fall(const Polynomial *polynomial)
{
    double places[POLYNOMIAL_TERMS];
    int count = polynomial_turns(polynomial, 1, places);
    for (int next = 1; next < count; next++)
        if (polynomial_at(polynomial, places[next]) < 0)
            return polynomial_solve(polynomial, 0, places[next - 1], places[next]);
    return INFINITY;
}
