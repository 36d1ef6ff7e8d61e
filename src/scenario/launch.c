/* How bodies set out: an emitter's schedule, a velocity as a speed and a direction, and a rail. */
#include "scenario/sections.h"

#include "laws/interaction.h"
#include "laws/rail.h"
#include "scenario/formulas.h"

const Emitter *read_emitter(Reader *reader, const Value *entry)
{
    Emitter *emitter = ARENA_NEW(reader->arena, Emitter, 1);
    emitter->rate = read_plan_key(reader, entry, "rate");
    emitter->from = read_plan_key(reader, entry, "from");
    emitter->until = read_plan_key(reader, entry, "until");
    if (FORMULA(reader->graph, "until < from", emitter->until, emitter->from) == NODE_ONE)
        value_fail(entry, "\"until\" is before \"from\", so its rate would emit nothing");
    Value bursts = value_key(entry, "bursts");
    FOR_ITEMS (item, &bursts) {
        value_open(&item);
        Burst burst;
        burst.time = read_plan_key(reader, &item, "time");
        burst.count = read_plan_key(reader, &item, "count");
        LIST_PUSH(reader->arena, emitter->bursts, burst);
    }
    if (emitter->rate == NODE_ABSENT && !emitter->bursts.count)
        value_fail(entry, "an emitter needs a \"rate\" or \"bursts\"");
    return emitter;
}

/* Exact at multiples of 90 degrees, so that a vertical launch has no sideways speed. */
static Node sine(Graph *graph, Node angle)
{
    return FORMULA(graph, "angle % 180 ? sin(angle * deg) : 0", angle);
}

static Node cosine(Graph *graph, Node angle)
{
    return FORMULA(graph, "angle % 180 == 90 ? 0 : cos(angle * deg)", angle);
}

/* `level` and `across` in the proportions of an angle between them. */
static NodeVector turn(Graph *graph, NodeVector level, NodeVector across, Node angle)
{
    NodeVector part = nodes_scale(graph, level, cosine(graph, angle));
    return nodes_add_scaled(graph, part, across, sine(graph, angle));
}

static NodeVector read_direction(const Setting *setting, const Value *launch)
{
    const Scene *scene = setting->reader->scene;
    value_exclude(launch, "direction", "elevation");
    value_exclude(launch, "direction", "azimuth");
    if (value_key(launch, "direction").json)
        return nodes_unit(scene->graph, read_vector_key(setting, launch, "direction"));
    NodeVector level =
        turn(scene->graph, scene->east, scene->north, read_scalar_key(setting, launch, "azimuth"));
    return turn(scene->graph, level, scene->up, read_scalar_key(setting, launch, "elevation"));
}

/* Equal areas of a sphere's cap lie between equal steps of height along its axis. */
static NodeVector scatter(const Setting *setting, const Value *launch, NodeVector axis, Node spread)
{
    Graph *graph = setting->reader->graph;
    Value draws = {launch->document, .parent = launch, .name = "cone"};
    Node share = read_formula(setting, &draws, "uniform(0, 1)");
    draws.name = "turn";
    Node angle = read_formula(setting, &draws, "uniform(0, 360)");
    Node drop = FORMULA(graph, "share * 2 * sin(spread * deg / 2)^2", share, spread);

    Node x = axis.axes[0];
    NodeVector other = nodes_select(graph, FORMULA(graph, "abs(x) < 0.9", x),
                                    (NodeVector){{NODE_ONE, 0, 0}}, (NodeVector){{0, NODE_ONE, 0}});
    NodeVector first = nodes_unit(graph, nodes_cross(graph, axis, other));
    NodeVector outward = turn(graph, first, nodes_cross(graph, axis, first), angle);
    NodeVector along = nodes_scale(graph, axis, node_subtract(graph, NODE_ONE, drop));
    return nodes_add_scaled(graph, along, outward, FORMULA(graph, "sqrt(drop * (2 - drop))", drop));
}

NodeVector read_velocity(const Setting *setting, const Value *body)
{
    Value velocity = value_key(body, "velocity");
    if (!cJSON_IsObject(velocity.json))
        return read_vector(setting, &velocity);
    value_open(&velocity);
    NodeVector direction = read_direction(setting, &velocity);
    Node spread = read_scalar_key(setting, &velocity, "spread");
    if (spread != NODE_ZERO)
        direction = scatter(setting, &velocity, direction, spread);
    return nodes_scale(setting->reader->graph, direction,
                       read_scalar_key(setting, &velocity, "speed"));
}

static const Key rail_rows[] = {
    {"length", KEY_SCALAR, .required = true, .range = RANGE_POSITIVE, .unit = "m",
     .help = "How far the body goes before it is free."},
    {"elevation", KEY_SCALAR, .unit = "degrees", .fallback = "0", .help = "Above the horizontal."},
    {"azimuth", KEY_SCALAR, .unit = "degrees", .fallback = "0",
     .help = "From +x, anticlockwise about up."},
    {"direction", KEY_VECTOR, .range = RANGE_NOT_ZERO, .help = "In place of the two angles."},
    {0},
};

const KeyTable rail_keys = {
    "rail",
    "A straight, frictionless launch rail, on which the body cannot slide back.",
    .keys = rail_rows,
};

bool read_rail(const Setting *setting, const Value *body, Arena *arena, NodeList *values)
{
    Scene *scene = setting->reader->scene;
    Graph *graph = scene->graph;
    Value rail = value_key(body, "rail");
    if (!rail.json || setting->reader->document.failed)
        return false;
    value_open(&rail);
    if (!scene->rail_field)
        scene->rail_field = scene_add_fields(scene, RAIL_FIELD_COUNT);
    NodeVector direction = read_direction(setting, &rail);
    NodeVector start = {{values->items[0], values->items[1], values->items[2]}};
    Node length = read_scalar_key(setting, &rail, "length");
    LIST_PUSH(arena, *values, graph_constant(graph, RAIL_HELD));
    FOR_AXES (axis)
        LIST_PUSH(arena, *values, direction.axes[axis]);
    LIST_PUSH(arena, *values, node_add(graph, nodes_dot(graph, start, direction), length));
    return true;
}

static void refuse_rails_among(Reader *reader, Audience bodies)
{
    int count = bodies.groups ? bodies.group_count : reader->model->groups.count;
    for (int index = 0; index < count; index++) {
        const Group *group =
            &reader->model->groups.items[bodies.groups ? bodies.groups[index] : index];
        if (group->has_rail)
            value_fail(
                &reader->top,
                "\"%s\" has a \"rail\", which cannot bear the blows of a rod, a rigid rope or "
                "a collision; give the rope a \"stiffness\", or leave the body out of "
                "\"collisions\"",
                group->name);
    }
}

void check_rails(Reader *reader)
{
    FOR_EACH (bond, reader->scene->interactions->bonds) {
        if (bond->is_rigid && reader->scene->rail_field) {
            refuse_rails_among(reader, bond->some);
            refuse_rails_among(reader, bond->others);
        }
    }
}
