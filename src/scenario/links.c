#include "laws/force.h"
#include "scenario/sections.h"
#include "scenario/selection.h"

/* In the order of the key table's choices. */
enum { LINK_SPRING, LINK_ROPE };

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

static const Program *read_values(Reader *reader, const Value *entry)
{
    Setting setting = setting_of(reader, &reader->constants);
    NodeVector anchor = read_vector_key(&setting, entry, "anchor");
    Node length = read_scalar_key(&setting, entry, "length");
    Node stiffness = read_scalar_key(&setting, entry, "stiffness");
    Node damping = read_scalar_key(&setting, entry, "damping");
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

static void read_link(Reader *reader, Value *entry, Names *names)
{
    value_open(entry);
    Value name = value_key(entry, "name"), type = value_key(entry, "type");
    Value bodies = value_key(entry, "bodies");
    Link link = {.place = value_place(entry),
                 .is_rope = value_choice(&type) == LINK_ROPE,
                 .has_anchor = value_key(entry, "anchor").json != NULL,
                 .bodies = selection_read(reader, &bodies).audience};
    if (name.json) {
        link.name = value_name(&name, value_text(&name, ""));
        if (names_find(names, link.name) >= 0)
            value_fail(&name, "another link is called \"%s\"", link.name);
        names_index(names, link.name);
    }
    for (int index = 0; index < link.bodies.group_count; index++) {
        const Group *group = &reader->model->groups.items[link.bodies.groups[index]];
        if (group->emitter)
            value_fail(&bodies, "\"%s\" is an emitter, and emitted bodies have no links",
                       group->name);
    }
    link.values = read_values(reader, entry);
    LIST_PUSH(reader->arena, reader->scene->interactions->links, link);
    LIST_PUSH(reader->arena, reader->scene->interactions->bonds,
              (Bond){link.bodies, link.bodies, BOND_OF_LINK});
}

/* All springs are one force, and all ropes another. Each body has only its own pieces. */
static void add_force(Reader *reader, bool are_ropes)
{
    Scene *scene = reader->scene;
    LIST(int) groups = {0};
    FOR_EACH (link, scene->interactions->links)
        for (int index = 0; link->is_rope == are_ropes && index < link->bodies.group_count; index++)
            LIST_PUSH(reader->arena, groups, link->bodies.groups[index]);
    if (!groups.count)
        return;
    Force force = {.place = are_ropes ? "links (rope)" : "links (spring)",
                   .audience = {NODE_ONE, groups.items, .group_count = groups.count}};
    force.weight = force.applies = force.selects = node_not(reader->graph, scene->is_scripted);
    pairing_install(scene, &force, pairing_of_links(reader->graph, are_ropes));
    LIST_PUSH(reader->arena, scene->forces, force);
}

void read_links(Reader *reader)
{
    Value links = value_key(&reader->top, "links");
    Names names = {.arena = reader->arena};
    int first_requirement = reader->scene->requirements.count;
    FOR_ITEMS (entry, &links) {
        int first_new = reader->scene->requirements.count;
        read_link(reader, &entry, &names);
        drop_repeated_requirements(reader->scene, first_requirement, first_new);
    }
    add_force(reader, false);
    add_force(reader, true);
}
