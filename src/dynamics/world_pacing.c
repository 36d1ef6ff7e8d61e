/* Which of a world's values could do something between samples, and their bounds. */
#include "base/memory.h"
#include "dynamics/world.h"
#include "formula/bounds.h"

#include <stdlib.h>

void world_find_what_can_hide(World *world, NodeList held, int hazard_roots)
{
    const Scene *scene = world->scene;
    Graph *graph = scene->graph;
    bool *can_hide = memory_allocate(held.count, sizeof *can_hide);
    bounds_find_wild(graph, held, TRAITS_OF_MOTION, can_hide);
    NodeList values = {0}, margins = {0};
    int first_force = world_surface_root(scene->surfaces.count, 0);
    for (int root = 0; root < hazard_roots + world->forces.count; root++) {
        bool is_friction = root >= ROOT_SURFACES && root < first_force &&
                           (root - ROOT_SURFACES) % SURFACE_ROOT_COUNT >= SURFACE_FRICTION;
        if (!can_hide[root] || world_is_all_scripted(world) || root == ROOT_MASS ||
            root == ROOT_INERTIA ||
            (root >= ROOT_PATH_MARGIN && root < first_force && !is_friction))
            continue;
        Paced paced = {is_friction ? PACED_FRICTION : PACED_ROOT, root};
        paced.role = root >= hazard_roots ? PACED_ACCELERATION : paced.role;
        LIST_PUSH(graph->arena, world->paced, paced);
        LIST_PUSH(graph->arena, values, held.items[root]);
    }
    /* What other bodies see: the mass, and then the position on a path. */
    for (int root = world->mass_root;
         world->kind.is_coupled && root <= world->mass_root + (world->kind.path ? 3 : 0); root++) {
        if (!can_hide[root])
            continue;
        LIST_PUSH(graph->arena, world->paced, (Paced){PACED_SEEN, root});
        LIST_PUSH(graph->arena, values, held.items[root]);
    }
    for (int guard = -1; guard < world->guards.count; guard++) {
        int root = guard < 0 ? ROOT_PATH_MARGIN : world->guard_roots + 2 * guard + 1;
        if (!can_hide[root])
            continue;
        LIST_PUSH(graph->arena, world->wild_margins,
                  guard < 0 ? MARGIN_SURFACES + GROUND : world->first_guard_margin + guard);
        LIST_PUSH(graph->arena, margins, held.items[root]);
    }
    free(can_hide);
    if (values.count)
        world->paced_bounds = bounds_compile(graph, values, TRAITS_OF_MOTION);
    if (margins.count)
        world->margin_bounds = bounds_compile(graph, margins, TRAITS_OF_MOTION);
    scene_sum_sizes(scene, values, NODE_ZERO);
    world->paced_sizes = program_compile(graph->arena, graph, values.items, values.count, 0);
}
