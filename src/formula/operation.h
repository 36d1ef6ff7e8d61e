/* The operations of a formula. Each is defined once here, for folding and for tiles alike. */
#pragma once

#include "base/elementary.h"
#include "base/order.h"
#include "base/random.h"

#include <math.h>
#include <stdbool.h>

/* sqrt(a^2 + b^2). Where the squares would overflow or underflow, the operands are first scaled
 * by a power of two, which is exact. */
LANE_INLINE double operation_hypot(double a, double b)
{
    double size = greater(fabs(a), fabs(b));
    double scale = size > 0x1p500 ? 0x1p-600 : size < 0x1p-480 ? 0x1p600 : 1;
    return sqrt((a * scale) * (a * scale) + (b * scale) * (b * scale)) / scale;
}

/* X(name, operand count, value of the operands a, b and c)
 *
 * Every jump and kink of a formula comes from one of three switches: SIGN, FLOOR or SEGMENT.
 * A switch's value is the number of the smooth piece that applies. Comparisons, abs(), min() and
 * the like are built on SIGN, so guards.h has only those three to hold still. MAGNITUDE and LARGER
 * are the program's own abs() and max(), whose kinks are not located. CELL is a FLOOR with the
 * promise that what is built on it does not jump. PACED is its operand, and says that samples can
 * follow what is built on it only while it moves by a small part of 1: see bounds.h.
 *
 * `a - a` is 0, except that it passes NaN on: a condition that has no value is not false.
 *
 * Formulas have one zero. Adding 0.0 turns -0 into it wherever the sign would show. */
/* clang-format off */
#define ARITHMETIC_OPERATIONS(X)                                                                   \
    X(ADD, 2, a + b)                                                                               \
    X(SUBTRACT, 2, a - b)                                                                          \
    X(MULTIPLY, 2, (a) * (b))                                                                      \
    X(DIVIDE, 2, a / (b + 0.0))                                                                    \
    X(NEGATE, 1, -a)                                                                               \
    X(SQRT, 1, sqrt(a))                                                                            \
    X(HYPOT, 2, operation_hypot(a, b))                                                             \
    X(MAGNITUDE, 1, fabs(a))                                                                       \
    X(LARGER, 2, a < b ? b : a)                                                                    \
    X(SELECT, 3, isnan(a) ? a : a != 0 ? b : c)                                                    \
    X(IS_NEGATIVE, 1, a < 0 ? 1 : a - a)                                                           \
    X(IS_POSITIVE, 1, a > 0 ? 1 : a - a)                                                           \
    X(IS_ZERO, 1, a == 0 ? 1 : a - a)                                                              \
    X(SIGN, 2, a < b ? -1 : a > b ? 1 : a == b ? 0 : a + b)                                        \
    X(FLOOR, 1, floor(a))                                                                          \
    X(CELL, 1, floor(a))                                                                           \
    X(PACED, 1, a)                                                                                 \
    X(HASH, 2, random_hash(a + 0.0, b + 0.0))                                                      \
    X(HOLD, 2, isnan(a) ? b : a)                                                                   \
    X(SIGN_MARGIN, 3, c == 0 ? -fabs(a - b) : (a - b) * c)                                         \
    X(INTERVAL_MARGIN, 3, a - b < c - a ? a - b : c - a)

/* These are in no graph. A program has each in place of several operations, whose roundings it
 * keeps, to save passes over the lanes. */
#define FUSED_OPERATIONS(X)                                                                        \
    X(LENGTH, 3, sqrt((a) * (a) + (b) * (b) + (c) * (c)))                                          \
    X(MULTIPLY_ADD, 3, (a) * (b) + c)                                                              \
    X(MULTIPLY_TWICE, 3, (a) * (b) * (c))
/* clang-format on */

#define OPERATION_CONSTANT(name, ...) OP_##name,

/* clang-format off */
typedef enum {
    /* These come first, so that each has the number of its Elementary. */
    ELEMENTARY_FUNCTIONS(OPERATION_CONSTANT)
    ARITHMETIC_OPERATIONS(OPERATION_CONSTANT)
    FUSED_OPERATIONS(OPERATION_CONSTANT)
    OP_SEGMENT, /* The last index of an ascending array whose item is at most a. */
    OP_LOOKUP,  /* Item a of an array. */
    OP_UNIFORM, /* random_uniform(a, b, c) */
    OP_CONSTANT,
    OP_INPUT,
} Operation;
/* clang-format on */

typedef struct {
    const double *items;
    int length;
} OperationArray;

LANE_INLINE double operation_look_up(OperationArray array, double index)
{
    return index >= 0 && index < array.length ? array.items[(int)index] : NAN;
}

int operation_operand_count(Operation operation);

double operation_apply(Operation operation, double a, double b, double c, OperationArray array);

static inline bool operation_is_switch(Operation operation)
{
    return operation == OP_SIGN || operation == OP_FLOOR || operation == OP_CELL ||
           operation == OP_SEGMENT;
}
