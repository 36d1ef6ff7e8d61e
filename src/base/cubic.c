#include "base/cubic.h"

#include <assert.h>
#include <stdbool.h>
#include <string.h>

SlidingCubic cubic_create(Arena *arena, int width)
{
    SlidingCubic cubic = {.width = width};
    for (int row = 0; row < CUBIC_ROWS; row++)
        cubic.rows[row] = ARENA_NEW(arena, double, width);
    return cubic;
}

double *cubic_add(SlidingCubic *cubic, double place)
{
    assert(!cubic->count || place != cubic->places[cubic->count - 1]);
    if (cubic->count == CUBIC_ROWS) {
        double *oldest = cubic->rows[0];
        cubic->count--;
        memmove(cubic->places, cubic->places + 1, cubic->count * sizeof *cubic->places);
        memmove((void *)cubic->rows, (void *)(cubic->rows + 1), cubic->count * sizeof *cubic->rows);
        cubic->rows[cubic->count] = oldest;
    }
    cubic->places[cubic->count] = place;
    return cubic->rows[cubic->count++];
}

static bool rises_after(const SlidingCubic *cubic, int row)
{
    return cubic->places[row + 1] > cubic->places[row];
}

/* Lagrange's form: row j has the weight  prod over k != j of (x - x_k) / (x_j - x_k). */
void cubic_evaluate(const SlidingCubic *cubic, int row, double place, double *values)
{
    assert(row >= 0 && (row + 1 < cubic->count || (row == 0 && cubic->count == 1)));
    int first = row, last = row;
    while (first > 0 && rises_after(cubic, first - 1) == rises_after(cubic, row))
        first--;
    while (last + 1 < cubic->count && rises_after(cubic, last) == rises_after(cubic, row))
        last++;
    const double *places = cubic->places;
    memset(values, 0, cubic->width * sizeof *values);
    for (int own = first; own <= last; own++) {
        double weight = 1;
        for (int other = first; other <= last; other++)
            if (other != own)
                weight *= (place - places[other]) / (places[own] - places[other]);
        /* At one row's own place, a value that another lacks does no harm. */
        for (int column = 0; column < cubic->width && weight != 0; column++)
            values[column] += weight * cubic->rows[own][column];
    }
}
