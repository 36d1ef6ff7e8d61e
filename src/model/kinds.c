/* Groups that meet the same forces, events and checks, and have the same laws, are of one
 * kind. They share a world, and so a tile. Groups that can affect one another must share a tile, so
 * they are of one kind too, whose world has what any of them meets. */
#include "base/memory.h"
#include "base/names.h"
#include "base/partition.h"
#include "model/model.h"

#include <stdlib.h>

/* Forces, watches, birth checks and sightings are items, and are numbered in that order. */
typedef LIST(int) Numbers;

/* A group that is alone, or those that bonds join. */
typedef struct {
    Numbers groups;
    Numbers items; /* Those that concern it, but not everybody. */
    bool is_coupled, has_heaps;
    bool is_unique; /* Its world depends on the numbers of its groups. */
} Family;

typedef struct {
    Model *model;
    Arena arena;
    Numbers common; /* The items that concern everybody. */
    int *parents;
    Family *families; /* By their first group. */
} Sorter;

static Family *family_of(Sorter *sorter, int group)
{
    return &sorter->families[partition_find(sorter->parents, group)];
}

static void join(Sorter *sorter, Audience audience, int group)
{
    int count = audience.groups ? audience.group_count : sorter->model->groups.count;
    for (int index = 0; index < count; index++)
        partition_join(sorter->parents, audience.groups ? audience.groups[index] : index, group);
}

static int first_of(Audience audience)
{
    return audience.groups ? audience.groups[0] : 0;
}

static void find_families(Sorter *sorter)
{
    const Model *model = sorter->model;
    FOR_EACH (bond, model->scene.interactions->bonds) {
        join(sorter, bond->some, first_of(bond->some));
        join(sorter, bond->others, first_of(bond->some));
    }
    FOR_EACH (bond, model->scene.interactions->bonds) {
        family_of(sorter, first_of(bond->some))->is_coupled = true;
        family_of(sorter, first_of(bond->some))->has_heaps |= bond->is_rigid;
    }
    for (int number = 0; number < model->groups.count; number++) {
        Family *family = family_of(sorter, number);
        const Group *group = &model->groups.items[number];
        if (family->is_coupled)
            LIST_PUSH(&sorter->arena, family->groups, number);
        family->is_unique |= group->is_scripted && (!group->is_fixed || family->is_coupled);
        family->is_unique |= family->is_coupled && (laws_exist(group->laws) || group->emitter);
    }
}

static void enlist(Sorter *sorter, int item, Audience audience)
{
    if (!audience.groups) {
        LIST_PUSH(&sorter->arena, sorter->common, item);
        return;
    }
    for (int index = 0; index < audience.group_count; index++) {
        Family *family = family_of(sorter, audience.groups[index]);
        if (!family->items.count || family->items.items[family->items.count - 1] != item)
            LIST_PUSH(&sorter->arena, family->items, item);
        family->is_unique |= audience.splits_groups && !family->is_coupled;
    }
}

static void add_item(Model *model, Kind *kind, int item)
{
    const Scene *scene = &model->scene;
    int watch = item - scene->forces.count, check = watch - scene->watches.count;
    int sighting = check - model->birth_checks.count;
    if (sighting >= 0)
        LIST_PUSH(&model->arena, kind->sightings, &scene->interactions->sightings.items[sighting]);
    else if (check >= 0)
        LIST_PUSH(&model->arena, kind->birth_checks, &model->birth_checks.items[check]);
    else if (watch >= 0)
        LIST_PUSH(&model->arena, kind->watches, &scene->watches.items[watch]);
    else if (!kind->path || kind->is_coupled)
        LIST_PUSH(&model->arena, kind->forces, &scene->forces.items[item]);
}

static const Path *either_path(Graph *graph, Node condition, const Path *chosen,
                               const Path *otherwise)
{
    Path path = {nodes_select(graph, condition, chosen->position, otherwise->position),
                 nodes_select(graph, condition, chosen->velocity, otherwise->velocity),
                 nodes_select(graph, condition, chosen->acceleration, otherwise->acceleration),
                 node_select(graph, condition, chosen->margin, otherwise->margin),
                 chosen->goes_by_rows || otherwise->goes_by_rows};
    return arena_copy(graph->arena, &path, 1, sizeof path);
}

/* Each body of a coupled kind picks its own group's laws and path. */
static Kind couple(const Model *model, Numbers groups)
{
    Graph *graph = model->scene.graph;
    Kind kind = {.is_coupled = true};
    FOR_EACH (number, groups)
        if (model->groups.items[*number].is_fixed)
            kind.path = model->groups.items[*number].path;
    FOR_EACH (number, groups) {
        const Group *group = &model->groups.items[*number];
        if (!laws_exist(group->laws) && !group->path)
            continue;
        Node is_own = node_equal(graph, model->scene.body.group, graph_constant(graph, *number));
        FOR_MEASURES (measure)
            if (group->laws.of[measure])
                kind.laws.of[measure] =
                    node_select(graph, is_own, group->laws.of[measure], kind.laws.of[measure]);
        if (group->path && !group->is_fixed)
            kind.path =
                kind.path ? either_path(graph, is_own, group->path, kind.path) : group->path;
    }
    return kind;
}

/* The items keep the scenario's order, in which forces are summed and events fire. */
static void add_world(Sorter *sorter, int number)
{
    Model *model = sorter->model;
    const Group *group = &model->groups.items[number];
    const Family *family = &sorter->families[number];
    Kind kind = family->is_coupled ? couple(model, family->groups)
                                   : (Kind){number, group->laws, .path = group->path};
    kind.has_heaps = family->has_heaps;
    Numbers common = sorter->common, own = family->items;
    for (int shared = 0, mine = 0; shared < common.count || mine < own.count;) {
        bool is_shared =
            mine == own.count || (shared < common.count && common.items[shared] < own.items[mine]);
        add_item(model, &kind, is_shared ? common.items[shared++] : own.items[mine++]);
    }
    World world = world_compile(&model->scene, kind);
    LIST_PUSH(&model->arena, model->worlds, world);
    model->field_count = (int)greater_whole(model->field_count, world.field_count);
}

void model_compile_worlds(Model *model)
{
    Sorter sorter = {model, .families = memory_allocate(model->groups.count, sizeof(Family))};
    sorter.parents = partition_create(&sorter.arena, model->groups.count);
    find_families(&sorter);
    int item = 0;
    FOR_EACH (force, model->scene.forces)
        enlist(&sorter, item++, force->audience);
    FOR_EACH (watch, model->scene.watches)
        enlist(&sorter, item++, watch->audience);
    FOR_EACH (check, model->birth_checks)
        enlist(&sorter, item++, check->audience);
    FOR_EACH (sighting, model->scene.interactions->sightings)
        enlist(&sorter, item++, (Audience){.groups = &sighting->group, .group_count = 1});
    Names kinds = {.arena = &sorter.arena};
    Buffer key = {0};
    for (int number = 0; number < model->groups.count; number++) {
        Group *group = &model->groups.items[number];
        const Family *family = family_of(&sorter, number);
        if (family != &sorter.families[number]) {
            group->kind = model->groups.items[family->groups.items[0]].kind;
            continue;
        }
        key.size = 0;
        buffer_format(&key, "%d %d", family->is_unique ? number : -1,
                      family->is_coupled + 2 * group->is_fixed + 4 * family->has_heaps);
        FOR_MEASURES (measure)
            buffer_format(&key, " %d", group->laws.of[measure]);
        FOR_EACH (own, family->items)
            buffer_format(&key, " %d", *own);
        group->kind = names_index(&kinds, key.bytes);
        if (group->kind == model->worlds.count)
            add_world(&sorter, number);
    }
    buffer_free(&key);
    free(sorter.families);
    arena_free(&sorter.arena);
}
