/* Choosing bodies by name. */
#include "scenario/reader.h"

#include <stdlib.h>
#include <string.h>

enum { WHOLE_GROUP = -1 };

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const GroupName *)a)->name, ((const GroupName *)b)->name);
}

static int find_group(const Reader *reader, const char *name)
{
    const GroupName *found = bsearch(&(GroupName){.name = name}, reader->group_names,
                                     reader->model->groups.count, sizeof *found, compare_names);
    return found ? found->group : -1;
}

/* The group that has a body called `name`, when that is NAME.N; otherwise -1. */
static int find_member(Reader *reader, const char *name, double *index)
{
    const char *dot = strrchr(name, '.');
    if (!dot || !dot[1] || dot[1 + strspn(dot + 1, "0123456789")] || (dot[1] == '0' && dot[2]))
        return -1;
    int number =
        find_group(reader, arena_format(&reader->scratch, "%.*s", (int)(dot - name), name));
    if (number < 0)
        return -1;
    const Group *group = &reader->model->groups.items[number];
    *index = strtod(dot + 1, NULL);
    bool may_exist = group->emitter || !graph_is_constant(reader->graph, group->count) ||
                     *index < graph_value(reader->graph, group->count);
    return group->is_numbered && may_exist ? number : -1;
}

static const char *group_place(Reader *reader, int number)
{
    const Group *groups = reader->model->groups.items;
    int first = number;
    while (first > 0 && !groups[first - 1].emitter == !groups[number].emitter)
        first--;
    return arena_format(reader->arena, "%s[%d]", groups[number].emitter ? "emitters" : "bodies",
                        number - first);
}

void selection_index_names(Reader *reader)
{
    int count = reader->model->groups.count;
    GroupName *names = reader->group_names = ARENA_NEW(reader->arena, GroupName, count);
    for (int index = 0; index < count; index++)
        names[index] = (GroupName){reader->model->groups.items[index].name, index};
    qsort(names, count, sizeof *names, compare_names);
    for (int index = 0; index < count && !reader->document.failed; index++) {
        double member;
        int other = find_member(reader, names[index].name, &member);
        if (index > 0 && compare_names(&names[index - 1], &names[index]) == 0)
            other = names[index - 1].group;
        if (other >= 0)
            value_fail(&reader->top,
                       "%s: the name \"%s\" is also that of a body of %s; names must be unique",
                       group_place(reader, names[index].group), names[index].name,
                       group_place(reader, other));
    }
}

static void refuse_name(Reader *reader, const Value *place, const char *name)
{
    Suggestion suggestion = {.typed = name};
    FOR_EACH (group, reader->model->groups)
        suggestion_offer(&suggestion, group->name);
    value_fail(place, "there is no body \"%.80s\"%s", name, suggestion_text(&suggestion));
}

Selection selection_of_texts(Reader *reader, const Value *place, Texts names)
{
    Graph *graph = reader->graph;
    const BodyNodes *body = &reader->scene->body;
    int *groups = ARENA_NEW(reader->arena, int, names.count);
    Selection selection = {.groups = groups, .group_count = names.count};
    for (int item = 0; item < names.count && !reader->document.failed; item++) {
        double index = WHOLE_GROUP;
        groups[item] = find_group(reader, names.items[item]);
        if (groups[item] < 0)
            groups[item] = find_member(reader, names.items[item], &index);
        if (groups[item] < 0)
            refuse_name(reader, place, names.items[item]);
        Node matches = node_equal(graph, body->group, graph_constant(graph, groups[item]));
        if (index != WHOLE_GROUP)
            matches = node_when(graph, matches,
                                node_equal(graph, body->index, graph_constant(graph, index)));
        selection.selects = node_or(graph, selection.selects, matches);
    }
    return names.count ? selection : SELECTION_OF_ALL;
}

Selection selection_read(Reader *reader, const Value *names)
{
    LIST(const char *) texts = {0};
    if (names->json && names->key->kind == KEY_TEXT) {
        LIST_PUSH(&reader->scratch, texts, value_text(names, ""));
    } else {
        FOR_ITEMS (name, names)
            LIST_PUSH(&reader->scratch, texts, value_text(&name, ""));
    }
    if (names->json && !texts.count)
        value_fail(names, "the list is empty; name some bodies, or leave it out to mean all");
    return selection_of_texts(reader, names, (Texts){texts.items, texts.count});
}

static bool has_property(const Group *group, int field)
{
    FOR_EACH (own, group->property_fields)
        if (*own == field)
            return true;
    return false;
}

static void check_property(Reader *reader, const Value *place, Selection selection, int field)
{
    const Model *model = reader->model;
    const char *name = model->properties.items[field - model->first_property_field];
    int count = selection.groups ? selection.group_count : model->groups.count;
    if (scope_find(&reader->constants, name))
        return;
    for (int index = 0; index < count && !reader->document.failed; index++) {
        const Group *group =
            &model->groups.items[selection.groups ? selection.groups[index] : index];
        if (!has_property(group, field) && !(group->path && selection.skips_paths))
            value_fail(place,
                       "it uses the property \"%s\", which the body \"%s\" does not have; "
                       "give it one, or add a parameter of that name as the default",
                       name, group->name);
    }
}

void selection_check_properties(Reader *reader, const Value *place, Selection selection,
                                NodeList nodes)
{
    const Graph *graph = reader->graph;
    if (!reader->model->properties.count || reader->document.failed)
        return;
    bool *needed = graph_needed(graph, nodes.items, nodes.count);
    for (Node node = 0; node < graph->count; node++)
        if (needed[node] && graph->nodes[node].operation == OP_INPUT &&
            graph_reads(graph, node, TRAIT_PROPERTY))
            check_property(reader, place, selection, graph->nodes[node].input);
    free(needed);
}
