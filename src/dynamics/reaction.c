#include "dynamics/reaction.h"

enum { MOST_ROUNDS = 64 };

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
        double largest = old.count ? size_of(best.push) * (1 - 1e-12) : 0;
        bool has_grown = false;
        for (unsigned mask = 0; mask < 1U << old.count; mask++) {
            Reaction trial;
            if (!try_planes(normals, values, old, mask, worst, &trial))
                continue;
            double size = old.count ? size_of(trial.push) : vec3_largest(trial.push);
            if (size >= largest) {
                best = trial;
                largest = size;
                has_grown = true;
            }
        }
        if (!has_grown)
            break;
    }
    return best;
}
