/* Groups that meet the same forces, events and checks, and have the same mass formula, are of one
 * kind. They share a world, and so a tile. */
#include "base/memory.h"
#include "base/names.h"
#include "model/model.h"

#include <stdlib.h>

/* Forces, watches and birth checks are items, and are numbered in that order. */
typedef LIST(int) Items;

typedef struct {
    Model *model;
    Arena arena;
    Items common;   /* Those that concern everybody. */
    Items *own;     /* By group: the others that concern it. */
    bool *is_split; /* By group: an item concerns only some of its bodies. */
} Sorter;

static void enlist(Sorter *sorter, int item, Audience audience)
{
    if (!audience.groups) {
        LIST_PUSH(&sorter->arena, sorter->common, item);
        return;
    }
    for (int index = 0; index < audience.group_count; index++) {
        Items *own = &sorter->own[audience.groups[index]];
        if (!own->count || own->items[own->count - 1] != item)
            LIST_PUSH(&sorter->arena, *own, item);
        sorter->is_split[audience.groups[index]] |= audience.splits_groups;
    }
}

static void add_item(Model *model, Kind *kind, int item)
{
    const Scene *scene = &model->scene;
    int watch = item - scene->forces.count, check = watch - scene->watches.count;
    if (check >= 0)
        LIST_PUSH(&model->arena, kind->birth_checks, &model->birth_checks.items[check]);
    else if (watch >= 0)
        LIST_PUSH(&model->arena, kind->watches, &scene->watches.items[watch]);
    else if (!kind->path)
        LIST_PUSH(&model->arena, kind->forces, &scene->forces.items[item]);
}

/* The items keep the scenario's order, in which forces are summed and events fire. */
static void add_world(Sorter *sorter, int number)
{
    Model *model = sorter->model;
    const Group *group = &model->groups.items[number];
    Kind kind = {number, group->mass_law, .path = group->path};
    Items common = sorter->common, own = sorter->own[number];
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
    Sorter sorter = {model, .own = memory_allocate(model->groups.count, sizeof(Items)),
                     .is_split = memory_allocate(model->groups.count, sizeof(bool))};
    int item = 0;
    FOR_EACH (force, model->scene.forces)
        enlist(&sorter, item++, force->audience);
    FOR_EACH (watch, model->scene.watches)
        enlist(&sorter, item++, watch->audience);
    FOR_EACH (check, model->birth_checks)
        enlist(&sorter, item++, check->audience);
    Names kinds = {.arena = &sorter.arena};
    Buffer key = {0};
    for (int number = 0; number < model->groups.count; number++) {
        Group *group = &model->groups.items[number];
        key.size = 0;
        buffer_format(&key, "%d %d", group->path || sorter.is_split[number] ? number : -1,
                      group->mass_law);
        FOR_EACH (own, sorter.own[number])
            buffer_format(&key, " %d", *own);
        group->kind = names_index(&kinds, key.bytes);
        if (group->kind == model->worlds.count)
            add_world(&sorter, number);
    }
    buffer_free(&key);
    free(sorter.own);
    free(sorter.is_split);
    arena_free(&sorter.arena);
}
