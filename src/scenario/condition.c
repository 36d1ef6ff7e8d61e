#include "scenario/sections.h"

#include "scenario/formulas.h"

#include <stdlib.h>

typedef struct {
    Reader *reader;
    const char *place;
} Condition;

/* The switches that `root` reads and that can flip during a run. The cut of an atan2() counts as
 * one. */
static NodeList find_switches(Reader *reader, Node root)
{
    Graph *graph = reader->graph;
    NodeList switches = {0};
    bool *needed = graph_needed(graph, &root, 1);
    for (Node node = 0; node <= root; node++) {
        GraphNode source = graph->nodes[node];
        if (!needed[node] || !graph_reads(graph, node, TRAITS_OF_MOTION))
            continue;
        if (operation_is_switch(source.operation))
            LIST_PUSH(&reader->scratch, switches, node);
        else if (source.operation == OP_ATAN2)
            LIST_PUSH(&reader->scratch, switches, node_less(graph, source.operands[0], NODE_ZERO));
    }
    free(needed);
    return switches;
}

/* The switch under any negations and tests of it. */
static Node switch_under(const Graph *graph, Node node)
{
    for (;;) {
        Operation operation = graph->nodes[node].operation;
        if (operation != OP_NEGATE && operation != OP_IS_ZERO && operation != OP_IS_NEGATIVE &&
            operation != OP_IS_POSITIVE)
            return node;
        node = graph->nodes[node].operands[0];
    }
}

/* 0.3 / 0.1 is a shade under 3, yet `t % 0.1` should wrap on the row at 0.3, not on the next. So
 * each floor() in `node` sees a time that is a few roundings later. */
static Node wrap_on_rows(Reader *reader, Node node)
{
    Graph *graph = reader->graph;
    Node t = reader->scene->body.t, later = FORMULA(graph, "t * (1 + 2^-50)", t);
    NodeList floors = {0}, early = {0}, switches = find_switches(reader, node);
    FOR_EACH (found, switches) {
        if (graph->nodes[*found].operation == OP_FLOOR) {
            LIST_PUSH(&reader->scratch, floors, *found);
            LIST_PUSH(&reader->scratch, early, *found);
        }
    }
    graph_substitute(graph, early, (NodeList){&t, 1}, &later);
    graph_substitute(graph, (NodeList){&node, 1}, floors, early.items);
    return node;
}

/* `a == b` is true for an instant, which a plain step passes over. Watches on the switches of
 * a - b say when to look for such instants, and a field then makes it true for each. */
static Node add_equality(void *context, Node sign)
{
    const Condition *condition = context;
    Reader *reader = condition->reader;
    Graph *graph = reader->graph;
    if (reader->model->integrator->is_continuous || !graph_reads(graph, sign, TRAITS_OF_MOTION))
        return node_not(graph, sign);
    Node watched = wrap_on_rows(reader, switch_under(graph, sign));
    GraphNode sides = graph->nodes[watched];
    NodeList roots = {0}, switches = find_switches(reader, watched);
    LIST_PUSH(&reader->scratch, roots, node_subtract(graph, sides.operands[0], sides.operands[1]));
    FOR_EACH (found, switches) {
        LIST_PUSH(&reader->scratch, roots, *found);
        scene_watch(reader->scene, (Watch){.value = *found});
    }
    Equality equality = {
        .program = program_compile(reader->arena, graph, roots.items, roots.count, 0),
        .sign_field = reader->scene->field_count - 1,
        .place = condition->place,
    };
    equality.field = scene_add_fields(reader->scene, 1);
    LIST_PUSH(reader->arena, reader->scene->equalities, equality);
    Node forced = graph_input(graph, equality.field, TRAIT_BODY);
    return FORMULA(graph, "forced ? forced > 0 : !watched", forced, watched);
}

/* Whether the formula is one comparison of t or age with something that does not move. */
static bool compares_the_clock(Reader *reader, const Value *when)
{
    const Graph *graph = reader->graph;
    const BodyNodes *body = &reader->scene->body;
    Setting setting = setting_of(reader, &reader->motion);
    if (!cJSON_IsString(when->json))
        return false;
    Node condition = read_formula(&setting, when, when->json->valuestring);
    GraphNode sign = graph->nodes[switch_under(graph, condition)];
    for (int side = 0; sign.operation == OP_SIGN && side < 2; side++)
        if ((sign.operands[side] == body->t || sign.operands[side] == body->age) &&
            !graph_reads(graph, sign.operands[!side], TRAITS_OF_MOTION))
            return true;
    return false;
}

/* The condition, were each comparison that is on its edge to tip to `side`. */
static Node tipped(Reader *reader, Node condition, double side)
{
    Graph *graph = reader->graph;
    Node tip = graph_constant(graph, side);
    NodeList signs = {0}, replacements = {0}, switches = find_switches(reader, condition);
    FOR_EACH (found, switches) {
        if (graph->nodes[*found].operation == OP_SIGN) {
            LIST_PUSH(&reader->scratch, signs, *found);
            LIST_PUSH(&reader->scratch, replacements, node_select(graph, *found, *found, tip));
        }
    }
    graph_substitute(graph, (NodeList){&condition, 1}, signs, replacements.items);
    return condition;
}

/* Keeps a History of the condition in a new field, and returns that. */
static int watch_history(Reader *reader, Node condition)
{
    Graph *graph = reader->graph;
    int field = reader->scene->field_count;
    Node history = graph_input(graph, field, TRAIT_BODY);
    Node above = tipped(reader, condition, 1), below = tipped(reader, condition, -1);
    Node was_false = graph_constant(graph, HISTORY_WAS_FALSE);
    Node always_true = graph_constant(graph, HISTORY_ALWAYS_TRUE);
    Node next = FORMULA(graph,
                        "history == was_false || !condition ? was_false :"
                        "above && below ? always_true : history",
                        history, condition, above, below, was_false, always_true);
    scene_watch(reader->scene, (Watch){.value = next});
    return field;
}

Node read_condition(Reader *reader, const Value *event, Trigger *trigger, Node selects,
                    bool has_action)
{
    Scene *scene = reader->scene;
    Value when = value_key(event, "when"), at_start = value_key(event, "at_start");
    Condition context = {reader, value_place(&when)};
    Setting setting = setting_of(reader, &reader->motion);
    setting.equality = add_equality;
    setting.equality_context = &context;
    setting.applies = selects;
    if (cJSON_IsString(when.json) && event_find(when.json->valuestring))
        setting.advice = "; a built-in event goes under \"on\", not \"when\"";
    int first = scene->watches.count;
    Node condition = read_scalar(&setting, &when);
    Node value = FORMULA(reader->graph, "selects && condition", selects, condition);
    bool fires_at_start = at_start.json ? value_flag(&at_start) : compares_the_clock(reader, &when);
    if (has_action && !at_start.json && !fires_at_start)
        trigger->history_field = watch_history(reader, value);
    scene_watch(scene, (Watch){value, .rise = EVENT_OWN, .detail = trigger->detail,
                               .fires_at_start = fires_at_start, .place = context.place});
    for (int index = first; index < scene->watches.count; index++) {
        scene->watches.items[index].is_passive = !trigger_alters_motion(trigger);
        scene->watches.items[index].excludes = node_not(reader->graph, selects);
    }
    return value;
}
