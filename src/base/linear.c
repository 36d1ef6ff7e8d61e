#include "base/linear.h"

#include <math.h>

static void swap(double *a, double *b)
{
    double kept = *a;
    *a = *b;
    *b = kept;
}

bool linear_factor(LinearSystem *system)
{
    double(*entries)[LINEAR_LARGEST] = system->entries;
    for (int column = 0; column < system->size; column++) {
        int pivot = column;
        for (int row = column + 1; row < system->size; row++)
            if (fabs(entries[row][column]) > fabs(entries[pivot][column]))
                pivot = row;
        if (!(fabs(entries[pivot][column]) > 0))
            return false;
        system->pivots[column] = pivot;
        for (int index = 0; index < system->size; index++)
            swap(&entries[column][index], &entries[pivot][index]);
        for (int row = column + 1; row < system->size; row++) {
            double factor = entries[row][column] /= entries[column][column];
            for (int index = column + 1; index < system->size; index++)
                entries[row][index] -= factor * entries[column][index];
        }
    }
    return true;
}

void linear_solve(const LinearSystem *system, double *values)
{
    for (int row = 0; row < system->size; row++) {
        swap(&values[row], &values[system->pivots[row]]);
        for (int column = 0; column < row; column++)
            values[row] -= system->entries[row][column] * values[column];
    }
    for (int row = system->size - 1; row >= 0; row--) {
        for (int column = row + 1; column < system->size; column++)
            values[row] -= system->entries[row][column] * values[column];
        values[row] /= system->entries[row][row];
    }
}
