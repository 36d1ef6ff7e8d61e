/* highest(), lowest() and integral(), and the marks. All come after the worlds are compiled, and
 * only add fields to them, so they can change no bit of the motion. */
#include "formula/bounds.h"
#include "laws/interaction.h"
#include "scenario/sections.h"

static const Traits TRAITS_THAT_CHANGE = TRAITS_OF_MOTION | TRAIT_DYNAMICS | TRAIT_HISTORY;

static Node field_node(Reader *reader, int field)
{
    return graph_input(reader->graph, field, TRAIT_BODY | TRAIT_HISTORY);
}

/* An extreme takes in the present state, which may be the first, or come straight after a jump. A
 * plain integral takes in the last step, by the trapezoid rule. */
static Node value_of(Reader *reader, const Record *record)
{
    Graph *graph = reader->graph;
    Node kept = field_node(reader, record->field), now = record->formula;
    if (record->kind == RECORD_HIGHEST)
        return FORMULA(graph, "now > kept ? now : kept", now, kept);
    if (record->kind == RECORD_LOWEST)
        return FORMULA(graph, "now < kept ? now : kept", now, kept);
    if (reader->scene->is_continuous || record->kind == RECORD_MARKS)
        return kept;
    Node last = field_node(reader, record->field + RECORD_LAST), t = reader->scene->body.t;
    Node then = field_node(reader, record->field + RECORD_TIME);
    return FORMULA(graph, "kept + (t - then) * (last + now) / 2", kept, t, then, last, now);
}

Node histories_add(Reader *reader, RecordKind kind, Node formula)
{
    Histories *histories = &reader->model->histories;
    FOR_EACH (record, histories->records)
        if (record->kind == kind && record->formula == formula)
            return record->value;
    Record record = {kind, histories->end_field, .formula = formula};
    histories->end_field += RECORD_FIELD_COUNT;
    record.value = value_of(reader, &record);
    LIST_PUSH(reader->arena, histories->records, record);
    return record.value;
}

static Node read_call(void *context, int kind, Node formula)
{
    return histories_add(context, (RecordKind)kind, formula);
}

Node histories_open(Reader *reader)
{
    Histories *histories = &reader->model->histories;
    histories->first_field = reader->model->field_count;
    histories->end_field = histories->first_field + 1;
    reader->outcomes.others.history = read_call;
    return field_node(reader, histories->first_field);
}

static const Program *compile(Reader *reader, NodeList roots)
{
    return program_compile(reader->arena, reader->graph, roots.items, roots.count, 0);
}

/* A path takes steps of any length, so only its formulas can say what it does between them. */
static Node along_paths(Reader *reader, Node formula)
{
    Graph *graph = reader->graph;
    const BodyNodes *body = &reader->scene->body;
    Node result = formula;
    for (int number = 0; number < reader->model->groups.count; number++) {
        const Group *group = &reader->model->groups.items[number];
        if (!group->path || group->is_fixed)
            continue;
        Node own = formula, state[6], path[6];
        FOR_AXES (axis) {
            state[axis] = body->position.axes[axis];
            state[3 + axis] = body->velocity.axes[axis];
            path[axis] = group->path->position.axes[axis];
            path[3 + axis] = group->path->velocity.axes[axis];
        }
        graph_substitute(graph, (NodeList){&own, 1}, (NodeList){state, 6}, path);
        Node is_own = node_equal(graph, body->group, graph_constant(graph, number));
        result = node_select(graph, is_own, own, result);
    }
    return result;
}

static void compile_record(Reader *reader, Record *record, int first_input)
{
    Graph *graph = reader->graph;
    record->update = compile(reader, (NodeList){(Node[]){record->formula, record->value}, 2});
    if (!reader->scene->is_continuous)
        return;
    Node formula = along_paths(reader, record->formula);
    Guarded guarded = guards_hold(graph, &(GuardOptions){.roots = {&formula, 1},
                                                         .first_input = first_input,
                                                         .varying = TRAITS_THAT_CHANGE});
    record->switch_count = guarded.guards.count;
    record->live = compile(reader, guarded.live);
    NodeList curves = {ARENA_NEW(reader->arena, Node, 1 + record->switch_count),
                       1 + record->switch_count};
    const Traits varying = TRAITS_OF_MOTION | TRAIT_DYNAMICS;
    bool can_hide = false;
    for (int index = 0; index < curves.count; index++) {
        bool is_wild;
        curves.items[index] = guarded.held.items[2 * index];
        bounds_find_wild(graph, (NodeList){&curves.items[index], 1}, varying, &is_wild);
        can_hide |= is_wild;
    }
    if (can_hide)
        record->bounds = bounds_compile(graph, curves, varying);
    for (int number = 0; number < record->switch_count; number++)
        curves.items[1 + number] = guarded.guards.items[number].argument;
    scene_sum_sizes(reader->scene, curves, NODE_ZERO);
    record->sizes = compile(reader, curves);
}

/* All that the output is known to read. */
static NodeList find_readers(Reader *reader)
{
    const Model *model = reader->model;
    NodeList roots = {0};
    LIST_PUSH(reader->arena, roots, model->histories.marked);
    LIST_PUSH(reader->arena, roots, model->histories.mark_number);
    FOR_EACH (column, model->columns)
        LIST_PUSH(reader->arena, roots, column->node);
    FOR_EACH (expectation, model->expectations) {
        if (expectation->holds != NODE_ABSENT)
            LIST_PUSH(reader->arena, roots, expectation->holds);
        FOR_EACH (value, expectation->values) {
            LIST_PUSH(reader->arena, roots, value->actual);
            LIST_PUSH(reader->arena, roots, value->expected);
        }
    }
    FOR_EACH (tally, model->scene.interactions->tallies)
        LIST_PUSH(reader->arena, roots, tally->summand);
    return roots;
}

/* Without a reader, no body carries the fields, and no column that needs them is on offer. */
static void withdraw(Model *model)
{
    int count = 0;
    FOR_EACH (column, model->known_columns)
        if (!graph_reads(model->scene.graph, column->node, TRAIT_HISTORY))
            model->known_columns.items[count++] = *column;
    model->known_columns.count = count;
    model->histories.records.count = 0;
}

void histories_close(Reader *reader)
{
    Model *model = reader->model;
    Histories *histories = &model->histories;
    bool is_read = false;
    NodeList readers = find_readers(reader);
    FOR_EACH (node, readers)
        is_read |= graph_reads(reader->graph, *node, TRAIT_HISTORY);
    if (!is_read) {
        withdraw(model);
        return;
    }
    model->scene.impact_work_field = histories->first_field;
    model->field_count = histories->end_field;
    FOR_EACH (world, model->worlds)
        world->field_count = model->field_count;
    FOR_EACH (record, histories->records)
        compile_record(reader, record, model->field_count);
}
