#include "dynamics/limit.h"

#include "base/tolerances.h"
#include "dynamics/contact.h"
#include "formula/derivative.h"
#include "formula/parser.h"

#include <assert.h>

/* The derivatives of three nodes by one part of the velocity. */
static NodeVector by_velocity(Graph *graph, NodeVector nodes, int axis)
{
    Node rates[FIELD_MASS] = {0};
    rates[FIELD_VELOCITY + axis] = NODE_ONE;
    derivative_take(graph, nodes.axes, 3, rates, FIELD_MASS, nodes.axes);
    return nodes;
}

static Node applies_on(Graph *graph, const Limit *limit, const Watch *watch, Node side)
{
    Node condition = watch->value;
    FOR_EACH (equality, watch->equalities) { /* As it is, not as a plain step replays it. */
        Node forced = graph_input(graph, equality->field, TRAIT_BODY);
        graph_substitute(graph, (NodeList){&condition, 1}, (NodeList){&forced, 1},
                         &(Node){NODE_ZERO});
    }
    Node edge = limit->edge, sides[] = {side, NODE_ZERO, node_negate(graph, side)}, is_true[3];
    for (int index = 0; index < 3; index++) {
        is_true[index] = condition;
        graph_substitute(graph, (NodeList){&is_true[index], 1}, (NodeList){&edge, 1},
                         &sides[index]);
    }
    Node applies =
        node_when(graph, node_or(graph, is_true[0], is_true[1]), node_not(graph, is_true[2]));
    /* The body is just inside any other edge of the condition that holds it. */
    FOR_EACH (other, watch->limits) {
        Node state = graph_input(graph, other->state_field, TRAIT_BODY);
        Node outside = graph_input(graph, other->side_field, TRAIT_BODY);
        Node piece = node_select(graph, state, node_negate(graph, outside), other->edge);
        graph_substitute(graph, (NodeList){&applies, 1}, (NodeList){&(Node){other->edge}, 1},
                         &piece);
    }
    return applies;
}

/* A switch within the edge, or elsewhere in the condition, flips only in an instant, as any other
 * does. One in the velocity follows its operands, as it is asked about the far side of the edge. */
static void hold_switches(Graph *graph, NodeList roots, Guards guards, bool holds_velocity)
{
    for (int index = guards.count - 1; index >= 0; index--) {
        Guard guard = guards.items[index];
        Node held =
            graph_apply(graph, OP_HOLD, graph_input(graph, guard.input, 0), guard.source, 0);
        if (holds_velocity || !guard.reads_velocity)
            graph_substitute(graph, roots, (NodeList){&guard.source, 1}, &held);
    }
}

NodeList limit_roots(const Scene *scene, const Limit *limit, const Watch *watch, Guards guards)
{
    enum { SET = 6, RESPONSE = SET + 3, APPLIES = RESPONSE + 9, COUNT };
    static_assert(sizeof(Edge) == COUNT * sizeof(double), "the roots fill an Edge");
    Graph *graph = scene->graph;
    BodyNodes body = scene->body;
    GraphNode edge = graph->nodes[limit->edge];
    Node *roots = ARENA_NEW(graph->arena, Node, COUNT);
    Node side = graph_input(graph, limit->side_field, TRAIT_BODY);
    Node rate = roots[0] = node_subtract(graph, edge.operands[0], edge.operands[1]);
    if (!graph_reads(graph, rate, TRAIT_VELOCITY))
        rate = body_rate_of(graph, &body, rate, (NodeVector){0});
    roots[1] = rate;
    roots[2] = body_rate_of(graph, &body, rate, (NodeVector){0});
    NodeVector normal;
    FOR_AXES (axis) {
        roots[3 + axis] = normal.axes[axis] =
            by_velocity(graph, (NodeVector){{rate}}, axis).axes[0];
        roots[SET + axis] = limit->set.axes[axis];
        NodeVector column = by_velocity(graph, limit->set, axis);
        FOR_AXES (row)
            roots[RESPONSE + 3 * axis + row] = column.axes[row];
    }
    roots[APPLIES] = applies_on(graph, limit, watch, side);
    hold_switches(graph, (NodeList){roots, SET}, guards, true);
    hold_switches(graph, (NodeList){roots + APPLIES, 1}, guards,
                  graph_reads(graph, limit->edge, TRAIT_VELOCITY));

    /* DS and the condition are taken just beyond the edge, wherever a stage has put the body. */
    Node share = graph_constant(graph, LIMIT_OVERSHOOT), least = graph_constant(graph, LEAST_SPEED);
    Node length = nodes_length(graph, normal);
    Node overshoot = FORMULA(graph, "side * (share * (speed + peak_speed) + least)", side, share,
                             body.speed, body.peak_speed, least);
    Node shift = FORMULA(graph, "(overshoot - rate / length) / length", overshoot, rate, length);
    NodeVector beyond = nodes_add_scaled(graph, body.velocity, normal, shift);
    graph_substitute(graph, (NodeList){roots + RESPONSE, COUNT - RESPONSE},
                     (NodeList){body.velocity.axes, 3}, beyond.axes);
    return (NodeList){roots, COUNT};
}

Edge limit_measure(const WorldLimit *limit, const double *record)
{
    union {
        Edge edge;
        double values[sizeof(Edge) / sizeof(double)];
    } found;
    program_evaluate(limit->program, record, found.values);
    return found.edge;
}

static Vec3 respond(const Vec3 *columns, Vec3 change)
{
    Vec3 sum = vec3_add_scaled(vec3_scale(columns[0], change.x), columns[1], change.y);
    return vec3_add_scaled(sum, columns[2], change.z);
}

double limit_leak(const Edge *edge)
{
    return vec3_dot(edge->normal, respond(edge->response, edge->normal)) /
           vec3_dot(edge->normal, edge->normal);
}

/* The change along d that takes `excess` off the part along n. */
static Vec3 cancel(const Edge *edge, double excess)
{
    Vec3 jump = vec3_sub(edge->normal, respond(edge->response, edge->normal));
    return vec3_scale(jump, -excess / vec3_dot(edge->normal, jump));
}

/* What endless jumps leave of a change in velocity: ((I + DS) / 2)^n for a large n. A bounce that
 * also sets vx to 0.9 vx holds the body still along x too. */
static Vec3 left_by_jumps(const Edge *edge, Vec3 change)
{
    Vec3 power[3] = {{0.5, 0, 0}, {0, 0.5, 0}, {0, 0, 0.5}};
    FOR_AXES (axis)
        power[axis] = vec3_add_scaled(power[axis], edge->response[axis], 0.5);
    for (int squaring = 0; squaring < 16; squaring++) {
        const Vec3 last[3] = {power[0], power[1], power[2]};
        FOR_AXES (axis)
            power[axis] = respond(last, last[axis]);
    }
    return respond(power, change);
}

void limit_place(const WorldLimit *limit, double *record)
{
    Edge edge = limit_measure(limit, record);
    if (limit->is_in_position) {
        double step = -edge.distance / vec3_dot(edge.normal, edge.normal);
        Vec3 position = vec3_add_scaled(vec3_read(record + FIELD_POSITION), edge.normal, step);
        vec3_write(record + FIELD_POSITION, position);
        edge = limit_measure(limit, record);
    }
    Vec3 velocity = vec3_add(vec3_read(record + FIELD_VELOCITY), cancel(&edge, edge.rate));
    vec3_write(record + FIELD_VELOCITY, velocity);
}

static bool holds_lane(const Tile *tile, const WorldLimit *limit, int lane)
{
    return tile->columns[limit->limit->state_field][lane] == LIMIT_HELD;
}

/* A surface takes up the part of a limit's push that is across it. The rest must do as much. */
static Vec3 along_supports(const Tile *tile, int lane, const Edge *edge, Vec3 push)
{
    Corner corner = contact_corner(tile, lane);
    Vec3 along = corner_free_part(&corner, push);
    double share = vec3_dot(edge->normal, along) / vec3_dot(edge->normal, push);
    return share > PARALLEL_ANGLE ? vec3_scale(along, 1 / share) : push;
}

/* Returns the limit's margin: how hard the forces push against it. */
static double push_lane(Tile *tile, const WorldLimit *limit, int lane, Vec3s accelerations)
{
    tile_read(tile, lane, tile->record);
    Edge edge = limit_measure(limit, tile->record);
    Vec3 applied = vec3_load(accelerations, lane);
    Vec3 kept = limit->is_in_position ? left_by_jumps(&edge, applied) : applied;
    Vec3 held = cancel(&edge, edge.drift + vec3_dot(edge.normal, kept));
    kept = vec3_add(kept, along_supports(tile, lane, &edge, held));
    vec3_store(accelerations, lane, kept);
    if (limit->guard >= 0)
        tile->margins[tile->world->first_guard_margin + limit->guard][lane] = 1;
    double push = (edge.drift + vec3_dot(edge.normal, applied)) / vec3_length(edge.normal);
    return edge.applies == 1 ? tile->record[limit->limit->side_field] * push + tile_slack(applied)
                             : -1;
}

void limit_push(Tile *tile, bool in_position, Vec3s accelerations)
{
    const World *world = tile->world;
    for (int index = 0; index < world->limits.count; index++)
        for (int lane = 0; lane < tile->count; lane++)
            if (world->limits.items[index].is_in_position == in_position &&
                holds_lane(tile, &world->limits.items[index], lane))
                tile->margins[world->first_limit_margin + index][lane] =
                    push_lane(tile, &world->limits.items[index], lane, accelerations);
}

void limit_project(Tile *tile)
{
    FOR_EACH (limit, tile->world->limits) {
        for (int lane = 0; lane < tile->count; lane++) {
            if (!holds_lane(tile, limit, lane))
                continue;
            tile_read(tile, lane, tile->record);
            limit_place(limit, tile->record);
            tile_write(tile, lane, tile->record);
        }
    }
}
