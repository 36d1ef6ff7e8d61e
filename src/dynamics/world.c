#include "dynamics/world.h"

#include "formula/derivative.h"
#include "laws/force.h"

static void add_vector(Graph *graph, NodeList *roots, NodeVector vector)
{
    FOR_AXES (axis)
        LIST_PUSH(graph->arena, *roots, vector.axes[axis]);
}

static NodeList fixed_roots(const Scene *scene)
{
    Graph *graph = scene->graph;
    NodeList roots = {0};
    Node mass = scene->body.mass, inertia = node_add(graph, mass, scene->added_mass);
    add_vector(graph, &roots, scene->gravity);
    LIST_PUSH(graph->arena, roots, mass);
    LIST_PUSH(graph->arena, roots, node_divide(graph, NODE_ONE, mass));
    LIST_PUSH(graph->arena, roots, inertia);
    LIST_PUSH(graph->arena, roots, inertia == mass ? NODE_ONE : node_divide(graph, mass, inertia));
    LIST_PUSH(graph->arena, roots, scene->friction);
    LIST_PUSH(graph->arena, roots, scene->static_friction);
    FOR_EACH (surface, scene->surfaces) {
        add_vector(graph, &roots, surface->plane.normal);
        LIST_PUSH(graph->arena, roots, surface->plane.offset);
        LIST_PUSH(graph->arena, roots, surface->restitution);
    }
    return roots;
}

static void add_forces(World *world, NodeList *roots)
{
    const Scene *scene = world->scene;
    Arena *arena = scene->graph->arena;
    world->force_roots = ARENA_NEW(arena, int, scene->forces.count);
    FOR_EACH (force, scene->forces) {
        world->force_roots[force - scene->forces.items] = roots->count;
        LIST_PUSH(arena, *roots, force->weight);
        FOR_EACH (value, force->values)
            LIST_PUSH(arena, *roots, *value);
        world->reads_position |= force->law->reads_position;
    }
}

static void add_watches(World *world, NodeList *roots, bool passive)
{
    const Scene *scene = world->scene;
    FOR_EACH (watch, scene->watches) {
        if (watch->is_passive != passive)
            continue;
        world->watch_roots[watch - scene->watches.items] = roots->count;
        LIST_PUSH(scene->graph->arena, *roots, watch->value);
    }
}

/* So that a force or an event for some bodies never cuts the steps of the others. */
static Concerns find_concerns(const Scene *scene)
{
    Graph *graph = scene->graph;
    Concerns concerns = {0};
    NodeList shared = fixed_roots(scene);
    /* Any body's crossing of a region may be logged, and logging must change nothing. */
    FOR_EACH (region, scene->regions)
        LIST_PUSH(graph->arena, shared, region_contains(graph, region, scene->body.position));
    FOR_EACH (node, shared)
        LIST_PUSH(graph->arena, concerns, (Concern){*node, NODE_ZERO});
    FOR_EACH (force, scene->forces) {
        Node excludes = node_not(graph, force->selects);
        LIST_PUSH(graph->arena, concerns, (Concern){force->weight, excludes});
        FOR_EACH (value, force->values)
            LIST_PUSH(graph->arena, concerns, (Concern){*value, excludes});
    }
    FOR_EACH (watch, scene->watches)
        LIST_PUSH(graph->arena, concerns, (Concern){watch->value, watch->excludes});
    return concerns;
}

/* See pin.h for its use. */
static const Program *compile_drift(const Scene *scene, Guards guards)
{
    Graph *graph = scene->graph;
    Node rates[FIELD_MASS] = {[FIELD_TIME] = NODE_ONE};
    FOR_AXES (axis) {
        rates[FIELD_POSITION + axis] = scene->body.velocity.axes[axis];
        rates[FIELD_VELOCITY + axis] =
            graph_input(graph, OUTCOME_ACCELERATION + axis, TRAIT_DYNAMICS);
    }
    int count = guards.leading_count;
    Node *distances = ARENA_NEW(graph->arena, Node, 3 * count);
    Node *first = distances + count, *second = first + count;
    for (int index = 0; index < count; index++)
        distances[index] = guards.all.items[index].argument;
    derivative_take(graph, distances, count, rates, FIELD_MASS, first);
    for (int index = 0; index < count; index++)
        second[index] = graph_reads(graph, first[index], TRAIT_DYNAMICS) ? NODE_ZERO : first[index];
    derivative_take(graph, second, count, rates, FIELD_MASS, second);

    NodeList roots = {0};
    for (int index = 0; index < count; index++) {
        bool is_direct = graph_reads(graph, first[index], TRAIT_DYNAMICS);
        LIST_PUSH(graph->arena, roots, distances[index]);
        LIST_PUSH(graph->arena, roots, first[index]);
        LIST_PUSH(graph->arena, roots, is_direct ? first[index] : second[index]);
    }
    return program_compile(graph->arena, graph, roots.items, roots.count, 0);
}

static void number_margins(World *world)
{
    const Scene *scene = world->scene;
    world->first_guard_margin = MARGIN_SURFACES + scene->surfaces.count;
    world->active.first = scene->has_ground ? MARGIN_FRICTION : MARGIN_SURFACES + FIRST_WALL;
    world->active.end = world->first_guard_margin + world->guards.leading_count;
    world->passive.first = world->active.end;
    world->passive.end = world->first_guard_margin + world->guards.all.count;
}

World world_compile(Scene *scene, Node dt, bool is_guarded)
{
    Graph *graph = scene->graph;
    World world = {.scene = scene,
                   .is_guarded = is_guarded,
                   .stop_speed = is_guarded ? 1e-10 : 0,
                   .has_added_mass = scene->added_mass != NODE_ZERO};
    NodeList roots = fixed_roots(scene);
    add_forces(&world, &roots);
    world.watch_roots = ARENA_NEW(graph->arena, int, scene->watches.count);
    add_watches(&world, &roots, false);
    int active_root_count = roots.count;
    add_watches(&world, &roots, true);

    if (is_guarded)
        world.guards = guards_hold(graph, &(GuardOptions){roots, active_root_count,
                                                          TRAITS_OF_MOTION, scene->field_count,
                                                          find_concerns(scene), TRAIT_TIME, dt});
    world.first_rebound_field = scene->field_count;
    world.field_count =
        scene->field_count + (is_guarded ? world.guards.all.count : scene->surfaces.count);
    world.guard_roots = roots.count;
    FOR_EACH (guard, world.guards.all) {
        LIST_PUSH(graph->arena, roots, guard->piece);
        LIST_PUSH(graph->arena, roots, guard->margin);
    }
    number_margins(&world);
    if (world.guards.leading_count)
        world.drift = compile_drift(scene, world.guards);

    world.program =
        program_compile(graph->arena, graph, roots.items, roots.count, TRAITS_OF_MOTION);
    FOR_EACH (root, roots) {
        world.reads_time |= graph_reads(graph, *root, TRAIT_TIME);
        world.reads_position |= graph_reads(graph, *root, TRAIT_POSITION);
    }
    world.reads_time |= scene->paths.count > 0;
    world.reads_position |= is_guarded && world.active.first < world.first_guard_margin;
    return world;
}
