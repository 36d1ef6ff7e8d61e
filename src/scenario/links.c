#include "laws/force.h"
#include "scenario/sections.h"
#include "scenario/selection.h"

/* In the order of the key table's choices. */
enum { CHOICE_SPRING, CHOICE_ROPE, CHOICE_ROD };

/* No more spheres than this can touch one that is no larger. */
enum { KISSING_NUMBER = 12 };

/* A mesh's links mostly share their formulas, and each body would test them all again. */
static void drop_repeated_requirements(Scene *scene, int first_of_links, int first_new)
{
    enum { MOST_COMPARED = 16 };
    int count = first_new;
    for (int index = first_new; index < scene->requirements.count; index++) {
        bool is_new = true;
        for (int old = (int)greater_whole(first_of_links, count - MOST_COMPARED); old < count;
             old++)
            is_new &=
                scene->requirements.items[old].holds != scene->requirements.items[index].holds;
        if (is_new)
            scene->requirements.items[count++] = scene->requirements.items[index];
    }
    scene->requirements.count = count;
}

static const Program *read_values(Reader *reader, const Value *entry, LinkType type)
{
    Setting setting = setting_of(reader, &reader->constants);
    NodeVector anchor = read_vector_key(&setting, entry, "anchor");
    Node length = type == LINK_ROD ? NODE_ABSENT : read_scalar_key(&setting, entry, "length");
    Node stiffness = type >= LINK_ROPE ? NODE_ZERO : read_scalar_key(&setting, entry, "stiffness");
    Node damping = type >= LINK_ROPE ? NODE_ZERO : read_scalar_key(&setting, entry, "damping");
    if (reader->document.failed)
        return NULL;
    const Node values[] = {length == NODE_ABSENT ? graph_constant(reader->graph, NAN) : length,
                           stiffness,
                           damping,
                           anchor.axes[0],
                           anchor.axes[1],
                           anchor.axes[2]};
    static_assert(sizeof values / sizeof(Node) == sizeof(LinkValues) / sizeof(double),
                  "they match");
    return program_compile(reader->arena, reader->graph, values, sizeof values / sizeof(Node), 0);
}

static LinkType read_type(const Value *entry)
{
    Value type = value_key(entry, "type");
    int choice = value_choice(&type);
    if (entry->document->failed || choice == CHOICE_ROD)
        return LINK_ROD;
    if (choice == CHOICE_SPRING)
        return LINK_SPRING;
    if (value_key(entry, "stiffness").json)
        return LINK_ELASTIC_ROPE;
    if (value_key(entry, "damping").json)
        value_fail(entry, "a rope with no \"stiffness\" is rigid, and has no \"damping\"");
    return LINK_ROPE;
}

static void read_link(Reader *reader, Value *entry)
{
    value_open(entry);
    Value name = value_key(entry, "name"), bodies = value_key(entry, "bodies");
    Link link = {.label = value_place(entry),
                 .place = value_place(entry),
                 .type = read_type(entry),
                 .has_anchor = value_key(entry, "anchor").json != NULL,
                 .bodies = selection_read(reader, &bodies).audience};
    if (name.json)
        link.label = link.name = value_name(&name, value_text(&name, ""));
    if (names_index(&reader->links, link.label) < entry->index)
        value_fail(&name, "another link is called \"%s\"", link.label);
    for (int index = 0; index < link.bodies.group_count; index++) {
        const Group *group = &reader->model->groups.items[link.bodies.groups[index]];
        if (group->emitter)
            value_fail(&bodies, "\"%s\" is an emitter, and emitted bodies have no links",
                       group->name);
    }
    link.values = read_values(reader, entry, link.type);
    reader->scene->interactions->has_rigid_links |= link_is_rigid(&link);
    LIST_PUSH(reader->arena, reader->scene->interactions->links, link);
    LIST_PUSH(reader->arena, reader->scene->interactions->bonds,
              (Bond){link.bodies, link.bodies, BOND_OF_LINK, link_is_rigid(&link)});
}

/* All springs are one force, and all elastic ropes another. Each body has only its own pieces. */
static void add_force(Reader *reader, bool are_ropes)
{
    Scene *scene = reader->scene;
    LIST(int) groups = {0};
    FOR_EACH (link, scene->interactions->links)
        for (int index = 0; link->type == (are_ropes ? LINK_ELASTIC_ROPE : LINK_SPRING) &&
                            index < link->bodies.group_count;
             index++)
            LIST_PUSH(reader->arena, groups, link->bodies.groups[index]);
    if (!groups.count)
        return;
    Force force = {.place = are_ropes ? "links (rope)" : "links (spring)",
                   .audience = {NODE_ONE, groups.items, .group_count = groups.count}};
    force.weight = force.applies = force.selects = node_not(reader->graph, scene->is_scripted);
    pairing_install(scene, &force, pairing_of_links(reader->graph, are_ropes));
    LIST_PUSH(reader->arena, scene->forces, force);
}

/* The most rigid ropes that can end at one body, or a few more. */
static int count_rope_ends(Reader *reader)
{
    Names members = {.arena = &reader->scratch};
    int mention_count = 0;
    FOR_EACH (link, reader->scene->interactions->links)
        mention_count += link->bodies.group_count;
    int *counts = ARENA_NEW(&reader->scratch, int, mention_count);
    int most[2] = {0}; /* Of the ends named by one body's name, and by a group's. */
    FOR_EACH (link, reader->scene->interactions->links) {
        for (int item = 0; link->type == LINK_ROPE && item < link->bodies.group_count; item++) {
            double index = link->bodies.indices[item];
            int number = names_index(&members, arena_format(&reader->scratch, "%d %.0f",
                                                            link->bodies.groups[item], index));
            bool is_later = item > 0 || link->has_anchor ||
                            (index == WHOLE_GROUP &&
                             reader->model->groups.items[link->bodies.groups[item]].is_numbered);
            counts[number] += is_later;
            most[index == WHOLE_GROUP] =
                (int)greater_whole(counts[number], most[index == WHOLE_GROUP]);
        }
    }
    return most[0] + most[1];
}

static void add_contact_fields(Reader *reader, const Value *links)
{
    Scene *scene = reader->scene;
    Interactions *interactions = scene->interactions;
    bool has_surfaces = scene->has_ground || scene->surfaces.count > FIRST_WALL;
    if (!scene->is_continuous && interactions->has_rigid_links &&
        (has_surfaces || interactions->has_collisions))
        value_fail(links,
                   "a plain integrator cannot have rods or rigid ropes together with %s; use the "
                   "integrator \"accurate\"",
                   has_surfaces ? "a ground or walls" : "collisions");
    if (reader->document.failed || !(interactions->has_rigid_links || interactions->has_collisions))
        return;
    interactions->slot_count =
        count_rope_ends(reader) + KISSING_NUMBER * interactions->has_collisions;
    interactions->contact_field = scene_add_fields(scene, CONTACT_SLOTS + interactions->slot_count);
}

void read_links(Reader *reader)
{
    Value links = value_key(&reader->top, "links");
    int first_requirement = reader->scene->requirements.count;
    FOR_ITEMS (entry, &links) {
        int first_new = reader->scene->requirements.count;
        read_link(reader, &entry);
        drop_repeated_requirements(reader->scene, first_requirement, first_new);
    }
    add_force(reader, false);
    add_force(reader, true);
    add_contact_fields(reader, &links);
}

int find_link(Reader *reader, const Value *name)
{
    Suggestion suggestion = {.typed = value_text(name, "")};
    int number = names_find(&reader->links, suggestion.typed);
    if (number >= 0)
        return number;
    FOR_EACH (known, reader->links.texts)
        suggestion_offer(&suggestion, *known);
    value_fail(name, "there is no link \"%.80s\"%s", suggestion.typed,
               suggestion_or(&suggestion, "; give one of the \"links\" that name"));
    return -1;
}
