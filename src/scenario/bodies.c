#include "base/random.h"
#include "laws/path.h"
#include "scenario/formulas.h"
#include "scenario/sections.h"
#include "scenario/selection.h"

#include <stdlib.h>
#include <string.h>

/* How one group's starting values are read. It points into itself. */
typedef struct {
    Name names[2];
    Scope scope, columns, properties;
    Draws draws;
    Setting setting;
} Start;

typedef void GroupPass(Reader *reader, Value *entry, int number);

static bool is_emitter(const Value *entry)
{
    return strcmp(entry->parent->name, "emitters") == 0;
}

static void for_each_group(Reader *reader, GroupPass *pass)
{
    Value bodies = value_key(&reader->top, "bodies");
    Value emitters = value_key(&reader->top, "emitters");
    int number = 0;
    FOR_ITEMS (body, &bodies)
        pass(reader, &body, number++);
    FOR_ITEMS (emitter, &emitters)
        pass(reader, &emitter, number++);
}

/* An emitter's values see the time of birth. */
static void start_open(Start *start, Reader *reader, const Value *entry, const Group *group)
{
    const BodyNodes *body = &reader->scene->body;
    start->names[0] = (Name){"i", .node = body->index};
    start->names[1] = (Name){"t", .node = graph_input(reader->graph, FIELD_BIRTH, TRAIT_BODY)};
    start->scope = (Scope){&reader->constants, .names = {start->names, 1 + is_emitter(entry)}};
    start->columns = (Scope){.outer = &start->scope};
    start->properties = (Scope){.outer = &start->columns};
    start->draws = (Draws){random_mix_text(random_mix(reader->seed, 1), group->name),
                           reader->scene->draw, body->index};
    if (!group->is_numbered)
        start->names[0].node = start->draws.index = NODE_ZERO;
    start->setting = setting_of(reader, &start->properties);
    start->setting.draws = &start->draws;
    start->setting.owner = entry;
    start->setting.columns = group->file ? &group->file->values : NULL;
    start->setting.advice =
        "; a starting value sees only i, the \"parameters\" and the body's \"properties\"";
}

static void outline_measures(Reader *reader, Value *entry, int number)
{
    entry->table = entry->key->table;
    Start start;
    start_open(&start, reader, entry, &reader->model->groups.items[number]);
    start.scope.outer = &reader->property_names; /* As they change. */
    start.setting.is_trial = true;
    read_laws(&start.setting, entry, number);
}

static int property_field(Reader *reader, const Value *entry)
{
    Model *model = reader->model;
    int index = names_index(&reader->properties, entry->name);
    if (index < model->properties.count)
        return model->first_property_field + index;
    const Name *other = scope_find(&reader->constants, entry->name);
    if (other && name_is_table(other))
        value_fail(entry, "a table and a property cannot share a name");
    LIST_PUSH(reader->arena, model->properties, names_check_new(reader, entry));
    return scene_add_fields(reader->scene, 1);
}

static void outline_group(Reader *reader, Value *entry, int number)
{
    value_open(entry);
    value_exclude(entry, "mass", "density");
    Group group = {.count = NODE_ONE, .is_numbered = is_emitter(entry)};
    Value name = value_key(entry, "name"), count = value_key(entry, "count");
    if (name.json)
        group.name = value_name(&name, value_text(&name, ""));
    else
        group.name = arena_format(reader->arena, "%s%d", is_emitter(entry) ? "emitter" : "body",
                                  entry->index + 1);
    if (is_emitter(entry))
        group.emitter = read_emitter(reader, entry);
    if (count.json) {
        group.count = read_plan_value(reader, &count);
        group.is_numbered = true;
    }
    read_body_file(reader, entry, &group, number);
    for (int index = 0; group.file && index < group.file->properties.names.count; index++) {
        const Name *column = &group.file->properties.names.items[index];
        Value place = {entry->document, .parent = entry, .name = column->text};
        if (!scope_find(&reader->refusals, column->text))
            LIST_PUSH(reader->arena, group.property_fields, property_field(reader, &place));
    }
    Value properties = value_key(entry, "properties");
    FOR_ITEMS (property, &properties)
        LIST_PUSH(reader->arena, group.property_fields, property_field(reader, &property));
    Value fixed = value_key(entry, "fixed");
    group.is_fixed = fixed.json && value_flag(&fixed);
    Value solid = value_key(entry, "solid");
    group.is_solid = value_flag(&solid);
    group.is_scripted = group.is_fixed || value_key(entry, "path").json != NULL;
    if (group.is_fixed)
        value_exclude(entry, "fixed", "path");
    reader->model->groups.items[number] = group;
    reader->model->groups.count = number + 1;
}

void read_body_outlines(Reader *reader)
{
    reader->model->first_property_field = reader->scene->field_count;
    /* A list that grew would leave its smaller copies in the arena, and there can be a million. */
    int count = cJSON_GetArraySize(value_key(&reader->top, "bodies").json) +
                cJSON_GetArraySize(value_key(&reader->top, "emitters").json);
    reader->model->groups.items = ARENA_NEW(reader->arena, Group, count);
    for_each_group(reader, outline_group);
    if (!reader->model->groups.count)
        value_fail(&reader->top,
                   "a scenario needs at least one body or emitter, such as \"bodies\": [{}]");
    FOR_EACH (group, reader->model->groups)
        if (group->is_scripted && !reader->scene->path_field)
            path_add_fields(reader->scene);
    selection_index_names(reader);
    names_add_properties(reader);
    for_each_group(reader, outline_measures);
    names_add_body(reader);
}

static NodeList read_starting_values(Reader *reader, const Value *entry, Group *group,
                                     Arena *scratch)
{
    Start start;
    start_open(&start, reader, entry, group);
    const Setting *setting = &start.setting;
    NodeList values = {0};
    Value properties = value_key(entry, "properties");
    body_file_add_properties(reader, group, &start.properties, &start.columns);
    /* Each may use those above it. Its own name, or a later one, still means the parameter. */
    FOR_ITEMS (property, &properties)
        scope_add(scratch, &start.properties, property.name, read_scalar(setting, &property));

    Node fields[FIELD_END + 1];
    memcpy(fields + FIELD_POSITION, read_vector_key(setting, entry, "position").axes,
           sizeof(NodeVector));
    memcpy(fields + FIELD_VELOCITY, read_velocity(setting, entry).axes, sizeof(NodeVector));
    body_file_place(group, fields);
    Value velocity = value_key(entry, "velocity");
    for (int field = FIELD_VELOCITY; group->is_fixed && field < FIELD_MASS; field++)
        require(
            reader, &velocity, node_not(reader->graph, fields[field]), NODE_ABSENT,
            "a fixed body never moves; for one at a steady velocity, give it a \"path\" instead");
    read_measures(setting, entry, group->laws, fields + FIELD_MASS);
    fields[FIELD_END] = read_scalar_key(setting, entry, "lifetime");
    group->least_lifetime = graph_value(reader->graph, fields[FIELD_END]);

    for (int field = FIELD_POSITION; field <= FIELD_END; field++)
        LIST_PUSH(scratch, values, fields[field]);
    FOR_EACH (property, start.properties.names)
        LIST_PUSH(scratch, values, property->node);
    group->has_rail = read_rail(setting, entry, scratch, &values);
    if (group->has_rail && group->is_scripted)
        value_exclude(entry, "rail", group->is_fixed ? "fixed" : "path");
    return values;
}

static void compile_start(Reader *reader, Group *group, NodeList values)
{
    FOR_EACH (node, values) {
        if (!graph_is_constant(reader->graph, *node)) {
            group->program =
                program_compile(reader->arena, reader->graph, values.items, values.count, 0);
            return;
        }
    }
    double *constants = ARENA_NEW(reader->arena, double, values.count);
    for (int index = 0; index < values.count; index++)
        constants[index] = graph_value(reader->graph, values.items[index]);
    group->constants = constants;
}

static void read_path(Reader *reader, Value *entry, int number)
{
    Group *group = &reader->model->groups.items[number];
    if (!group->is_scripted)
        return;
    entry->table = entry->key->table;
    if (group->is_fixed) {
        group->path = path_of_fixed_body(reader->scene);
        return;
    }
    static const char reason[] = "is not available in a path, which decides the velocity";
    Name refused[] = {{"vx", .refusal = reason},
                      {"vy", .refusal = reason},
                      {"vz", .refusal = reason},
                      {"speed", .refusal = reason}};
    Scope scope = {&reader->motion, .names = {refused, 4}};
    Setting setting = setting_of(reader, &scope);
    setting.applies = NODE_ZERO; /* A value that is not finite shows up in the motion. */
    setting.group = &number;
    Value path = value_key(entry, "path");
    NodeVector offset = read_vector(&setting, &path);
    selection_check_properties(reader, &path,
                               (Selection){.audience = {.groups = &number, .group_count = 1}},
                               (NodeList){offset.axes, 3});
    graph_substitute(reader->graph, (NodeList){offset.axes, 3},
                     (NodeList){reader->scene->varying.of, MEASURE_COUNT}, group->laws.of);
    group->path = path_create(reader->scene, offset);
}

/* A group keeps what it needs of its formulas, so a million bodies leave the graph small. */
static void start_group(Reader *reader, Value *entry, int number)
{
    Scene *scene = reader->scene;
    Group *group = &reader->model->groups.items[number];
    int mark = reader->graph->count, shared_count = scene->requirements.count;
    entry->table = entry->key->table;
    NodeList values = read_starting_values(reader, entry, group, &reader->scratch);
    for (int index = shared_count; index < scene->requirements.count; index++) {
        const Requirement *own = &scene->requirements.items[index];
        LIST_PUSH(reader->arena, group->demands, *own);
        LIST_PUSH(&reader->scratch, values, own->holds);
        LIST_PUSH(&reader->scratch, values, own->value == NODE_ABSENT ? NODE_ZERO : own->value);
    }
    compile_start(reader, group, values);
    scene->requirements.count = shared_count;
    graph_rewind(reader->graph, mark);
    if (number % 64 == 63)
        arena_free(&reader->scratch);
}

void read_body_starts(Reader *reader)
{
    for_each_group(reader, start_group);
    for_each_group(reader, read_path);
}
