/* Polynomials of degree six on -1 <= u <= 1, which stand in for a smooth function over a span. */
#pragma once

enum { POLYNOMIAL_TERMS = 7 };

typedef struct {
    double terms[POLYNOMIAL_TERMS]; /* By power of u. */
} Polynomial;

/* Chebyshev's points, -cos(k pi / 6), as shares of the span. */
extern const double polynomial_shares[POLYNOMIAL_TERMS];

/* Fits each lane to its samples at those points. `tails` gets the size of the last two Chebyshev
 * terms, which is more than the error of a fit that has converged. */
void polynomials_fit(double *const *samples, int count, double *const *terms, double *tails);

static inline Polynomial polynomial_of_lane(double *const *terms, int lane)
{
    Polynomial polynomial;
    for (int power = 0; power < POLYNOMIAL_TERMS; power++)
        polynomial.terms[power] = terms[power][lane];
    return polynomial;
}

double polynomial_at(const Polynomial *polynomial, double u);

/* A bound on how far it strays from its value at 0. */
double polynomial_reach(const Polynomial *polynomial);

/* From -1 to `end`. */
double polynomial_integral(const Polynomial *polynomial, double end);

/* Writes -1, the turning points before `end`, and `end`, so that it is monotonic between each and
 * the next. Returns their number, which is at most POLYNOMIAL_TERMS. */
int polynomial_turns(const Polynomial *polynomial, double end, double *places);

/* Where it meets `level` in such a stretch; or the nearer end, if it does not. */
double polynomial_solve(const Polynomial *polynomial, double level, double low, double high);

/* Where it first falls below zero, or infinity. */
double polynomial_first_fall(const Polynomial *polynomial);
