/* A body's mass and sizes. Each is a starting value, or varies by a law. */
#include "scenario/sections.h"
#include "scenario/selection.h"

#include <stdlib.h>

static const char *const measure_keys[MEASURE_COUNT] = {"mass", "radius", "area", "volume"};

/* How one measure's formula is read. It points into itself. */
typedef struct {
    Name names[5];
    Scope scope, place;
    Setting setting;
} View;

/* Only a size sees the position. In an emitter's sizes, t stays the time of birth. */
static const Setting *view_open(View *view, const Setting *start, Measure measure)
{
    const BodyNodes *body = &start->reader->scene->body;
    const Name *t = scope_find(start->scope, "t");
    bool is_size = measure != MEASURE_MASS;
    *view = (View){{{"t", .node = is_size && !t->refusal ? t->node : body->t},
                    {"age", .node = body->age},
                    {"x", .node = body->position.axes[0]},
                    {"y", .node = body->position.axes[1]},
                    {"z", .node = body->position.axes[2]}},
                   .setting = *start};
    view->scope = (Scope){start->scope, .names = {view->names, is_size ? 5 : 2}};
    view->place.outer = &view->scope;
    view->setting.scope = &view->place;
    if (is_size)
        earth_add_names(start->reader, &view->place);
    if (is_size)
        view->setting.advice = "; a size sees only t, age, x, y, z, i, the \"parameters\" and the "
                               "body's \"properties\"";
    return &view->setting;
}

static bool is_set_by_an_event(const Reader *reader, const char *name)
{
    const cJSON *event;
    cJSON_ArrayForEach (event, value_key(&reader->top, "events").json)
        if (cJSON_GetObjectItemCaseSensitive(cJSON_GetObjectItem(event, "set"), name))
            return true;
    return false;
}

static bool varies(const Reader *reader, Node formula)
{
    const Graph *graph = reader->graph;
    if (graph_reads(graph, formula, TRAITS_OF_MOTION))
        return true;
    if (!graph_reads(graph, formula, TRAIT_PROPERTY))
        return false;
    NodeList reach = graph_reach(graph, &formula, 1);
    bool found = false;
    FOR_EACH (property, reader->property_names.names)
        found |= graph_place_in(reach, property->node) >= 0 &&
                 is_set_by_an_event(reader, property->text);
    free(reach.items);
    return found;
}

static void give_law(Reader *reader, int number, Measure measure, Node law)
{
    Scene *scene = reader->scene;
    reader->model->groups.items[number].laws.of[measure] = law;
    if (scene->varying_fields[measure])
        return;
    scene->varying_fields[measure] = scene_add_fields(scene, 1);
    scene->varying.of[measure] =
        graph_input(reader->graph, scene->varying_fields[measure],
                    TRAIT_BODY | TRAIT_TIME | (measure == MEASURE_MASS ? 0 : TRAIT_POSITION));
    body_measure(reader->graph, &scene->body, scene->varying);
    if (!scene->swelling_field && (measure == MEASURE_RADIUS || measure == MEASURE_AREA))
        scene->swelling_field = scene_add_fields(scene, 1);
}

static Node with_law(Graph *graph, Measure measure, Node law)
{
    return node_add(graph, body_stored(graph, measure), law);
}

/* Groups with one law share its requirements, so that they can be of one kind. */
static void add_law(const Setting *setting, const Value *place, int number, Measure measure,
                    Node law)
{
    Reader *reader = setting->reader;
    Scene *scene = reader->scene;
    give_law(reader, number, measure, law);
    int index = names_index(&reader->laws, arena_format(&reader->scratch, "%d %d", measure, law));
    if (index == reader->law_users.count) {
        int first = scene->requirements.count;
        Node mass = scene->body.mass;
        if (measure == MEASURE_MASS)
            require(reader, place, FORMULA(reader->graph, "mass > 0", mass), mass,
                    value_key(place->parent, "density").json
                        ? "the mass that follows from it must stay positive"
                        : "must stay positive");
        else
            require_range(setting, place, with_law(reader->graph, measure, law));
        LIST_PUSH(reader->arena, reader->law_users,
                  (LawUsers){.first = first, .end = scene->requirements.count});
    }
    LawUsers *users = &reader->law_users.items[index];
    LIST_PUSH(reader->arena, users->groups, number);
    for (int item = users->first; item < users->end; item++)
        scene->requirements.items[item].audience =
            (Audience){NODE_ONE, users->groups.items, .group_count = users->groups.count};
    if (cJSON_IsString(place->json))
        require_tables_of_group(*setting, place, number);
}

static Node read_own_formula(const Setting *setting, const Value *value, int number)
{
    Node node = cJSON_IsString(value->json) ? read_formula(setting, value, value->json->valuestring)
                                            : read_scalar(setting, value);
    selection_check_properties(setting->reader, value,
                               (Selection){.audience = {.groups = &number, .group_count = 1}},
                               (NodeList){&node, 1});
    return node;
}

static void read_law(const Setting *start, const Value *entry, int number, Measure measure)
{
    Reader *reader = start->reader;
    Value value = value_key(entry, measure_keys[measure]);
    if (!cJSON_IsString(value.json))
        return;
    int mark = reader->graph->count;
    View view;
    Node law = read_own_formula(view_open(&view, start, measure), &value, number);
    if (!reader->document.failed && varies(reader, law))
        add_law(&view.setting, &value, number, measure, law);
    else
        graph_rewind(reader->graph, mark);
}

/* A trial stage may take the volume below 0, which its own requirement reports if it is real. */
static Node radius_of_sphere(Graph *graph, Node volume)
{
    volume = graph_apply(graph, OP_LARGER, volume, NODE_ZERO, 0);
    return FORMULA(graph, "(0.75 / pi * volume)^(1 / 3)", volume);
}

static bool is_given(const Setting *start, const Value *entry, const char *key)
{
    return value_key(entry, key).json || scope_find(start->columns, key);
}

void read_laws(const Setting *start, const Value *entry, int number)
{
    Reader *reader = start->reader;
    Graph *graph = reader->graph;
    FOR_MEASURES (measure)
        read_law(start, entry, number, measure);
    Laws laws = reader->model->groups.items[number].laws;
    Node volume = NODE_ZERO; /* If it varies. */
    if (laws.of[MEASURE_VOLUME])
        volume = with_law(graph, MEASURE_VOLUME, laws.of[MEASURE_VOLUME]);
    else if (laws.of[MEASURE_RADIUS] && !is_given(start, entry, "volume"))
        volume = body_volume(graph, body_stored(graph, MEASURE_VOLUME),
                             with_law(graph, MEASURE_RADIUS, laws.of[MEASURE_RADIUS]));
    if (!volume)
        return;
    if (!is_given(start, entry, "radius"))
        give_law(reader, number, MEASURE_RADIUS, radius_of_sphere(graph, volume));
    Value density = value_key(entry, "density");
    if (density.json) {
        Node mass = node_multiply(graph, read_own_formula(start, &density, number), volume);
        if (mass == NODE_ZERO)
            require_range(start, &density, mass);
        if (!reader->document.failed)
            add_law(start, &density, number, MEASURE_MASS, mass);
    }
}

static Node mass_from_density(const Setting *start, const Value *density, const Node *fields)
{
    Graph *graph = start->reader->graph;
    Node volume = body_volume(graph, fields[MEASURE_VOLUME], fields[MEASURE_RADIUS]);
    Node mass = node_multiply(graph, read_scalar(start, density), volume);
    require(
        start->reader, density, FORMULA(graph, "mass > 0 && !(mass * 0)", mass), NODE_ABSENT,
        "a density sets the mass from the volume, so the body needs a \"radius\" or a \"volume\"");
    return mass;
}

void read_measures(const Setting *start, const Value *entry, Laws laws, Node *fields)
{
    static const Measure order[] = {MEASURE_RADIUS, MEASURE_AREA, MEASURE_VOLUME, MEASURE_MASS};
    Value density = value_key(entry, "density");
    for (const Measure *measure = order; measure < order + MEASURE_COUNT; measure++) {
        /* A formula with no law may still name t, in a branch that a parameter rules out. */
        View view;
        Node node = NODE_ZERO;
        if (!laws.of[*measure])
            node = *measure == MEASURE_MASS && density.json
                       ? mass_from_density(start, &density, fields)
                       : read_scalar_key(view_open(&view, start, *measure), entry,
                                         measure_keys[*measure]);
        fields[*measure] =
            node == NODE_ABSENT ? graph_constant(start->reader->graph, FOLLOWS_RADIUS) : node;
    }
}
