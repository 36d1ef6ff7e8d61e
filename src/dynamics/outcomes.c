#include "dynamics/outcomes.h"

void outcomes_of_contact(const Tile *tile, double *normal_forces, double *friction_forces)
{
    const double *inertias = tile_root(tile, ROOT_INERTIA);
    for (int lane = 0; lane < tile->count; lane++) {
        double mode = tile->columns[FIELD_MODE][lane];
        double friction = mode == MODE_STUCK ? vec3_length(vec3_load(tile->load, lane))
                                             : greater(0, tile->grip[lane]);
        double push = mode == MODE_FREE ? 0 : greater(0, tile->normal_force[lane]);
        if (tile->columns[FIELD_WALLS][lane] != 0)
            push = tile->support[lane];
        normal_forces[lane] = push * inertias[lane];
        friction_forces[lane] = mode == MODE_FREE ? 0 : friction * inertias[lane];
    }
}

void outcomes_weigh(const Tile *tile, Vec3s acceleration)
{
    const double *masses = tile_root(tile, ROOT_MASS);
    for (int lane = 0; lane < tile->count; lane++)
        vec3_store(acceleration, lane, vec3_scale(vec3_load(acceleration, lane), masses[lane]));
}

/* A pin or a limit has put a margin of its own in place of its guard's, and that must last. */
static void copy_other_margins(const Tile *tile, double **target, double *const *source)
{
    const World *world = tile->world;
    for (int margin = world->first_guard_margin; margin < world->active.end; margin++)
        if (!graph_reads(world->scene->graph, world_guard(world, margin)->source, TRAIT_OUTCOME))
            tile_copy(tile, target[margin], source[margin]);
}

void outcomes_keep_margins(Tile *tile)
{
    if (!tile->most_pins && !tile->has_limits)
        return;
    if (!tile->kept_margins)
        tile->kept_margins = tile_new_margins(tile);
    copy_other_margins(tile, tile->kept_margins, tile->margins);
}

void outcomes_feed_back(Tile *tile)
{
    machine_run(&tile->machine, tile->columns, tile->count);
    if (tile->most_pins || tile->has_limits)
        copy_other_margins(tile, tile->margins, tile->kept_margins);
}
