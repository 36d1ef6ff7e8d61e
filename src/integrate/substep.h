/* One trial step of a body on its own, in which its mode and pieces are held still. */
#pragma once

#include "integrate/solo.h"

/* The derivatives of the load by each part of the velocity and of the position. */
typedef struct {
    Vec3 by_velocity[3], by_position[3];
    double damping; /* The fastest rate of decay (1/s). */
} Jacobian;

typedef struct {
    /* Given. */
    Point start;              /* Evaluated. */
    const Jacobian *jacobian; /* NULL unless the motion is stiff. */
    double speed_scale;       /* A stiff step's tolerance is relative to at least this. */

    /* Found. */
    double h;
    Point end;
    Vec3 start_slope, end_slope; /* Of the velocity. */
    double error;                /* As a share of the error allowed. */
    bool near_active, near_passive;
    bool converged_at_once; /* The Jacobian is still good. */
} Substep;

/* Steps by `h`, to the end of the solo's interval at most. Lane 0 then holds the end's margins. */
void substep_take(Solo *solo, Substep *substep, double h);

/* The states at SOLO_LANES shares of the way, by Hermite interpolation. They are not evaluated. */
void substep_sample(const Solo *solo, const Substep *substep, const double *shares, Point *points);
