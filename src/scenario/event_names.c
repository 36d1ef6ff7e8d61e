/* The columns that an event's formulas read. An outcome of the forces takes fields in every body
 * and a second run of the program, so only the names that an event spells are offered. */
#include "base/text.h"
#include "formula/token.h"
#include "laws/interaction.h"
#include "scenario/sections.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static void offer_names_in(Reader *reader, const char *text, int label_count);

/* The field for an input below OUTCOME_STEP. A vector's parts, and the two forces of contact, are
 * worked out together. */
static int field_of_outcome(Reader *reader, int input)
{
    Scene *scene = reader->scene;
    int first = input >= OUTCOME_FRICTION_FORCE ? OUTCOME_FRICTION_FORCE : -((2 - input) / 3 * 3);
    FOR_EACH (outcome, scene->outcomes)
        if (outcome->input == first)
            return outcome->field + input - first;
    Outcome added = {first, scene_add_fields(scene, outcome_size(first))};
    LIST_PUSH(reader->arena, scene->outcomes, added);
    return added.field + input - first;
}

/* What stands for one of a column's own inputs in an event, or NODE_ABSENT. */
static Node stand_in(Reader *reader, int input)
{
    Scene *scene = reader->scene;
    if (input > tally_input(scene, 0))
        return graph_input(reader->graph, field_of_outcome(reader, input), TRAIT_OUTCOME);
    const Tally *tally = &scene->interactions->tallies.items[tally_input(scene, 0) - input];
    if (tally->kind != TALLY_TENSION)
        return NODE_ABSENT;
    Link *link = &scene->interactions->links.items[tally->number];
    if (!link->tension_field)
        link->tension_field = scene_add_fields(scene, 1);
    return graph_input(reader->graph, link->tension_field, TRAIT_OTHERS | TRAIT_OUTCOME);
}

static Name name_of_column(Reader *reader, const Column *column)
{
    Graph *graph = reader->graph;
    Name name = {column->label, .node = column->node};
    NodeList reach = graph_reach(graph, &column->node, 1);
    FOR_EACH (node, reach) {
        GraphNode source = graph->nodes[*node];
        if (source.operation != OP_INPUT || source.input >= OUTCOME_STEP)
            continue;
        Node field = stand_in(reader, source.input);
        if (field == NODE_ABSENT)
            name.refusal = "sums over all bodies, which do not share a clock between rows, so an "
                           "event cannot read it; name the bodies, as in moon.vx";
        else
            graph_substitute(graph, (NodeList){&name.node, 1}, (NodeList){node, 1}, &field);
    }
    free(reach.items);
    return name;
}

/* Offers the last LABEL=FORMULA of that label among the first `label_count` of output.columns. */
static bool offer_label(Reader *reader, const char *name, int label_count)
{
    Value output = value_key(&reader->top, "output");
    value_open(&output);
    Value columns = value_key(&output, "columns");
    FOR_ITEMS (item, &columns) {
        const char *text = value_text(&item, ""), *sign = strchr(text, '=');
        if (item.index >= label_count || !sign ||
            strcmp(text_trimmed(&reader->scratch, text, sign), name) != 0)
            continue;
        offer_names_in(reader, sign + 1, item.index);
        Setting setting = setting_of(reader, &reader->of_events);
        scope_add(reader->arena, &reader->of_events, name, read_formula(&setting, &item, sign + 1));
        return true;
    }
    return false;
}

static void offer_name(Reader *reader, const char *name, int label_count)
{
    Node node;
    Error ignored;
    FormulaContext context = {.graph = reader->graph, .scope = &reader->of_events};
    if (scope_find(&reader->of_events, name) || formula_parse(&context, name, &node, &ignored) ||
        offer_label(reader, name, label_count))
        return;
    output_offer_built_in_columns(reader);
    int number = names_find(&reader->labels, name);
    if (number >= 0 && reader->labelled.items[number].kind == COLUMN_NUMBER)
        scope_define(reader->arena, &reader->of_events,
                     name_of_column(reader, &reader->labelled.items[number]));
    const Name *refused = scope_find(&reader->outcomes, name);
    if (refused && refused->refusal)
        scope_define(reader->arena, &reader->of_events, *refused);
    const char *ending = strrchr(name, '_');
    if (ending && strcmp(ending, "_work") == 0)
        scope_define(reader->arena, &reader->of_events,
                     (Name){name, .refusal = "depends on a body's history, which only columns "
                                             "and expectations can read"});
}

static void offer_names_in(Reader *reader, const char *text, int label_count)
{
    for (Token token = token_scan(text); token.kind != TOKEN_END;) {
        Token whole = token.kind == TOKEN_NAME ? token_with_dots(token) : token;
        Token next = token_scan(whole.start + whole.length);
        if (token.kind == TOKEN_NAME && whole.length == token.length && !token_is(next, "("))
            offer_name(reader, text_between(reader->arena, token.start, token.start + token.length),
                       label_count);
        token = next;
    }
}

static void offer_names_of(Reader *reader, const cJSON *formula)
{
    if (cJSON_IsString(formula))
        offer_names_in(reader, formula->valuestring, INT_MAX);
}

void event_names_offer(Reader *reader, const Value *event)
{
    offer_names_of(reader, value_key(event, "when").json);
    offer_names_of(reader, value_key(event, "delay").json);
    const cJSON *change;
    cJSON_ArrayForEach (change, value_key(event, "set").json)
        offer_names_of(reader, change);
}
