#include "predict/special.h"

double special_exp_ratio(double x)
{
    if (fabs(x) > 0.5)
        return (special_exp(x) - 1) / x;
    double sum = 1;
    for (int term = 17; term > 1; term--)
        sum = 1 + sum * x / term;
    return sum;
}

double special_log_ratio(double x)
{
    /* Dividing by the x that the rounded sum really holds cancels that rounding. */
    double sum = 1 + x;
    return sum == 1 ? 1 : elementary(ELEMENTARY_LOG, sum, 0) / (sum - 1);
}

bool special_are_parallel(Vec3 a, Vec3 b)
{
    return vec3_length(vec3_cross(vec3_unit(a), vec3_unit(b))) <= 1e-12;
}
