#include "dynamics/corner.h"

#include "base/linear.h"
#include "base/tolerances.h"

Vec3 corner_cancel(const Corner *corner, double *values)
{
    if (corner->surfaces.count == 1) {
        values[0] = -values[0] / vec3_dot(corner->normals[0], corner->normals[0]);
        return vec3_scale(corner->normals[0], values[0]);
    }
    LinearSystem gram;
    gram.size = corner->surfaces.count;
    for (int row = 0; row < gram.size; row++)
        for (int column = 0; column < gram.size; column++)
            gram.entries[row][column] = vec3_dot(corner->normals[row], corner->normals[column]);
    bool independent = linear_factor(&gram);
    for (int row = 0; row < gram.size; row++) {
        independent =
            independent && fabs(gram.entries[row][row]) > PARALLEL_ANGLE * PARALLEL_ANGLE / 100;
        values[row] = -values[row];
    }
    if (!independent)
        return (Vec3){NAN, NAN, NAN};
    linear_solve(&gram, values);
    Vec3 sum = {0};
    for (int row = 0; row < gram.size; row++)
        sum = vec3_add_scaled(sum, corner->normals[row], values[row]);
    return sum;
}

Vec3 corner_free_part(const Corner *corner, Vec3 vector)
{
    switch (corner->surfaces.count) {
    case 0:
        return vector;
    case 1:
        return vec3_reject(vector, corner->normals[0]);
    case 2: {
        Vec3 edge = vec3_unit(vec3_cross(corner->normals[0], corner->normals[1]));
        return vec3_scale(edge, vec3_dot(vector, edge));
    }
    default:
        return (Vec3){0};
    }
}

void corner_add(Corner *corner, int surface, Vec3 normal)
{
    if (vec3_length(corner_free_part(corner, normal)) < PARALLEL_ANGLE)
        return;
    corner->normals[corner->surfaces.count] = normal;
    corner->surfaces.items[corner->surfaces.count++] = surface;
}
