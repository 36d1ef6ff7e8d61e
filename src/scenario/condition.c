#include "scenario/sections.h"

#include "scenario/formulas.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Reader *reader;
    Watch watch;
} Condition;

/* The switches that `root` reads and that can flip during a run. The cut of an atan2() counts as
 * one. */
static NodeList find_switches(Reader *reader, Node root)
{
    Graph *graph = reader->graph;
    NodeList switches = {0};
    NodeList reach = graph_reach(graph, &root, 1);
    FOR_EACH (found, reach) {
        Node node = *found;
        GraphNode source = graph->nodes[node];
        if (!graph_reads(graph, node, TRAITS_OF_MOTION))
            continue;
        if (operation_is_switch(source.operation))
            LIST_PUSH(&reader->scratch, switches, node);
        else if (source.operation == OP_ATAN2)
            LIST_PUSH(&reader->scratch, switches, node_less(graph, source.operands[0], NODE_ZERO));
    }
    free(reach.items);
    return switches;
}

/* An angle jumps from pi to -pi, and could hide a crossing just before that. Written by half
 * planes, its jump is a switch like any other, and each piece goes on smoothly past it. */
static Node expose_cuts(Graph *graph, Node root)
{
    NodeList reach = graph_reach(graph, &root, 1);
    for (int place = reach.count - 1; place >= 0; place--) {
        Node angle = reach.items[place];
        GraphNode source = graph->nodes[angle];
        if (source.operation != OP_ATAN2)
            continue;
        Node y = source.operands[0], x = source.operands[1];
        Node halves =
            FORMULA(graph, "x < 0 ? atan2(-y, -x) + (y < 0 ? -pi : pi) : angle", x, y, angle);
        graph_substitute(graph, (NodeList){&root, 1}, (NodeList){&angle, 1}, &halves);
    }
    free(reach.items);
    return root;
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
    Condition *condition = context;
    Reader *reader = condition->reader;
    Graph *graph = reader->graph;
    if (reader->scene->is_continuous || !graph_reads(graph, sign, TRAITS_OF_MOTION))
        return node_not(graph, sign);
    Node watched = wrap_on_rows(reader, switch_under(graph, sign));
    GraphNode sides = graph->nodes[watched];
    NodeList roots = {0}, switches = find_switches(reader, watched);
    LIST_PUSH(reader->arena, roots, node_subtract(graph, sides.operands[0], sides.operands[1]));
    FOR_EACH (found, switches) {
        LIST_PUSH(reader->arena, roots, *found);
        scene_watch(reader->scene, (Watch){.value = *found});
    }
    Equality equality = {roots, .sign_field = reader->scene->field_count - 1};
    equality.field = scene_add_fields(reader->scene, 1);
    LIST_PUSH(reader->arena, condition->watch.equalities, equality);
    Node forced = graph_input(graph, equality.field, TRAIT_BODY);
    return FORMULA(graph, "forced ? forced > 0 : !watched", forced, watched);
}

/* Whether the formula is one comparison of t or age with something that does not move. */
static bool compares_the_clock(Reader *reader, const Value *when)
{
    const Graph *graph = reader->graph;
    const BodyNodes *body = &reader->scene->body;
    Setting setting = setting_of(reader, &reader->of_events);
    setting.is_trial = true;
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
    /* Each History is greater than those that it can follow. */
    Node now = FORMULA(graph, "condition ? above && below : was_false", condition, above, below,
                       was_false);
    Node next = graph_apply(graph, OP_LARGER, history, now, 0);
    scene_watch(reader->scene, (Watch){.value = next});
    return field;
}

/* Any comparison of the body's state may be an edge at which a repeating `set` holds it. Those of
 * the position come first, as `z < 0 && vz < 0` is meant as a floor. */
static void add_limits(Reader *reader, Watch *watch, NodeVector set)
{
    Graph *graph = reader->graph;
    NodeList switches = find_switches(reader, watch->value);
    for (int is_in_velocity = false; is_in_velocity <= true; is_in_velocity++) {
        FOR_EACH (edge, switches) {
            if (graph->nodes[*edge].operation != OP_SIGN ||
                graph_reads(graph, *edge, TRAIT_OUTCOME) ||
                !graph_reads(graph, *edge, TRAIT_POSITION | TRAIT_VELOCITY) ||
                graph_reads(graph, *edge, TRAIT_VELOCITY) != is_in_velocity)
                continue;
            int fields = scene_add_fields(reader->scene, 2);
            LIST_PUSH(reader->arena, watch->limits, (Limit){*edge, set, fields, fields + 1});
        }
    }
}

Node read_condition(Reader *reader, const Value *event, Trigger *trigger, Audience audience,
                    NodeVector new_velocity)
{
    Scene *scene = reader->scene;
    Value when = value_key(event, "when"), at_start = value_key(event, "at_start");
    Value stop = value_key(event, "stop");
    Condition context = {reader,
                         {.rise = EVENT_OWN,
                          .detail = trigger->detail,
                          .is_condition = true,
                          .place = value_place(&when)}};
    Watch *watch = &context.watch;
    Setting setting = setting_of(reader, &reader->of_events);
    setting.equality = add_equality;
    setting.equality_context = &context;
    setting.applies = audience.selects;
    if (trigger->fired_field >= 0) /* Once it has fired, its condition is of no account. */
        setting.applies =
            node_select(reader->graph, graph_input(reader->graph, trigger->fired_field, TRAIT_BODY),
                        NODE_ZERO, setting.applies);
    int first_requirement = scene->requirements.count;
    if (cJSON_IsString(when.json) && event_find(when.json->valuestring))
        setting.advice = "; a built-in event goes under \"on\", not \"when\"";
    int first = scene->watches.count;
    Node condition = read_scalar(&setting, &when);
    if (reader->document.failed)
        return NODE_ZERO;
    if (scene->is_continuous)
        condition = expose_cuts(reader->graph, condition);
    watch->value = FORMULA(reader->graph, "selects && condition", audience.selects, condition);
    watch->fires_at_start =
        at_start.json ? value_flag(&at_start) : compares_the_clock(reader, &when);
    if ((value_flag(&stop) || trigger->changes.count || trigger->cut_field || trigger->is_leader) &&
        !at_start.json && !watch->fires_at_start)
        trigger->history_field = watch_history(reader, watch->value);
    if (trigger->fired_field < 0 && !trigger->delay &&
        memcmp(&new_velocity, &scene->body.velocity, sizeof new_velocity) != 0)
        add_limits(reader, watch, new_velocity);
    scene_watch(scene, *watch);
    for (int index = first_requirement; index < scene->requirements.count; index++)
        scene->requirements.items[index].audience = audience;
    for (int index = first; index < scene->watches.count; index++) {
        scene->watches.items[index].is_passive = !trigger_alters_motion(trigger);
        scene->watches.items[index].audience = audience;
    }
    return watch->value;
}
