/* Inverse-square attraction to a fixed point: a = GM / d^2. */
#include "base/tolerances.h"
#include "formula/parser.h"
#include "laws/force.h"

typedef struct {
    NodeVector center;
    Node strength, min_distance, max_distance;
} Attractor;

static const Key keys[] = {
    {KEY_OF(Attractor, center), .unit = "m", .help = "The point that attracts."},
    {KEY_OF(Attractor, strength), .required = true, .unit = "m^3/s^2",
     .help = "G times the attracting mass. A negative one repels."},
    {KEY_OF(Attractor, min_distance), .range = RANGE_NOT_NEGATIVE, .unit = "m", .fallback = "0",
     .help = "Nearer than this, the pull grows no stronger."},
    {KEY_OF(Attractor, max_distance), .range = RANGE_POSITIVE, .unit = "m", .fallback = "unlimited",
     .help = "Farther than this, the pull grows no weaker."},
    {0},
};

Node force_clamp_distance(Graph *graph, Node d, Node min_distance, Node max_distance)
{
    return FORMULA(graph,
                   "min_distance && d < min_distance ? min_distance :"
                   "max_distance < 1/0 && d > max_distance ? max_distance : d",
                   d, min_distance, max_distance);
}

/* Beyond a limit the pull is constant, so the potential goes on along its tangent. */
Node force_inverse_square_potential(Graph *graph, Node strength, Node d, Node clamped)
{
    return FORMULA(graph, "clamped ? strength / clamped * ((d - clamped) / clamped - 1) : 0",
                   strength, d, clamped);
}

/* Within its core, of radius c, the pull is a spring of frequency w. A body there that is too slow
 * ever to leave, v^2 + w^2 d^2 < w^2 c^2, is damped critically, and so comes to rest. */
static Node capture_rate(Scene *scene, const Attractor *given, Node c, Node d)
{
    Graph *graph = scene->graph;
    Node w2 =
        FORMULA(graph, "strength / (min_distance^2 * c)", given->strength, given->min_distance, c);
    return FORMULA(graph, "c && w2 > 0 && speed^2 < w2 * (c^2 - d^2) ? -2 * sqrt(w2) : 0", c, w2,
                   scene->body.speed, d);
}

/* The pull changes in the time that the body takes to move by its own distance from the centre. */
static Node squared_turning(const Scene *scene, NodeVector inward, Node min_distance)
{
    Graph *graph = scene->graph;
    NodeVector closing;
    FOR_AXES (axis)
        closing.axes[axis] = body_rate_of(graph, &scene->body, inward.axes[axis], (NodeVector){0});
    Node room = graph_apply(graph, OP_LARGER, nodes_dot(graph, inward, inward),
                            node_power(graph, min_distance, 2), 0);
    return node_divide(graph, nodes_dot(graph, closing, closing), room);
}

/* The pull is a formula, so that the kinks at the two distances are located like any others. */
static bool prepare(Scene *scene, Force *force, Error *error)
{
    (void)error;
    Graph *graph = scene->graph;
    Attractor given = *FORCE_KEYS(force, Attractor);
    force->center = arena_copy(graph->arena, &given.center, 1, sizeof given.center);
    NodeVector inward = nodes_subtract(graph, given.center, scene->body.position);
    Node d = nodes_length(graph, inward);
    Node clamped = force_clamp_distance(graph, d, given.min_distance, given.max_distance);
    force->potential = node_multiply(
        graph, scene->body.mass, force_inverse_square_potential(graph, given.strength, d, clamped));
    /* A pull that kept its size to the very centre would shake a damped body ever faster as it
     * settled there. It fades within a tiny core instead. */
    Node core = node_multiply(graph, graph_constant(graph, ATTRACTOR_CORE), given.min_distance);
    Node reach = FORMULA(graph, "core ? max(d, core) : d", d, core);
    Node pull = FORMULA(graph, "strength / (clamped^2 * reach)", given.strength, clamped, reach);
    force->turning =
        node_when(graph, force->weight, squared_turning(scene, inward, given.min_distance));
    NodeVector acceleration = nodes_scale(graph, inward, node_select(graph, d, pull, NODE_ZERO));
    if (scene->is_continuous)
        acceleration = nodes_add_scaled(graph, acceleration, scene->body.velocity,
                                        capture_rate(scene, &given, core, d));
    force_set_vector(graph, force, acceleration);
    return true;
}

const ForceLaw law_of_attractor = {
    {"attractor", "An acceleration of strength / distance^2 towards a centre; zero at the centre.",
     .keys = keys},
    .kernel = force_add_acceleration,
    .prepare = prepare,
};
