#include "physics/reaction.h"

#include "base/linear.h"

enum { MOST_ROUNDS = 64 };

Vec3 corner_cancel(const Corner *corner, double *values)
{
    LinearSystem gram;
    gram.size = corner->surfaces.count;
    for (int row = 0; row < gram.size; row++)
        for (int column = 0; column < gram.size; column++)
            gram.entries[row][column] = vec3_dot(corner->normals[row], corner->normals[column]);
    bool independent = linear_factor(&gram);
    for (int row = 0; row < gram.size; row++) {
        independent = independent && fabs(gram.entries[row][row]) > 1e-14;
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
    if (vec3_length(corner_free_part(corner, normal)) < 1e-6)
        return;
    corner->normals[corner->surfaces.count] = normal;
    corner->surfaces.items[corner->surfaces.count++] = surface;
}

/* The plane `added`, and those of `old` that `mask` picks. False when one would have to pull. */
static bool try_planes(const Vec3 *normals, const double *values, Trio old, unsigned mask,
                       int added, Reaction *reaction)
{
    Trio *chosen = &reaction->corner.surfaces;
    *chosen = (Trio){1, {added}};
    for (int index = 0; index < old.count; index++)
        if (mask >> index & 1U && chosen->count < 3)
            chosen->items[chosen->count++] = old.items[index];
    double pushes[3];
    for (int index = 0; index < chosen->count; index++) {
        reaction->corner.normals[index] = normals[chosen->items[index]];
        pushes[index] = values[chosen->items[index]];
    }
    reaction->push = corner_cancel(&reaction->corner, pushes);
    bool pushes_only = vec3_is_finite(reaction->push);
    for (int index = 0; index < chosen->count; index++)
        pushes_only = pushes_only && pushes[index] >= 0;
    return pushes_only;
}

/* The length, without overflow: a plain step that has blown up can land very far behind a wall. */
static double size_of(Vec3 push)
{
    double scale = vec3_largest(push);
    return scale > 1 ? scale * vec3_length(vec3_scale(push, 1 / scale)) : vec3_length(push);
}

/* Each round takes in the plane that is most violated, and keeps whichever of the others give
 * the largest push with it. The push only grows, so no set of planes comes up twice. */
Reaction reaction_find(const Vec3 *normals, const double *values, int count, double slack)
{
    Reaction best = {0};
    for (int round = 0; round < MOST_ROUNDS; round++) {
        int worst = -1;
        double worst_value = -slack;
        for (int plane = 0; plane < count; plane++) {
            double value = values[plane] + vec3_dot(best.push, normals[plane]);
            if (value < worst_value && !trio_has(best.corner.surfaces, plane)) {
                worst = plane;
                worst_value = value;
            }
        }
        if (worst < 0)
            break;
        Trio old = best.corner.surfaces;
        /* A violation that is only rounding cannot make the push grow, so allow for that. */
        double largest = size_of(best.push) * (1 - 1e-12);
        bool has_grown = false;
        for (unsigned mask = 0; mask < 1U << old.count; mask++) {
            Reaction trial;
            if (try_planes(normals, values, old, mask, worst, &trial) &&
                size_of(trial.push) >= largest) {
                best = trial;
                largest = size_of(trial.push);
                has_grown = true;
            }
        }
        if (!has_grown)
            break;
    }
    return best;
}
