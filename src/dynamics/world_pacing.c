/* Which of a world's values could do something between samples, and their bounds. */
#include "base/memory.h"
#include "dynamics/world.h"
#include "formula/bounds.h"
#include "laws/relief.h"

#include <stdlib.h>

static bool can_hide_something(const Graph *graph, Node node)
{
    bool can_hide;
    bounds_find_wild(graph, (NodeList){&node, 1}, TRAITS_OF_MOTION, &can_hide);
    return can_hide;
}

static void add_margin(World *world, NodeList *margins, int margin, Node node)
{
    Graph *graph = world->scene->graph;
    if (!can_hide_something(graph, node))
        return;
    LIST_PUSH(graph->arena, world->wild_margins, margin);
    LIST_PUSH(graph->arena, *margins, node);
}

/* A bump in the ground can hide from a body in flight, as a dip in its margin, and from one that
 * slides, as a pulse in the force on it. A path has a margin of its own in place of the gap. */
static void add_ground(World *world, Node path_margin, NodeList *values, NodeList *margins)
{
    const Scene *scene = world->scene;
    const Relief *relief = world_is_all_scripted(world) ? NULL : scene->relief;
    Graph *graph = scene->graph;
    Node gap = path_margin;
    if (relief)
        gap = node_select(graph, world->kind.path ? scene->is_scripted : NODE_ZERO, path_margin,
                          relief->held_room);
    add_margin(world, margins, MARGIN_SURFACES + GROUND, gap);
    if (!relief)
        return;
    for (int number = 0; number < relief->switch_count; number++)
        add_margin(world, margins, world->first_edge_margin + number,
                   relief->margins.items[number]);
    if (can_hide_something(graph, relief->held_room)) {
        LIST_PUSH(graph->arena, world->paced, (Paced){PACED_GROUND, ROOT_PATH_MARGIN});
        LIST_PUSH(graph->arena, *values, relief->held_room);
    }
}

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
    /* What other bodies see: the mass and sizes, and then the position on a path. */
    for (int root = world->law_roots;
         world->kind.is_coupled &&
         root < world->law_roots + MEASURE_COUNT + (world->kind.path ? 3 : 0);
         root++) {
        if (!can_hide[root])
            continue;
        LIST_PUSH(graph->arena, world->paced, (Paced){PACED_SEEN, root});
        LIST_PUSH(graph->arena, values, held.items[root]);
    }
    add_ground(world, held.items[ROOT_PATH_MARGIN], &values, &margins);
    for (int guard = 0; guard < world->guards.count; guard++) {
        int root = world->guard_roots + 2 * guard + 1;
        if (!can_hide[root])
            continue;
        LIST_PUSH(graph->arena, world->wild_margins, world->first_guard_margin + guard);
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
