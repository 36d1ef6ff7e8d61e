#include "scenario/selection.h"

#include "base/memory.h"
#include "base/order.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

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

bool selection_add_row(Reader *reader, const char *name, int group, int index)
{
    reader->row_names.arena = reader->arena;
    if (names_index(&reader->row_names, name) < reader->rows.count)
        return false;
    LIST_PUSH(reader->arena, reader->rows, (FileRow){group, index});
    return true;
}

/* The group that has a body called `name`, when that is NAME.N; otherwise -1. */
static int find_numbered(Reader *reader, const char *name, double *index)
{
    const char *dot = strrchr(name, '.');
    if (!dot || !dot[1] || dot[1 + text_digit_count(dot + 1)] || (dot[1] == '0' && dot[2]))
        return -1;
    int number = find_group(reader, text_between(&reader->scratch, name, dot));
    if (number < 0)
        return -1;
    const Group *group = &reader->model->groups.items[number];
    *index = strtod(dot + 1, NULL);
    bool may_exist = group->emitter || !graph_is_constant(reader->graph, group->count) ||
                     *index < graph_value(reader->graph, group->count);
    return group->is_numbered && !group->row_names && may_exist ? number : -1;
}

/* The same, or when that is the name of a row. */
static int find_member(Reader *reader, const char *name, double *index)
{
    int row = names_find(&reader->row_names, name);
    if (row < 0)
        return find_numbered(reader, name, index);
    *index = reader->rows.items[row].index;
    return reader->rows.items[row].group;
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

static void refuse_namesake(Reader *reader, int group, const char *name, int other)
{
    value_fail(&reader->top,
               "%s: the name \"%s\" is also that of a body of %s; names must be unique",
               group_place(reader, group), name, group_place(reader, other));
}

void selection_index_names(Reader *reader)
{
    int count = reader->model->groups.count;
    GroupName *names = reader->group_names = memory_allocate(count, sizeof(GroupName));
    for (int index = 0; index < count; index++)
        names[index] = (GroupName){reader->model->groups.items[index].name, index};
    qsort(names, count, sizeof *names, compare_names);
    for (int index = 0; index < count && !reader->document.failed; index++) {
        double member;
        int other = find_member(reader, names[index].name, &member);
        if (index > 0 && compare_names(&names[index - 1], &names[index]) == 0)
            other = names[index - 1].group;
        if (other >= 0)
            refuse_namesake(reader, names[index].group, names[index].name, other);
    }
    for (int row = 0; row < reader->rows.count && !reader->document.failed; row++) {
        const char *name = reader->row_names.texts.items[row];
        double member;
        int other = find_numbered(reader, name, &member);
        if (other >= 0)
            refuse_namesake(reader, reader->rows.items[row].group, name, other);
    }
}

static void refuse_name(Reader *reader, const Value *place, const char *name)
{
    Suggestion suggestion = {.typed = name};
    FOR_EACH (group, reader->model->groups)
        suggestion_offer(&suggestion, group->name);
    FOR_EACH (row, reader->row_names.texts)
        suggestion_offer(&suggestion, *row);
    if (suggestion.best)
        value_fail(place, "there is no body \"%.80s\"%s", name, suggestion_text(&suggestion));
    else
        value_fail(place, "there is no body \"%.80s\"; the first is called \"%.80s\"", name,
                   reader->model->groups.items[0].name);
}

typedef struct {
    double group, index;
} Member;

/* Whole groups come first, then the members of each group together. */
static int compare_members(const void *left, const void *right)
{
    const Member *a = left, *b = right;
    bool a_is_whole = a->index == WHOLE_GROUP, b_is_whole = b->index == WHOLE_GROUP;
    if (a_is_whole != b_is_whole)
        return a_is_whole ? -1 : 1;
    return a->group != b->group ? ORDER_OF(a->group, b->group) : ORDER_OF(a->index, b->index);
}

/* 1 where `node` is one of the whole `numbers`, which rise. A long list is searched as a table,
 * or each body would test each name. */
static Node is_among(Reader *reader, Node node, const double *numbers, int count)
{
    enum { MOST_TESTS = 16 };
    Graph *graph = reader->graph;
    if (count <= MOST_TESTS) {
        Node found = NODE_ZERO;
        for (int index = 0; index < count; index++)
            found = node_or(graph, found,
                            node_equal(graph, node, graph_constant(graph, numbers[index])));
        return found;
    }
    int corner_count = 4 * count;
    double *x = ARENA_NEW(reader->arena, double, corner_count);
    double *y = ARENA_NEW(reader->arena, double, corner_count);
    for (int corner = 0; corner < corner_count; corner++) {
        x[corner] = numbers[corner / 4] + (corner % 4 < 2 ? -0.25 : 0.25);
        y[corner] = corner % 4 == 1 || corner % 4 == 2;
    }
    return curve_node(graph, curve_create(reader->arena, x, y, corner_count), node);
}

static Node selects_members(Reader *reader, Member *members, int count)
{
    Graph *graph = reader->graph;
    const BodyNodes *body = &reader->scene->body;
    qsort(members, count, sizeof *members, compare_members);
    double *numbers = ARENA_NEW(&reader->scratch, double, count);
    Node selects = NODE_ZERO;
    for (int next = 0; next < count;) {
        Member first = members[next];
        bool is_whole = first.index == WHOLE_GROUP;
        int length = 0;
        for (; next < count &&
               (is_whole ? members[next].index == WHOLE_GROUP : members[next].group == first.group);
             next++) {
            numbers[length] = is_whole ? members[next].group : members[next].index;
            length += !length || numbers[length] != numbers[length - 1];
        }
        Node matches = is_among(reader, is_whole ? body->group : body->index, numbers, length);
        if (!is_whole)
            matches = node_when(graph, is_among(reader, body->group, &first.group, 1), matches);
        selects = node_or(graph, selects, matches);
    }
    return selects;
}

/* The group, or -1. */
static int find_name(Reader *reader, const char *name, double *index)
{
    int group = find_group(reader, name);
    *index = WHOLE_GROUP;
    return group >= 0 ? group : find_member(reader, name, index);
}

bool selection_find(Reader *reader, const char *name, Audience *audience)
{
    double index;
    if (find_name(reader, name, &index) < 0)
        return false;
    *audience = selection_of_texts(reader, &reader->top, (Texts){&name, 1}).audience;
    return true;
}

Selection selection_of_texts(Reader *reader, const Value *place, Texts names)
{
    int *groups = ARENA_NEW(reader->arena, int, names.count);
    double *indices = ARENA_NEW(reader->arena, double, names.count);
    Member *members = ARENA_NEW(&reader->scratch, Member, names.count);
    for (int item = 0; item < names.count && !reader->document.failed; item++) {
        groups[item] = find_name(reader, names.items[item], &indices[item]);
        if (groups[item] < 0)
            refuse_name(reader, place, names.items[item]);
        members[item] = (Member){groups[item], indices[item]};
    }
    if (!names.count || reader->document.failed)
        return SELECTION_OF_ALL;
    Audience audience = {.groups = groups, .group_count = names.count, .indices = indices};
    for (int item = 0; item < names.count; item++)
        audience.splits_groups |= members[item].index != WHOLE_GROUP;
    audience.selects = selects_members(reader, members, names.count);
    return (Selection){.audience = audience};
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

static const Group *find_lacking(const Reader *reader, Selection selection, int field)
{
    const Model *model = reader->model;
    int count = selection.audience.groups ? selection.audience.group_count : model->groups.count;
    if (scope_find(&reader->constants,
                   model->properties.items[field - model->first_property_field]))
        return NULL;
    for (int index = 0; index < count; index++) {
        const Group *group =
            &model->groups
                 .items[selection.audience.groups ? selection.audience.groups[index] : index];
        if (!has_property(group, field) && !(group->is_scripted && selection.skips_paths))
            return group;
    }
    return NULL;
}

/* Sets `field` to that of the property. */
static const Group *find_any_lacking(const Reader *reader, Selection selection, NodeList nodes,
                                     int *field)
{
    const Graph *graph = reader->graph;
    const Group *lacking = NULL;
    if (!reader->model->properties.count || reader->document.failed)
        return NULL;
    NodeList reach = graph_reach(graph, nodes.items, nodes.count);
    FOR_EACH (node, reach)
        if (!lacking && graph->nodes[*node].operation == OP_INPUT &&
            graph_reads(graph, *node, TRAIT_PROPERTY))
            lacking = find_lacking(reader, selection, *field = graph->nodes[*node].input);
    free(reach.items);
    return lacking;
}

const Group *selection_find_lacking(const Reader *reader, Selection selection, Node node)
{
    int field;
    return find_any_lacking(reader, selection, (NodeList){&node, 1}, &field);
}

void selection_check_properties(Reader *reader, const Value *place, Selection selection,
                                NodeList nodes)
{
    const Model *model = reader->model;
    int field;
    const Group *lacking = find_any_lacking(reader, selection, nodes, &field);
    if (lacking)
        value_fail(place,
                   "it uses the property \"%s\", which the body \"%s\" does not have; "
                   "give it one, or add a parameter of that name as the default",
                   model->properties.items[field - model->first_property_field], lacking->name);
}
