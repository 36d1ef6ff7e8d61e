#include "integrate/failure.h"

#include "dynamics/dynamics.h"

/* The force that accelerates lane 0 most, and by how much. Infinity stands for NaN too. */
static const Force *largest_force(Solo *solo, double *largest)
{
    const Scene *scene = solo->world->scene;
    const Force *found = NULL;
    Vec3s scratch = solo->stepper->stages[0];
    *largest = 0;
    for (int index = 0; index < scene->forces.count; index++) {
        dynamics_isolate_force(solo->tile, index, scratch);
        Vec3 acceleration = vec3_load(scratch, 0);
        double size = vec3_is_finite(acceleration) ? vec3_largest(acceleration) : INFINITY;
        if (size > *largest) {
            *largest = size;
            found = &scene->forces.items[index];
        }
    }
    return found;
}

/* What is not finite in lane 0, or NULL. */
static const char *culprit(Solo *solo)
{
    const Tile *tile = solo->tile;
    if (tile->has_paths) {
        bool is_finite = vec3_is_finite(vec3_load(tile_vectors(tile, FIELD_VELOCITY), 0)) &&
                         vec3_is_finite(vec3_load(tile_vectors(tile, FIELD_POSITION), 0));
        return is_finite ? NULL : "its path, or the path's velocity,";
    }
    if (!vec3_is_finite(vec3_load(tile_root_vectors(tile, ROOT_GRAVITY), 0)))
        return "gravity";
    if (!isfinite(tile_root(tile, ROOT_INVERSE_MASS)[0]))
        return "its mass, or one over it,";
    double size;
    const Force *force = largest_force(solo, &size);
    if (isinf(size))
        return force->place;
    return tile->has_grounded && !isfinite(tile->grip[0]) ? "the ground's friction" : NULL;
}

void failure_explain(Solo *solo, double reach, const char *cause)
{
    Point here = solo_look(solo);
    for (int half = 0; half <= 2; half++) {
        Point ahead = half ? point_ahead(&here, half * reach / 2) : here;
        solo_evaluate(solo, &ahead, 1);
        const char *name = culprit(solo);
        if (name) {
            SOLO_FAIL(solo, "%s is not a finite number", name);
            return;
        }
    }
    solo_look(solo);
    double size;
    const Force *force = largest_force(solo, &size);
    SOLO_FAIL(solo, "%s%s%s", cause, force ? "; the largest force is " : "",
              force ? force->place : "");
}
