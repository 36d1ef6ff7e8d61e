/* Sparse linear systems, by LU decomposition within an envelope (George and Liu, "Computer Solution
 * of Large Sparse Positive Definite Systems", chapter 4). The unknowns come in equal blocks. There
 * is no pivoting, so the matrix must have a strong diagonal, as that of an implicit step has. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* Two blocks that have entries in each other's rows. */
typedef struct {
    int a, b;
} SkylineEdge;

/* Start from a zeroed one. */
typedef struct {
    int block, size;
    ROOM(int) places; /* By block: where it comes in the order of elimination. */
    /* By unknown, in that order: the first column of its row, which is also the first row of its
     * column, and where the two are stored. */
    ROOM(int) firsts;
    ROOM(int) starts;
    ROOM(double) entries;
    ROOM(double) sorted;
    ROOM(int) scratch;
} Skyline;

/* Orders the blocks so that the envelope is narrow. False if it is too large all the same. */
bool skyline_shape(Skyline *matrix, Arena *arena, int block_count, int block,
                   const SkylineEdge *edges, int edge_count);

void skyline_make_identity(Skyline *matrix);

/* The entry for the unknown `row` of the block `a`, and `column` of `b`. */
static inline double *skyline_at(const Skyline *matrix, int a, int row, int b, int column)
{
    int i = matrix->places.items[a] * matrix->block + row,
        j = matrix->places.items[b] * matrix->block + column;
    int later = i > j ? i : j, first = matrix->firsts.items[later];
    return matrix->entries.items + matrix->starts.items[later] +
           (i > j ? j - first : later - first + i - first);
}

/* Replaces the entries by their factors. False when a pivot is zero, or has no value. */
bool skyline_factor(Skyline *matrix);

/* Replaces the right-hand side by the solution. */
void skyline_solve(const Skyline *matrix, double *values);
