#include "scenario/formulas.h"

#include "base/random.h"
#include "base/tolerances.h"
#include "formula/token.h"

#include <string.h>

/* `!(v * 0)` is 1 for a finite v, and has no value otherwise. */
static const struct {
    const char *holds, *demand;
} ranges[] = {
    [RANGE_ANY] = {"!(v * 0)", "must be a finite number"},
    [RANGE_POSITIVE] = {"v > 0 && !(v * 0)", "must be a positive number"},
    [RANGE_NOT_NEGATIVE] = {"v >= 0 && !(v * 0)", "must be a finite number, 0 or more"},
    [RANGE_WHOLE] = {"v >= 0 && v < 2^53 && v == floor(v)",
                     "must be a whole number from 0 to below 2^53"},
    [RANGE_WHOLE_POSITIVE] = {"v >= 1 && v < 2^53 && v == floor(v)",
                              "must be a whole number from 1 to below 2^53"},
    [RANGE_FRACTION] = {"v > 0 && v < 1", "must be above 0 and below 1"},
    [RANGE_SHARE] = {"v >= 0 && v <= 1", "must be from 0 to 1"},
    [RANGE_ANGLE] = {"v >= 0 && v <= 180", "must be from 0 to 180 degrees"},
    [RANGE_LATITUDE] = {"v >= -90 && v <= 90", "must be from -90 to 90 degrees"},
    [RANGE_NOT_ZERO] = {"!(v * 0)", "must be a finite number"},
};

void require(Reader *reader, const Value *place, Node holds, Node quoted, const char *demand)
{
    /* A value of a pair that is out of range shows up in the motion, which names its force. */
    if (holds == NODE_ONE || reader->document.failed ||
        graph_reads(reader->graph, holds, TRAIT_PAIR))
        return;
    Requirement requirement = {
        holds, quoted, .demand = arena_format(reader->arena, "%s: %s", value_place(place), demand)};
    if (!scene_require(reader->scene, requirement, reader->document.error))
        document_fail(&reader->document, NULL);
}

static void require_where_it_applies(const Setting *setting, const Value *place, Node holds,
                                     Node quoted, const char *demand)
{
    Graph *graph = setting->reader->graph;
    if (!graph_is_constant(graph, holds))
        holds = node_select(graph, setting->applies, holds, NODE_ONE);
    require(setting->reader, place, holds, quoted, demand);
}

void require_range(const Setting *setting, const Value *value, Node v)
{
    Graph *graph = setting->reader->graph;
    KeyRange range = value->key->range;
    bool is_finite = graph_is_constant(graph, v) && isfinite(graph_value(graph, v));
    /* A value that varies and is not finite shows up in the motion, which names its force. */
    if ((range == RANGE_ANY || range == RANGE_NOT_ZERO) &&
        (is_finite || graph_reads(graph, v, TRAITS_OF_MOTION)))
        return;
    Node quoted = v;
    /* A formula that only touches a bound, as a table does at a knot, can round to just past it. */
    if ((range == RANGE_NOT_NEGATIVE || range == RANGE_SHARE) &&
        graph_reads(graph, v, TRAITS_OF_MOTION)) {
        Node size = v, share = graph_constant(graph, NEAR_BANDS * BAND);
        scene_sum_sizes(setting->reader->scene, (NodeList){&size, 1}, setting->reader->scene->dt);
        size = graph_apply(graph, OP_HOLD,
                           node_multiply(graph, size, FORMULA(graph, "size / size", size)),
                           NODE_ZERO, 0);
        if (range == RANGE_SHARE) /* Inwards at both ends. */
            size = FORMULA(graph, "size * (1 - 2 * v)", size, v);
        v = FORMULA(graph, "v + share * size", v, share, size);
    }
    require_where_it_applies(setting, value, FORMULA(graph, ranges[range].holds, v), quoted,
                             ranges[range].demand);
}

/* A stream for each key below the owner, and for each part of a vector. */
static uint64_t stream_of(const Setting *setting, const Value *value)
{
    if (value == setting->owner || !value->parent)
        return setting->draws->stream;
    uint64_t stream = stream_of(setting, value->parent);
    return value->name ? random_mix_text(stream, value->name) : random_mix(stream, value->index);
}

typedef struct {
    const Setting *setting;
    const Value *place;
} Caller;

/* A table that the motion reads all the time stays level beyond its ends, where a trial stage may
 * go, and a requirement watches its argument. One that is read only now and then has no value
 * there, and its fence explains the failure that follows. */
static Node check_fence(void *context, Fence fence, Node value)
{
    const Caller *caller = context;
    const Setting *setting = caller->setting;
    Reader *reader = setting->reader;
    Graph *graph = reader->graph;
    Requirement requirement = {
        fence.holds, fence.argument, .is_of_the_run = true,
        .demand = arena_format(reader->arena, "%s: %s", value_place(caller->place), fence.demand)};
    if (setting->group) {
        Node is_own =
            node_equal(graph, reader->scene->body.group, graph_constant(graph, *setting->group));
        requirement.holds = node_select(graph, is_own, fence.holds, NODE_ONE);
        requirement.audience = (Audience){
            NODE_ONE, arena_copy(reader->arena, setting->group, 1, sizeof(int)), .group_count = 1};
    } else if (setting->applies == NODE_ZERO || setting->scope == &reader->outcomes ||
               graph_reads(graph, fence.holds, TRAIT_PAIR | TRAIT_DYNAMICS)) {
        Node read = node_select(graph, fence.holds, value, graph_constant(graph, NAN));
        if (fence.holds != NODE_ONE)
            LIST_PUSH(reader->arena, reader->scene->fences, (FencedRead){read, requirement});
        return read;
    } else {
        requirement.holds = node_select(graph, setting->applies, fence.holds, NODE_ONE);
    }
    if (!reader->document.failed &&
        !scene_require(reader->scene, requirement, reader->document.error))
        document_fail(&reader->document, NULL);
    return value;
}

Node read_formula(const Setting *setting, const Value *place, const char *text)
{
    Reader *reader = setting->reader;
    Draws draws;
    FormulaContext context = {
        .graph = reader->graph,
        .scope = setting->scope,
        .equality = setting->equality,
        .equality_context = setting->equality_context,
        .advice = setting->advice,
        .is_wild = true,
        .fence = setting->is_trial ? NULL : check_fence,
        .fence_context = &(Caller){setting, place},
    };
    if (setting->draws) {
        draws = *setting->draws;
        draws.stream = stream_of(setting, place);
        context.draws = &draws;
    }
    Node node = NODE_ZERO;
    if (!reader->document.failed && !formula_parse(&context, text, &node, reader->document.error))
        document_fail(&reader->document, place);
    return node;
}

void require_tables_of_group(Setting setting, const Value *formula, int group)
{
    setting.is_trial = false;
    setting.group = &group;
    read_formula(&setting, formula, formula->json->valuestring);
}

/* "30 * deg" is how sin() wants an angle, and here it would be taken for half a degree. */
static void check_degrees(const Setting *setting, const Value *value)
{
    const char *star = strrchr(value->json->valuestring, '*'), *unit = value->key->unit;
    if (!star || !unit || strcmp(unit, "degrees") != 0 || scope_find(setting->scope, "deg"))
        return;
    Token factor = token_scan(star + 1);
    if (token_is(factor, "deg") && token_scan(factor.start + factor.length).kind == TOKEN_END)
        value_fail(value, "this angle is in degrees already; leave out \"* deg\"");
}

Node read_scalar(const Setting *setting, const Value *value)
{
    Graph *graph = setting->reader->graph;
    const char *fallback = value->key->fallback;
    const Name *column = value->json ? NULL : scope_find(setting->columns, value->key->name);
    if (column)
        return column->node;
    if (!value->json && !fallback)
        return value->key->required ? NODE_ZERO : NODE_ABSENT;
    if (!value->json && strcmp(fallback, "unlimited") == 0)
        return graph_constant(graph, INFINITY);
    if (!value->json)
        return read_formula(setting, value, fallback);
    Node node = NODE_ZERO;
    if (cJSON_IsNumber(value->json))
        node = graph_constant(graph, value->json->valuedouble);
    else if (cJSON_IsString(value->json))
        node = read_formula(setting, value, value->json->valuestring);
    else
        value_expect(value, "a number or a formula");
    if (cJSON_IsString(value->json))
        check_degrees(setting, value);
    require_range(setting, value, node);
    return node;
}

static void check_length(const Value *value)
{
    int length = cJSON_GetArraySize(value->json);
    if (!cJSON_IsArray(value->json))
        value_expect(value, "a vector of three numbers, [x, y, z]");
    else if (length == 2)
        value_fail(value, "a vector has three numbers, not two; for motion in a plane, add a 0 for "
                          "the third axis");
    else if (length > 3)
        value_fail(
            value,
            "a vector has three numbers, not %d; if that is a decimal comma, write a decimal point",
            length);
    else if (length != 3)
        value_fail(value, "a vector has three numbers, not %d", length);
}

NodeVector read_vector(const Setting *setting, const Value *value)
{
    Graph *graph = setting->reader->graph;
    NodeVector vector = {0};
    if (!value->json)
        return value->key->fallback ? setting->reader->scene->up : vector;
    check_length(value);
    FOR_ITEMS (item, value)
        vector.axes[item.index] = read_scalar(setting, &item);
    if (value->key->range == RANGE_NOT_ZERO) {
        Node v = nodes_length(graph, vector);
        require_where_it_applies(setting, value, FORMULA(graph, ranges[RANGE_POSITIVE].holds, v),
                                 NODE_ABSENT,
                                 "a direction cannot be zero, or too long or short to measure");
    }
    return vector;
}

Node read_scalar_key(const Setting *setting, const Value *object, const char *name)
{
    Value value = value_key(object, name);
    return read_scalar(setting, &value);
}

NodeVector read_vector_key(const Setting *setting, const Value *object, const char *name)
{
    Value value = value_key(object, name);
    return read_vector(setting, &value);
}

Node read_plan_value(Reader *reader, const Value *value)
{
    Setting setting = setting_of(reader, &reader->constants);
    Node node = read_scalar(&setting, value);
    reader->model->plan_varies |= node != NODE_ABSENT && !graph_is_constant(reader->graph, node);
    return node;
}

Node read_plan_key(Reader *reader, const Value *object, const char *name)
{
    Value value = value_key(object, name);
    return read_plan_value(reader, &value);
}

Value value_of_option(Reader *reader, const char *option, const char *text, const Key *key,
                      cJSON *json)
{
    *json = (cJSON){.type = cJSON_String, .valuestring = arena_text(reader->arena, text)};
    return (Value){&reader->document, json, .name = option, .key = key};
}
