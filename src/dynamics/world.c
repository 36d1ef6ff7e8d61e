#include "dynamics/world.h"

#include "base/memory.h"
#include "dynamics/limit.h"
#include "laws/force.h"
#include "laws/relief.h"

typedef struct {
    World *world;
    const Scene *scene;
    Graph *graph;
    Arena *arena;
    NodeList roots;
    int hazard_roots, active_root_count;
} Builder;

static void add_root(Builder *builder, Node node)
{
    LIST_PUSH(builder->arena, builder->roots, node);
}

static void add_vector(Arena *arena, NodeList *roots, NodeVector vector)
{
    FOR_AXES (axis)
        LIST_PUSH(arena, *roots, vector.axes[axis]);
}

/* Puts in what is the same for all bodies of the kind, so that the rest folds away. */
static void specialise(const Builder *builder, NodeList nodes)
{
    const Scene *scene = builder->scene;
    const Kind *kind = &builder->world->kind;
    Graph *graph = builder->graph;
    enum { LAWS = 2, STATE = LAWS + MEASURE_COUNT, COUNT = STATE + 6 };
    Node originals[COUNT] = {scene->body.group, scene->is_scripted};
    Node replacements[COUNT] = {kind->is_coupled ? scene->body.group
                                                 : graph_constant(graph, kind->group),
                                !kind->path        ? NODE_ZERO
                                : kind->is_coupled ? scene->is_scripted
                                                   : NODE_ONE};
    FOR_MEASURES (measure) {
        originals[LAWS + measure] = scene->varying.of[measure];
        replacements[LAWS + measure] = kind->laws.of[measure];
    }
    for (int part = 0; kind->path && part < 6; part++) {
        const NodeVector *own = part < 3 ? &scene->body.position : &scene->body.velocity;
        const NodeVector *led = part < 3 ? &kind->path->position : &kind->path->velocity;
        originals[STATE + part] = own->axes[part % 3];
        replacements[STATE + part] =
            node_select(graph, replacements[1], led->axes[part % 3], own->axes[part % 3]);
    }
    if (kind->path) /* A law may read the position. */
        graph_substitute(graph, (NodeList){replacements + LAWS, MEASURE_COUNT},
                         (NodeList){originals + STATE, 3}, replacements + STATE);
    graph_substitute(graph, nodes, (NodeList){originals, kind->path ? COUNT : STATE}, replacements);
}

static const Program *compile(const Builder *builder, NodeList roots)
{
    return roots.count
               ? program_compile(builder->arena, builder->graph, roots.items, roots.count, 0)
               : NULL;
}

static void add_fixed_roots(Builder *builder)
{
    const Scene *scene = builder->scene;
    const Kind *kind = &builder->world->kind;
    Graph *graph = builder->graph;
    Node mass = scene->body.mass, added = NODE_ZERO;
    for (int index = kind->forces.count - 1; index >= 0; index--)
        added = node_add(graph, added, kind->forces.items[index]->added_mass);
    Node inertia = node_add(graph, mass, added);
    builder->world->has_added_mass = added != NODE_ZERO;
    add_vector(builder->arena, &builder->roots, scene->gravity);
    add_root(builder, mass);
    add_root(builder, node_divide(graph, NODE_ONE, mass));
    add_root(builder, inertia);
    add_root(builder, inertia == mass ? NODE_ONE : node_divide(graph, mass, inertia));
    add_root(builder, kind->path ? kind->path->margin : NODE_ONE);
    FOR_EACH (surface, scene->surfaces) {
        add_vector(builder->arena, &builder->roots, surface->normal);
        add_root(builder, surface->offset);
        add_root(builder, surface->bend);
        add_root(builder, surface->restitution);
        add_root(builder, surface->friction);
        add_root(builder, surface->static_friction);
    }
}

static void add_forces(Builder *builder)
{
    World *world = builder->world;
    FOR_EACH (force, world->kind.forces) {
        LIST_PUSH(builder->arena, world->forces,
                  (WorldForce){*force, .root = builder->roots.count});
        add_root(builder, (*force)->weight);
        FOR_EACH (value, (*force)->values)
            add_root(builder, interaction_soften_friction(builder->scene, *value));
        world->reads_position |= (*force)->law && (*force)->law->reads_position;
    }
    builder->hazard_roots = builder->roots.count;
    FOR_EACH (force, world->kind.forces)
        add_root(builder, (*force)->hazard);
}

static void add_path(const Builder *builder, NodeList *roots)
{
    const Path *path = builder->world->kind.path;
    builder->world->path_roots = roots->count;
    if (!path)
        return;
    add_vector(builder->arena, roots, path->position);
    add_vector(builder->arena, roots, path->velocity);
    add_vector(builder->arena, roots, path->acceleration);
}

/* What others see of a body. Its switches are held too, as they make others' forces kink. */
static void add_coupled_roots(Builder *builder)
{
    builder->world->restitution_root = builder->roots.count;
    add_root(builder, builder->scene->interactions->restitution);
    builder->world->law_roots = builder->roots.count;
    FOR_MEASURES (measure)
        add_root(builder, builder->scene->varying.of[measure]);
    add_path(builder, &builder->roots);
}

static void add_watches(Builder *builder)
{
    World *world = builder->world;
    FOR_EACH (watch, world->kind.watches)
        LIST_PUSH(builder->arena, world->watches, (WorldWatch){.watch = *watch});
    for (int is_passive = false; is_passive <= true; is_passive++) {
        builder->active_root_count = builder->roots.count;
        FOR_EACH (own, world->watches) {
            if (own->watch->is_passive == is_passive) {
                own->root = builder->roots.count;
                add_root(builder, own->watch->value);
            }
        }
    }
}

static void add_concerns(const Builder *builder, Concerns *concerns, int first_root, int count,
                         Node excludes)
{
    specialise(builder, (NodeList){&excludes, 1});
    for (int root = first_root; root < first_root + count; root++)
        LIST_PUSH(builder->arena, *concerns, (Concern){builder->roots.items[root], excludes});
}

/* So that a force or an event for some bodies of a group never cuts the steps of the others. */
static Concerns find_concerns(const Builder *builder)
{
    const World *world = builder->world;
    Concerns concerns = {0};
    add_concerns(builder, &concerns, 0, world_surface_root(builder->scene->surfaces.count, 0),
                 NODE_ZERO);
    FOR_EACH (own, world->forces) {
        /* Any body's crossing of a region may be logged, and logging must change nothing. */
        Node excludes = node_not(builder->graph, own->force->selects);
        add_concerns(builder, &concerns, own->root, 1, own->force->region ? NODE_ZERO : excludes);
        add_concerns(builder, &concerns, own->root + 1, own->force->values.count, excludes);
    }
    if (world->kind.is_coupled && world->kind.path)
        add_concerns(builder, &concerns, world->path_roots, 9,
                     node_not(builder->graph, builder->scene->is_scripted));
    FOR_EACH (own, world->watches)
        add_concerns(builder, &concerns, own->root, 1,
                     node_not(builder->graph, own->watch->audience.selects));
    return concerns;
}

static Guarded hold_switches(const Builder *builder)
{
    Graph *graph = builder->graph;
    GuardOptions options = {
        .roots = builder->roots,
        .leading_root_count = builder->active_root_count,
        .concerns = find_concerns(builder),
        .first_input = builder->scene->field_count,
        .varying = TRAITS_OF_MOTION,
        .time = TRAIT_TIME,
        .velocity = TRAIT_VELOCITY,
        .t = builder->scene->body.t,
        .held_time = graph_input(graph, FIELD_HELD_TIME, TRAIT_BODY),
        .creep = graph_input(graph, FIELD_CREEP, TRAIT_BODY),
    };
    FOR_EACH (own, builder->world->watches)
        if (own->watch->is_condition)
            LIST_PUSH(builder->arena, options.conditions, builder->roots.items[own->root]);
    return guards_hold(graph, &options);
}

static void add_limits_and_equalities(const Builder *builder)
{
    World *world = builder->world;
    FOR_EACH (own, world->watches) {
        FOR_EACH (equality, own->watch->equalities) {
            NodeList roots = equality->roots;
            roots.items = arena_copy(builder->arena, roots.items, roots.count, sizeof(Node));
            specialise(builder, roots);
            LIST_PUSH(builder->arena, world->equalities,
                      (WorldEquality){equality, own->watch, compile(builder, roots)});
        }
        for (int index = 0; !world_is_all_scripted(world) && index < own->watch->limits.count;
             index++) {
            const Limit *limit = &own->watch->limits.items[index];
            NodeList roots = limit_roots(builder->scene, limit, own->watch, world->guards);
            Node edge = limit->edge;
            specialise(builder, roots);
            specialise(builder, (NodeList){&edge, 1});
            WorldLimit added = {limit,
                                own->watch,
                                compile(builder, roots),
                                interaction_reads(builder->scene, edge, READS_A_READER),
                                !graph_reads(builder->graph, edge, TRAIT_VELOCITY),
                                .guard = -1};
            FOR_EACH (guard, world->guards)
                added.guard =
                    guard->source == edge ? (int)(guard - world->guards.items) : added.guard;
            LIST_PUSH(builder->arena, world->limits, added);
        }
    }
}

static void number_margins(World *world, int leading_guard_count)
{
    const Scene *scene = world->scene;
    world->first_limit_margin = MARGIN_SURFACES + scene->surfaces.count;
    world->first_edge_margin = world->first_limit_margin + world->limits.count;
    world->first_guard_margin =
        world->first_edge_margin + (scene->relief ? scene->relief->switch_count : 0);
    FOR_EACH (pairing, world->pairings) {
        pairing->first_margin = world->first_guard_margin;
        world->first_guard_margin += pairing->margin_count;
    }
    world->heap_margin = world->first_guard_margin;
    world->rail_margin = world->heap_margin + world->kind.has_heaps;
    world->first_guard_margin = world->rail_margin + (scene->rail_field ? RAIL_MARGIN_COUNT : 0);
    bool has_friction = scene->has_ground;
    FOR_EACH (surface, scene->surfaces)
        has_friction |= surface_is_rough(surface);
    world->active.first = has_friction ? MARGIN_FRICTION : MARGIN_SURFACES + FIRST_WALL;
    world->active.end = world->first_guard_margin + leading_guard_count;
    world->passive.first = world->active.end;
    world->passive.end = world->first_guard_margin + world->guards.count;
}

static NodeList guard_arguments(const Builder *builder, int count)
{
    NodeList arguments = {ARENA_NEW(builder->arena, Node, count), count};
    for (int index = 0; index < count; index++)
        arguments.items[index] = builder->world->guards.items[index].argument;
    return arguments;
}

/* See pin.h for its use. */
static const Program *compile_drift(const Builder *builder, int count)
{
    Graph *graph = builder->graph;
    NodeVector acceleration = body_vector(graph, OUTCOME_ACCELERATION, TRAIT_DYNAMICS);
    NodeList roots = {0}, arguments = guard_arguments(builder, count);
    FOR_EACH (distance, arguments) {
        Node rate = body_rate_of(graph, &builder->scene->body, *distance, acceleration),
             driven = rate;
        if (!graph_reads(graph, rate, TRAIT_DYNAMICS))
            driven = body_rate_of(graph, &builder->scene->body, rate, acceleration);
        add_vector(builder->arena, &roots, (NodeVector){{*distance, rate, driven}});
    }
    return compile(builder, roots);
}

static const Program *compile_sizes(const Builder *builder, NodeList nodes, Node span)
{
    scene_sum_sizes(builder->scene, nodes, span);
    return compile(builder, nodes);
}

/* Adds the roots that no guard holds, and leaves out the hazards, which are only bounded. */
static const Program *compile_main(const Builder *builder, NodeList *roots, Node next_knot,
                                   bool is_held)
{
    World *world = builder->world;
    for (int force = 0; force < world->forces.count; force++)
        roots->items[builder->hazard_roots + force] = NODE_ZERO;
    world->knot_root = roots->count;
    LIST_PUSH(builder->arena, *roots, next_knot);
    if (!world->kind.is_coupled)
        add_path(builder, roots);
    NodeList all = *roots;
    world->abscissa_roots = all.count;
    for (int guard = 0; is_held && guard < world->guards.count; guard++)
        LIST_PUSH(builder->arena, all, world->guards.items[guard].abscissa);
    return program_compile(builder->arena, builder->graph, all.items, all.count, TRAITS_OF_MOTION);
}

static void compile_programs(const Builder *builder, Guarded *guarded)
{
    World *world = builder->world;
    Graph *graph = builder->graph;
    world->held = world->live = compile_main(builder, &guarded->held, guarded->next_knot, true);
    if (guarded->live.count)
        world->live = compile_main(builder, &guarded->live, guarded->next_knot, false);
    NodeList margins = {ARENA_NEW(builder->arena, Node, world->guards.count), world->guards.count};
    for (int guard = 0; guard < margins.count; guard++)
        margins.items[guard] = guarded->held.items[world->guard_roots + 2 * guard + 1];
    world->guard_margins =
        program_compile(builder->arena, graph, margins.items, margins.count, TRAITS_OF_MOTION);
    world->has_creep |= program_reads(world->held, FIELD_CREEP);
    world->has_knots = !graph_is_constant(graph, guarded->next_knot);
    world->is_autonomous = !world->limits.count && !world->kind.is_coupled;
    world->is_steady = ARENA_NEW(builder->arena, bool, guarded->held.count);
    for (int root = 0; root < guarded->held.count; root++) {
        Node node = guarded->live.count ? guarded->live.items[root] : guarded->held.items[root];
        world->is_steady[root] = !graph_reads(graph, node, TRAITS_OF_MOTION);
        world->reads_time |= graph_reads(graph, node, TRAIT_TIME);
        if (root < builder->active_root_count)
            world->is_autonomous &= !graph_reads(graph, builder->roots.items[root], TRAIT_TIME);
        world->reads_position |= graph_reads(graph, node, TRAIT_POSITION);
    }
    world->reads_time |=
        world->kind.path || world->kind.is_coupled || world->has_knots || world->limits.count;
    world->reads_position |= world->kind.is_coupled || world->limits.count ||
                             world->scene->rail_field || world->scene->relief;
}

static const Program *compile_turning(const Builder *builder)
{
    Node sum = NODE_ZERO;
    FOR_EACH (force, builder->world->kind.forces)
        sum = node_add(builder->graph, sum, (*force)->turning);
    specialise(builder, (NodeList){&sum, 1});
    return compile(builder, (NodeList){&sum, sum != NODE_ZERO});
}

static void compile_birth_check(const Builder *builder)
{
    World *world = builder->world;
    Node all_hold = NODE_ONE;
    FOR_EACH (check, world->kind.birth_checks)
        all_hold = node_when(builder->graph, all_hold, (*check)->holds);
    world->birth_check = compile(builder, (NodeList){&all_hold, 1});
    if (laws_exist(world->kind.laws))
        world->laws = compile(builder, (NodeList){world->kind.laws.of, MEASURE_COUNT});
}

World world_compile(const Scene *scene, Kind kind)
{
    World world = {.scene = scene, .kind = kind, .first_rebound_field = scene->field_count};
    Builder builder = {&world, scene, scene->graph, .arena = scene->graph->arena};
    add_fixed_roots(&builder);
    add_forces(&builder);
    if (kind.is_coupled)
        add_coupled_roots(&builder);
    add_watches(&builder);
    specialise(&builder, builder.roots);
    FOR_EACH (force, world.forces)
        force->is_everywhere = builder.roots.items[force->root] == NODE_ONE;

    Guarded guarded =
        scene->is_continuous ? hold_switches(&builder) : (Guarded){.held = builder.roots};
    world.guards = guarded.guards;
    world.guard_roots = builder.roots.count;
    world.field_count =
        scene->field_count + (scene->is_continuous ? world.guards.count : scene->surfaces.count);
    world_add_coupling(&world);
    add_limits_and_equalities(&builder);
    number_margins(&world, guarded.leading_count);
    if (scene->is_continuous)
        world_find_what_can_hide(&world, guarded.held, builder.hazard_roots);
    world.drift = compile_drift(&builder, guarded.leading_count);
    world.guard_sizes =
        compile_sizes(&builder, guard_arguments(&builder, world.guards.count), scene->dt);
    compile_programs(&builder, &guarded);
    world.turning = compile_turning(&builder);
    compile_birth_check(&builder);
    return world;
}
