/* Givens rotations fold each centred row into a triangle, whose columns then have the same lengths
 * and angles as the data's. Gram-Schmidt on that small matrix can leave out any input. */
#include "study/regression.h"

#include "base/tolerances.h"

#include <math.h>

Regression regression_start(Arena *arena, int input_count, int output_count)
{
    int count = input_count + output_count;
    size_t size = (size_t)count * input_count;
    return (Regression){.input_count = input_count,
                        .variable_count = count,
                        .origins = ARENA_NEW(arena, double, count),
                        .means = ARENA_NEW(arena, double, count),
                        .squares = ARENA_NEW(arena, double, count),
                        .factor = ARENA_NEW(arena, double, size),
                        .row = ARENA_NEW(arena, double, count),
                        .admitted = ARENA_NEW(arena, int, input_count),
                        .shares = ARENA_NEW(arena, double, size)};
}

static double *column_of(const Regression *regression, double *matrix, int variable)
{
    return matrix + (size_t)variable * regression->input_count;
}

static void rotate_away(Regression *regression, int input)
{
    double *row = regression->row;
    double diagonal = column_of(regression, regression->factor, input)[input];
    double length = sqrt(diagonal * diagonal + row[input] * row[input]);
    if (length == 0)
        return;
    double cosine = diagonal / length, sine = row[input] / length;
    for (int variable = input; variable < regression->variable_count; variable++) {
        double *entry = column_of(regression, regression->factor, variable) + input, old = *entry;
        *entry = cosine * old + sine * row[variable];
        row[variable] = cosine * row[variable] - sine * old;
    }
}

/* Row n adds (n - 1) / n d d' to the centred products, where d is its offset from the old mean. */
void regression_add(Regression *regression, const double *values)
{
    if (!regression->row_count)
        memcpy(regression->origins, values, regression->variable_count * sizeof *values);
    double count = (double)++regression->row_count, weight = sqrt((count - 1) / count);
    for (int variable = 0; variable < regression->variable_count; variable++) {
        double offset =
            values[variable] - regression->origins[variable] - regression->means[variable];
        regression->means[variable] += offset / count;
        regression->row[variable] = weight * offset;
        regression->squares[variable] += regression->row[variable] * regression->row[variable];
    }
    for (int input = 0; input < regression->input_count; input++)
        rotate_away(regression, input);
}

bool regression_varies(const Regression *regression, int variable)
{
    double deviation = sqrt(regression->squares[variable] / (double)regression->row_count);
    return isfinite(deviation) && deviation > ROUNDING * fabs(regression->origins[variable]);
}

static double dot(const double *a, const double *b, int count)
{
    double sum = 0;
    for (int index = 0; index < count; index++)
        sum += a[index] * b[index];
    return sum;
}

void regression_admit(Regression *regression, int input)
{
    int count = regression->input_count, place = regression->admitted_count++;
    const double *own = column_of(regression, regression->factor, input);
    double length = sqrt(dot(own, own, count)), *direction = regression->row;
    for (int index = 0; index < count; index++)
        direction[index] = own[index] / length;
    regression->admitted[place] = input;
    for (int variable = 0; variable < regression->variable_count; variable++) {
        if (!regression_varies(regression, variable))
            continue;
        double *rest = column_of(regression, regression->factor, variable);
        double along = dot(direction, rest, count);
        for (int index = 0; index < count; index++)
            rest[index] -= along * direction[index];
        column_of(regression, regression->shares, variable)[place] =
            along / sqrt(regression->squares[variable]);
    }
}

double regression_fit(const Regression *regression, int variable, double *coefficients)
{
    const double *shares = column_of(regression, regression->shares, variable);
    const int *admitted = regression->admitted;
    memset(coefficients, 0, regression->input_count * sizeof *coefficients);
    for (int place = regression->admitted_count - 1; place >= 0; place--) {
        double rest = shares[place];
        for (int later = place + 1; later < regression->admitted_count; later++)
            rest -= column_of(regression, regression->shares, admitted[later])[place] *
                    coefficients[admitted[later]];
        coefficients[admitted[place]] =
            rest / column_of(regression, regression->shares, admitted[place])[place];
    }
    return fmin(1, dot(shares, shares, regression->admitted_count));
}
