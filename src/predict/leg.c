#include "predict/leg.h"

#include "base/bracket.h"
#include "predict/special.h"

#include <assert.h>

/* How x'' + damping x' + stiffness x answers a unit kick at time 0. */
typedef struct {
    double velocity, position;
    double integral; /* Of the position. It is also the answer to a steady unit push. */
} Response;

/* The Taylor series. Early on, every other form subtracts nearly equal numbers. */
static Response respond_early(double damping, double stiffness, double time)
{
    Response sum = {0};
    double previous = 0, term = 1; /* The nth derivative at 0, times t^(n-1) / (n-1)!. */
    for (int n = 1; n <= 24; n++) {
        sum.velocity += term;
        sum.position += term / n;
        sum.integral += term / (n * (n + 1));
        double next = -(damping * term + stiffness * previous) * time / n;
        previous = term * time / n;
        term = next;
    }
    return (Response){sum.velocity, sum.position * time, sum.integral * time * time};
}

/* Two real rates far apart. Linear drag alone is the case in which the slow one is 0. */
static Response respond_at_two_rates(double slow, double fast, double time)
{
    double lasting = special_exp(slow * time), fleeting = special_exp(fast * time);
    double gap = slow - fast;
    return (Response){(slow * lasting - fast * fleeting) / gap, (lasting - fleeting) / gap,
                      time * (special_exp_ratio(slow * time) - special_exp_ratio(fast * time)) /
                          gap};
}

static Response respond(double damping, double stiffness, double time)
{
    if ((fabs(damping) + sqrt(fabs(stiffness))) * time < 1)
        return respond_early(damping, stiffness, time);
    double decay = damping / 2, excess = decay * decay - stiffness, rate = sqrt(fabs(excess));
    if (excess > 0 && rate > fabs(decay) / 2) {
        double fast = -decay - copysign(rate, decay);
        return respond_at_two_rates(stiffness / fast, fast, time);
    }
    double even, odd; /* exp(-decay t) times cos(rate t), and times sin(rate t) / rate. */
    if (excess < 0) {
        double envelope = special_exp(-decay * time);
        even = envelope * elementary(ELEMENTARY_COS, rate * time, 0);
        odd = envelope * special_sin(rate * time) / rate;
    } else {
        /* The same with cosh and sinh, in a form that holds at critical damping too. */
        double envelope = special_exp((rate - decay) * time);
        even = envelope * (1 + special_exp(-2 * rate * time)) / 2;
        odd = envelope * time * special_exp_ratio(-2 * rate * time);
    }
    return (Response){even - decay * odd, odd, (1 - even - decay * odd) / stiffness};
}

typedef struct {
    double distance, speed;
} Travel;

/* s' = pull - drag s^2, from a speed of 0 or more. With r = sqrt(pull drag), the distance is
 * log(cosh(r t) + drag speed sinh(r t) / r) / drag. */
static Travel fall(double pull, double drag, double speed, double time)
{
    double rate = sqrt(pull * drag), angle = rate * time;
    double span = time * special_exp_ratio(-2 * angle); /* exp(-r t) sinh(r t) / r */
    double tangent = 2 * span / (1 + special_exp(-2 * angle));
    Travel result = {.speed = (speed + pull * tangent) / (1 + drag * speed * tangent)};
    if (angle > 1) {
        double terminal = rate / drag, lead = (speed - terminal) * span;
        result.distance = terminal * time + lead * special_log_ratio(drag * lead);
    } else {
        double half = time * special_exp_ratio(-angle);
        double reach = special_exp(angle) * (pull * half * half / 2 + speed * span);
        result.distance = reach * special_log_ratio(drag * reach);
    }
    return result;
}

/* s' = -pull - drag s^2, until the speed is spent: as fall(), with cos and sin. */
static Travel rise(double pull, double drag, double speed, double time)
{
    double rate = sqrt(pull * drag), angle = rate * time;
    double sine = special_sin(angle) / rate, half = 2 * special_sin(angle / 2) / rate;
    double tangent = sine / elementary(ELEMENTARY_COS, angle, 0);
    double reach = speed * sine - pull * half * half / 2;
    return (Travel){reach * special_log_ratio(drag * reach),
                    (speed - pull * tangent) / (1 + drag * speed * tangent)};
}

static Kinematics state_under_quadratic_drag(const Leg *leg, double time)
{
    Vec3 relative = vec3_sub(leg->start.velocity, leg->wind);
    double pull = vec3_length(leg->push), drag = leg->quadratic;
    Vec3 down = vec3_unit(pull * drag > 0 ? leg->push : relative);
    double speed = vec3_dot(relative, down);
    Travel along;
    if (speed >= 0) {
        along = fall(pull, drag, speed, time);
    } else {
        double rate = sqrt(pull * drag);
        double apex = elementary(ELEMENTARY_ATAN, -speed * rate / pull, 0) / rate;
        Travel up = rise(pull, drag, -speed, lesser(time, apex));
        along = time > apex ? fall(pull, drag, 0, time - apex) : (Travel){0, -up.speed};
        along.distance -= up.distance;
    }
    return (Kinematics){vec3_add_scaled(vec3_add_scaled(leg->start.position, leg->wind, time), down,
                                        along.distance),
                        vec3_add_scaled(leg->wind, down, along.speed)};
}

Kinematics leg_state(const Leg *leg, double time)
{
    if (time == 0)
        return leg->start;
    if (leg->quadratic != 0)
        return state_under_quadratic_drag(leg, time);
    Response response = respond(leg->damping, leg->stiffness, time);
    Vec3 moved = vec3_add_scaled(vec3_scale(leg->start.velocity, response.position), leg->push,
                                 response.integral);
    return (Kinematics){vec3_add(leg->start.position, moved),
                        vec3_add_scaled(vec3_scale(leg->start.velocity, response.velocity),
                                        leg->push, response.position)};
}

Vec3 leg_acceleration(const Leg *leg, Kinematics state)
{
    Vec3 relative = vec3_sub(state.velocity, leg->wind);
    Vec3 sum = vec3_add_scaled(leg->push, state.velocity, -leg->damping);
    sum = vec3_add_scaled(sum, vec3_sub(state.position, leg->start.position), -leg->stiffness);
    return vec3_add_scaled(sum, relative, -leg->quadratic * vec3_length(relative));
}

/* No part of the velocity changes sign twice within a quarter of this. */
static double period(const Leg *leg)
{
    double squared = leg->stiffness - leg->damping * leg->damping / 4;
    return squared > 0 ? 2 * M_PI / sqrt(squared) : INFINITY;
}

static bool advances(const Leg *leg, Vec3 direction, double time)
{
    return vec3_dot(leg_state(leg, time).velocity, direction) > 0;
}

typedef struct {
    const Leg *leg;
    Vec3 direction;
} Heading;

/* Only the sign: a velocity that has died away to 0 says nothing of where it turned. */
static double sign_of_advance(const void *context, double time)
{
    const Heading *heading = context;
    return advances(heading->leg, heading->direction, time) ? 1 : -1;
}

/* The first time at which it no longer advances. It does just after `early`, and not at `late`. */
static double find_turn(const Leg *leg, Vec3 direction, double early, double late)
{
    Bracket turn = {sign_of_advance, &(Heading){leg, direction}, .left = {early, 1},
                    .right = {late, -1}};
    bracket_root(&turn, 0);
    return turn.right.x;
}

double leg_lowest(const Leg *leg, Vec3 direction, double duration)
{
    /* An oscillation is widest in its first period, or in its last if it grows. */
    double quarter = lesser(duration, period(leg)) / 4;
    double first = leg->damping < 0 ? duration - 4 * quarter : 0;
    double lowest = vec3_dot(leg->start.position, direction);
    Vec3 down = vec3_scale(direction, -1);
    for (int piece = 0; piece < 4; piece++) {
        double early = first + piece * quarter, late = first + (piece + 1) * quarter;
        if (advances(leg, down, early) && !advances(leg, down, late))
            late = find_turn(leg, down, early, late);
        lowest = lesser(vec3_dot(leg_state(leg, late).position, direction), lowest);
    }
    return lowest;
}

double leg_turning_time(const Leg *leg, Vec3 direction, double duration)
{
    double quarter = lesser(duration, period(leg)) / 4;
    for (int piece = 0; piece < 4; piece++)
        if (!advances(leg, direction, (piece + 1) * quarter))
            return find_turn(leg, direction, piece * quarter, (piece + 1) * quarter);
    return INFINITY;
}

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
    assert(leg->stiffness == 0 && leg->quadratic == 0);
    double loss = leg->damping * dt;
    Sums sums = sum(loss, (double)step);
    Vec3 first = leg->start.velocity, gain = vec3_scale(leg->push, dt);
    Vec3 total = vec3_add_scaled(vec3_scale(first, (1 - loss) * sums.single), gain, sums.twice);
    return (Kinematics){vec3_add_scaled(leg->start.position, total, dt),
                        vec3_add_scaled(vec3_scale(first, sums.power), gain, sums.single)};
}
