#include "scenario/sections.h"

#include "base/memory.h"
#include "base/text.h"
#include "formula/token.h"
#include "laws/earth.h"
#include "laws/interaction.h"
#include "scenario/formulas.h"
#include "scenario/selection.h"

#include <string.h>
#include <strings.h>

/* A user's parameter or property of the same name hides it from formulas, but not as a column. */
static void offer(Reader *reader, const char *label, ColumnKind kind, Node node)
{
    Column column = {label, kind, node};
    LIST_PUSH(reader->arena, reader->model->known_columns, column);
    int number = names_index(&reader->labels, label);
    if (number == reader->labelled.count)
        LIST_PUSH(reader->arena, reader->labelled, column);
    reader->labelled.items[number] = column; /* A label of the user's own wins. */
    const Name *other = scope_find(&reader->motion, label);
    if (kind != COLUMN_BODY &&
        (!other || other->refusal || (other->node != node && earth_gave_name(reader, other))))
        scope_add(reader->arena, &reader->outcomes, label, node);
}

/* These columns are newer than some scenarios, whose own names keep their meaning. */
static void offer_unless_taken(Reader *reader, const char *label, Node node)
{
    if (!scope_find(&reader->outcomes, label))
        offer(reader, label, COLUMN_NUMBER, node);
}

static void offer_vector(Reader *reader, const char *start, const char *middle, NodeVector vector)
{
    FOR_AXES (axis)
        offer(reader, arena_format(reader->arena, "%s%s%c", start, middle, "xyz"[axis]),
              COLUMN_NUMBER, vector.axes[axis]);
}

/* Those of the Earth's names that no name of the user's own hides. */
static void offer_place(Reader *reader)
{
    Scope place = {.outer = &reader->property_names};
    earth_add_names(reader, &place);
    FOR_EACH (name, place.names)
        offer(reader, name->text, COLUMN_NUMBER, name->node);
}

static void offer_potential_energy(Reader *reader)
{
    Graph *graph = reader->graph;
    const Scene *scene = reader->scene;
    const BodyNodes *body = &scene->body;
    Node fall = scene->earth ? node_negate(graph, scene->earth->potential)
                             : nodes_dot(graph, scene->gravity, body->position);
    if (scene->earth || !nodes_read(graph, scene->gravity, TRAITS_OF_MOTION))
        offer_unless_taken(reader, "potential_energy",
                           FORMULA(graph, "0 - mass * fall", body->mass, fall));
    else if (!scope_find(&reader->outcomes, "potential_energy"))
        scope_define(reader->arena, &reader->outcomes,
                     (Name){"potential_energy",
                            .refusal = "needs a constant gravity; write the potential as a "
                                       "formula, LABEL=FORMULA"});
}

/* The first DEFAULT_COLUMN_COUNT are written unless others are chosen. */
enum { DEFAULT_COLUMN_COUNT = 9 };

void output_offer_built_in_columns(Reader *reader)
{
    if (reader->model->known_columns.count)
        return;
    Graph *graph = reader->graph;
    const BodyNodes *body = &reader->scene->body;
    offer(reader, "step", COLUMN_STEP, graph_input(graph, OUTCOME_STEP, TRAIT_TIME));
    offer(reader, "t", COLUMN_TIME, body->t);
    offer(reader, "body", COLUMN_BODY, NODE_ZERO);
    offer_vector(reader, "", "", body->position);
    offer_vector(reader, "v", "", body->velocity);
    offer_vector(reader, "a", "", body_vector(graph, OUTCOME_ACCELERATION, TRAIT_DYNAMICS));
    offer(reader, "speed", COLUMN_NUMBER, body->speed);
    offer(reader, "age", COLUMN_NUMBER, body->age);
    offer_place(reader);
    offer(reader, "volume", COLUMN_NUMBER, body->volume);
    Node squared = nodes_dot(graph, body->velocity, body->velocity);
    offer(reader, "kinetic_energy", COLUMN_NUMBER,
          FORMULA(graph, "0.5 * mass * squared", body->mass, squared));
    offer(reader, "normal_force", COLUMN_NUMBER,
          graph_input(graph, OUTCOME_NORMAL_FORCE, TRAIT_DYNAMICS));
    offer(reader, "friction_force", COLUMN_NUMBER,
          graph_input(graph, OUTCOME_FRICTION_FORCE, TRAIT_DYNAMICS));
    for (int index = 0; index < reader->scene->forces.count; index++)
        if (reader->scene->forces.items[index].name)
            offer_vector(reader, reader->scene->forces.items[index].name, "_f",
                         body_vector(graph, outcome_of_force(index), TRAIT_DYNAMICS));
    offer_unless_taken(reader, "total_energy", interaction_total_energy(reader->scene));
    for (int index = 0; index < reader->scene->interactions->links.count; index++) {
        const char *name = reader->scene->interactions->links.items[index].name;
        if (name)
            offer_unless_taken(reader, arena_format(reader->arena, "%s_tension", name),
                               tally_add(reader->scene, (Tally){TALLY_TENSION, .number = index}));
    }
    offer_potential_energy(reader);
}

/* A force's work is the integral of its power. Friction opposes the velocity. */
static void offer_work_columns(Reader *reader)
{
    Graph *graph = reader->graph;
    const Scene *scene = reader->scene;
    const BodyNodes *body = &scene->body;
    Node impact_work = histories_open(reader);
    for (int index = 0; index < scene->forces.count; index++) {
        const char *name = scene->forces.items[index].name;
        NodeVector force = body_vector(graph, outcome_of_force(index), TRAIT_DYNAMICS);
        if (name)
            offer_unless_taken(
                reader, arena_format(reader->arena, "%s_work", name),
                histories_add(reader, RECORD_INTEGRAL, nodes_dot(graph, force, body->velocity)));
    }
    Node friction = graph_input(graph, OUTCOME_FRICTION_FORCE, TRAIT_DYNAMICS);
    Node power = FORMULA(graph, "-friction * speed", friction, body->speed);
    offer_unless_taken(reader, "friction_work", histories_add(reader, RECORD_INTEGRAL, power));
    offer_unless_taken(reader, "impact_work", impact_work);
}

/* Such as highest(z), which is its own label. */
static bool is_history_call(const char *text)
{
    Token first = token_scan(text);
    bool is_call = false;
    for (int kind = 0; kind < COUNT_OF(history_functions); kind++)
        is_call |= token_is(first, history_functions[kind]);
    return is_call && token_is(token_scan(first.start + first.length), "(");
}

Column find_column(Reader *reader, const Value *place, const char *name)
{
    int number = names_find(&reader->labels, name);
    if (number >= 0)
        return reader->labelled.items[number];
    const Name *variable = scope_find(&reader->outcomes, name);
    if (variable && variable->refusal)
        value_fail(place, "\"%s\" %s", name, variable->refusal);
    if (variable && !name_is_table(variable))
        return (Column){variable->text, COLUMN_NUMBER, variable->node};
    FOR_EACH (column, reader->model->known_columns)
        if (strcasecmp(column->label, name) == 0)
            return *column;
    Token first = token_scan(name);
    if (is_history_call(name) || (first.kind == TOKEN_NAME && strchr(name, '.') &&
                                  token_with_dots(first).length == (int)strlen(name))) {
        Setting setting = setting_of(reader, &reader->outcomes);
        return (Column){arena_text(reader->arena, name), COLUMN_NUMBER,
                        read_formula(&setting, place, name)};
    }
    Suggestion suggestion = {.typed = name};
    FOR_EACH (column, reader->model->known_columns)
        suggestion_offer(&suggestion, column->label);
    scope_suggest(&reader->outcomes, &suggestion);
    const char *advice = strchr(name, ',') && !strchr(name, '(')
                             ? "; give each column a text of its own"
                             : "; see `trajsim help columns`, or for a formula write LABEL=FORMULA";
    value_fail(place, "unknown column \"%.80s\"%s", name, suggestion_or(&suggestion, advice));
    return (Column){.label = ""};
}

static void add_column(Reader *reader, const Value *place, const char *text, Names *labels)
{
    const char *end = text + strcspn(text, is_history_call(text) ? "" : "=");
    const char *label = text_trimmed(reader->arena, text, end);
    Column column = {.label = label};
    if (*end && (end[1] == '=' || (end > text && strchr("<>!", end[-1])))) {
        value_fail(place, "the formula \"%.80s\" needs a label; write LABEL=FORMULA", text);
    } else if (*end) {
        Setting setting = setting_of(reader, &reader->outcomes);
        column.label = value_name(place, label);
        column.node = read_formula(&setting, place, end + 1);
        offer(reader, column.label, COLUMN_NUMBER, column.node);
    } else {
        column = find_column(reader, place, label);
    }
    if (names_index(labels, column.label) < reader->model->columns.count)
        value_fail(place, "the column \"%s\" is listed twice", column.label);
    LIST_PUSH(reader->arena, reader->model->columns, column);
}

static void read_marked(Reader *reader, const char *label)
{
    Value option = {&reader->document, .name = "--by"};
    Column column = find_column(reader, &option, label);
    if (column.kind == COLUMN_BODY || column.kind == COLUMN_STEP)
        value_fail(&option, "\"%s\" does not change smoothly; choose a column such as t, x or z",
                   column.label);
    Histories *histories = &reader->model->histories;
    histories->marked = column.node;
    if (reader->scene->is_continuous)
        histories->mark_number = histories_add(reader, RECORD_MARKS, column.node);
}

void read_output(Reader *reader)
{
    Model *model = reader->model;
    const LoadOptions *options = reader->options;
    Value output = value_key(&reader->top, "output");
    value_open(&output);
    model->every = read_plan_key(reader, &output, "every");
    output_offer_built_in_columns(reader);
    offer_work_columns(reader);

    Value columns = value_key(&output, "columns");
    Value option = {&reader->document,
                    .name = options->columns_option ? options->columns_option : "--columns"};
    Names listed = {.arena = reader->arena}, chosen = listed;
    FOR_ITEMS (item, &columns)
        add_column(reader, &item, value_text(&item, ""), &listed);
    if (columns.json && !model->columns.count)
        value_fail(&columns, "the list is empty");
    Texts given =
        options->columns.count || columns.json ? options->columns : options->usual_columns;
    if (given.count)
        model->columns = (Columns){0};
    for (int index = 0; index < given.count; index++)
        add_column(reader, &option, given.items[index], &chosen);
    if (!model->columns.count)
        model->columns = (Columns){reader->model->known_columns.items, DEFAULT_COLUMN_COUNT};
    if (options->marked)
        read_marked(reader, options->marked);

    Selection selection =
        selection_of_texts(reader, &(Value){&reader->document, .name = "--body"}, options->bodies);
    model->selects = selection.audience.selects;
    FOR_EACH (column, model->columns)
        selection_check_properties(reader, options->columns.count ? &option : &columns, selection,
                                   (NodeList){&column->node, 1});
}
