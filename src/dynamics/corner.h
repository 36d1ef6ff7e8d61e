/* One, two or three planes that meet, and what they restrain. */
#pragma once

#include "base/vec3.h"
#include "dynamics/trio.h"

typedef struct {
    Trio surfaces;
    Vec3 normals[3];
} Corner;

/* Leaves out a plane that restrains nothing which the others do not. */
void corner_add(Corner *corner, int surface, Vec3 normal);

/* Finds the pushes along the normals that bring `values`, a vector's parts along them, to zero.
 * Writes them over the values and returns their sum: NaN if the planes are not independent. */
Vec3 corner_cancel(const Corner *corner, double *values);

/* The part of `vector` that lies in all the planes. */
Vec3 corner_free_part(const Corner *corner, Vec3 vector);
