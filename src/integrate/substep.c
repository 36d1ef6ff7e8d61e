#include "integrate/substep.h"

#include "integrate/dormand_prince.h"
#include "integrate/radau.h"

static void take_explicit(Solo *solo, Substep *substep)
{
    Stepper *stepper = solo->stepper;
    solo_load(solo, &substep->start, 1);
    vec3_store(solo->tile->acceleration, 0, substep->start.acceleration);
    dormand_prince_step(stepper, (Interval){substep->start.time, substep->end.time, substep->h});
    solo_read(solo, 0, &substep->end);
    substep->start_slope = substep->start.acceleration;
    substep->end_slope = substep->end.acceleration;
    substep->error = stepper->error[0];
    substep->near_active = stepper->near_active[0];
    substep->near_passive = stepper->near_passive[0];
}

/* A path is exact at any time. Its step is divided only so that sampling can follow its bends,
 * and only so far, as it may have jumps. */
static double path_error(const Solo *solo, const Substep *substep)
{
    if (!vec3_is_finite(vec3_add(substep->end.position, substep->end.velocity)))
        return INFINITY;
    if (substep->h < solo->interval.length / 1000)
        return 0;
    return lesser(substep->error * solo->stepper->tolerance / 1e-4, 1000);
}

void substep_take(Solo *solo, Substep *substep, double h)
{
    const World *world = solo->world;
    bool is_last = h >= solo->interval.length - substep->start.elapsed;
    substep->h = h;
    substep->end.elapsed = is_last ? solo->interval.length : substep->start.elapsed + h;
    substep->end.time = solo_time(solo, substep->end.elapsed);
    if (substep->jacobian)
        radau_take(solo, substep);
    else
        take_explicit(solo, substep);
    if (solo->tile->has_paths)
        substep->error = path_error(solo, substep);
    if (substep->jacobian) {
        substep->near_active = world->active.first < world->active.end;
        substep->near_passive = world->passive.first < world->passive.end;
    }
}

/* A quintic for the position and a cubic for the velocity. Each is the Taylor polynomial at the
 * start plus what the end adds to it, which keeps it precise near the start. */
void substep_sample(const Solo *solo, const Substep *substep, const double *shares, Point *points)
{
    const Point *start = &substep->start, *end = &substep->end;
    double h = substep->h;
    Point base = *start;
    base.acceleration = substep->start_slope;
    Point last = point_ahead(&base, h);
    Vec3 position = vec3_sub(end->position, last.position);
    Vec3 velocity = vec3_sub(end->velocity, last.velocity);
    Vec3 slope = vec3_sub(substep->end_slope, substep->start_slope);
    for (int lane = 0; lane < SOLO_LANES; lane++) {
        double s = shares[lane], cube = s * s * s;
        Point point = point_ahead(&base, s * h);
        point.position = vec3_add_scaled(point.position, position, cube * (10 + s * (6 * s - 15)));
        point.position =
            vec3_add_scaled(point.position, velocity, h * cube * (s * (7 - 3 * s) - 4));
        point.position =
            vec3_add_scaled(point.position, slope, h * h * cube * (1 - s) * (1 - s) / 2);
        point.velocity = vec3_add_scaled(point.velocity, velocity, s * s * (3 - 2 * s));
        point.velocity = vec3_add_scaled(point.velocity, slope, h * s * s * (s - 1));
        point.time = solo_time(solo, start->elapsed + s * h);
        points[lane] = s == 1 ? *end : point;
    }
}
