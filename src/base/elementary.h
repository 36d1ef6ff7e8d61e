/* Elementary functions that give the same bits on every processor, which the C library's do not. */
#pragma once

/* X(constant, name, operand count) */
#define ELEMENTARY_FUNCTIONS(X)                                                                    \
    X(SIN, sin, 1)                                                                                 \
    X(COS, cos, 1)                                                                                 \
    X(TAN, tan, 1)                                                                                 \
    X(ASIN, asin, 1)                                                                               \
    X(ACOS, acos, 1)                                                                               \
    X(ATAN, atan, 1)                                                                               \
    X(SINH, sinh, 1)                                                                               \
    X(COSH, cosh, 1)                                                                               \
    X(TANH, tanh, 1)                                                                               \
    X(EXP, exp, 1)                                                                                 \
    X(LOG, log, 1)                                                                                 \
    X(LOG10, log10, 1)                                                                             \
    X(ATAN2, atan2, 2)                                                                             \
    X(POW, pow, 2)

#define ELEMENTARY_CONSTANT(constant, name, operands) ELEMENTARY_##constant,
typedef enum { ELEMENTARY_FUNCTIONS(ELEMENTARY_CONSTANT) ELEMENTARY_COUNT } Elementary;

/* A function of one operand ignores `b`. */
double elementary(Elementary function, double a, double b);

/* The same for `count` lanes. `results` may be `a` or `b`. */
void elementary_lanes(Elementary function, const double *a, const double *b, double *results,
                      int count);
