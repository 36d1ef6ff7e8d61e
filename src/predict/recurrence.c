#include "predict/recurrence.h"

#include "predict/special.h"

/* With r = 1 - loss: */
typedef struct {
    double power;  /* r^n */
    double single; /* 1 + r + ... + r^(n-1) */
    double twice;  /* The sum of `single` over 1 to n. */
} Sums;

/* The binomial series, for when the geometric forms would subtract nearly equal numbers. */
static Sums sum_by_series(double loss, double n)
{
    Sums sums = {0};
    double term = n; /* C(n, k) (-loss)^(k-1) */
    for (int k = 1; k <= 24; k++) {
        sums.single += term;
        sums.twice += term * (n + 1) / (k + 1);
        term *= -loss * (n - k) / (k + 1);
    }
    sums.power = 1 - loss * sums.single;
    return sums;
}

static Sums sum(double loss, double n)
{
    if (fabs(loss) * n < 1)
        return sum_by_series(loss, n);
    /* Forming 1 - loss would round away most of a small loss. */
    double power = fabs(loss) < 0.5 ? special_exp(-n * loss * special_log_ratio(-loss))
                                    : elementary(ELEMENTARY_POW, 1 - loss, n);
    double single = (1 - power) / loss;
    return (Sums){power, single, (n - (1 - loss) * single) / loss};
}

Kinematics recurrence_state(const Leg *leg, double dt, int64_t step)
{
    double loss = leg->damping * dt;
    Sums sums = sum(loss, (double)step);
    Vec3 first = leg->start.velocity, gain = vec3_scale(leg->push, dt);
    Vec3 total = vec3_add_scaled(vec3_scale(first, (1 - loss) * sums.single), gain, sums.twice);
    return (Kinematics){vec3_add_scaled(leg->start.position, total, dt),
                        vec3_add_scaled(vec3_scale(first, sums.power), gain, sums.single)};
}
