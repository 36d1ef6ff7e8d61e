/* Whatever must be exact near the origin is worked out as a change from its value there, so that it
 * is rounded as the position is, and not as the Earth's radius. See docs/theory.md. */
#include "laws/earth.h"

#include "formula/parser.h"

static const double WGS84_RADIUS = 6378137, WGS84_FLATTENING = 1 / 298.257223563;
static const double EARTH_GM = 3.986004418e14, EARTH_J2 = 1.08262982e-3, EARTH_SPIN = 7.292115e-5;

/* The ellipsoid, and the origin on it. A normal at the latitude with sine s meets the axis
 * N = a / W below the surface, where W = sqrt(1 - e2 s^2). That point is e2 N s south of the
 * centre. */
typedef struct {
    Graph *graph;
    NodeVector position;
    Node a, e2, j2;
    Node s0, c0, W0, N0;
    Node D0;            /* N0 + the origin's altitude. */
    NodeVector pole;    /* Along the axis, northward. */
    NodeVector outward; /* From the axis, through the origin's meridian. */
    NodeVector origin;  /* From the centre. */
} Figure;

static Figure figure_of(const Scene *scene, EarthSite site)
{
    Graph *graph = scene->graph;
    Figure own = {graph, scene->body.position, .a = site.radius};
    if (site.radius == NODE_ABSENT) {
        own.a = graph_constant(graph, WGS84_RADIUS);
        own.e2 = graph_constant(graph, WGS84_FLATTENING * (2 - WGS84_FLATTENING));
        own.j2 = graph_constant(graph, EARTH_J2);
    }
    own.s0 = FORMULA(graph, "sin(latitude * deg)", site.latitude);
    own.c0 = FORMULA(graph, "abs(latitude) == 90 ? 0 : cos(latitude * deg)", site.latitude);
    own.W0 = FORMULA(graph, "e2 ? sqrt(1 - e2 * s0^2) : 1", own.e2, own.s0);
    own.N0 = node_divide(graph, own.a, own.W0);
    own.D0 = node_add(graph, own.N0, site.altitude);
    own.pole = (NodeVector){{0, own.c0, own.s0}};
    own.outward = (NodeVector){{0, node_negate(graph, own.s0), own.c0}};
    own.origin = nodes_add_scaled(graph, (NodeVector){{0, 0, own.D0}}, own.pole,
                                  FORMULA(graph, "e2 ? -e2 * N0 * s0 : 0", own.e2, own.N0, own.s0));
    return own;
}

/* The line to the body from a point of the axis, `shift` south of where the origin's normal meets
 * it. With the right shift it is the body's own normal. */
typedef struct {
    NodeVector line;
    Node length;
    Node growth; /* length - D0 */
    Node ds;     /* The sine of its latitude, less s0. */
} Plumb;

static Plumb plumb_from(const Figure *figure, Node shift)
{
    Graph *graph = figure->graph;
    Node D0 = figure->D0;
    NodeVector d = nodes_add_scaled(graph, figure->position, figure->pole, shift);
    Node square = nodes_dot(graph, d, d), z = d.axes[2], along = nodes_dot(graph, d, figure->pole);
    Node excess = FORMULA(graph, "2 * D0 * z + square", D0, z, square);
    Plumb plumb = {d, .length = FORMULA(graph, "sqrt(D0^2 + excess)", D0, excess)};
    plumb.line.axes[2] = node_add(graph, D0, z);
    plumb.growth = FORMULA(graph, "excess / (length + D0)", excess, plumb.length, D0);
    plumb.ds = FORMULA(graph, "(along - s0 * growth) / length", along, figure->s0, plumb.growth,
                       plumb.length);
    return plumb;
}

/* The ellipsoid's normal at the latitude with sine s0 + ds. */
typedef struct {
    Node s, W, dN, shift;
} Normal;

static Normal normal_at(const Figure *figure, Node ds)
{
    Graph *graph = figure->graph;
    Node e2 = figure->e2, s0 = figure->s0, N0 = figure->N0, s = node_add(graph, s0, ds);
    Node W = FORMULA(graph, "sqrt(1 - e2 * s^2)", e2, s);
    Node dN = FORMULA(graph, "N0 * e2 * ds * (s + s0) / (W * (W + W0))", N0, e2, ds, s, s0, W,
                      figure->W0);
    return (Normal){s, W, dN, FORMULA(graph, "e2 * (N0 * ds + dN * s)", e2, N0, ds, dN, s)};
}

/* The first guess is all but exact at the origin's altitude. One step of Newton's method on
 * ds = plumb(normal(ds)).ds brings the altitude to rounding, and the normal within 1e-11 radians.
 */
static Normal find_normal(const Figure *figure)
{
    Graph *graph = figure->graph;
    Node e2 = figure->e2, N0 = figure->N0;
    if (e2 == NODE_ZERO)
        return (Normal){.W = NODE_ONE};
    Node along = nodes_dot(graph, figure->position, figure->pole);
    Node shift = FORMULA(graph, "e2 * N0 / (D0 - e2 * N0) * along", e2, N0, figure->D0, along);
    Node guess = plumb_from(figure, shift).ds;
    Normal normal = normal_at(figure, guess);
    Plumb plumb = plumb_from(figure, normal.shift);
    Node lever = FORMULA(graph, "W * W * W * length", normal.W, plumb.length);
    return normal_at(figure,
                     FORMULA(graph, "guess + (ds - guess) * lever / (lever - e2 * a * (1 - s^2))",
                             guess, plumb.ds, lever, e2, figure->a, normal.s));
}

/* `across` and `out` are the body's distances east of the origin's meridian plane, and from the
 * axis within it. Each half of the Earth has its own atan2(), whose cut lies far within the other
 * half. So the only jump is a switch, at the date line, and can be located. */
static Node longitude_of(Graph *graph, Node longitude, Node across, Node out)
{
    Node sum = FORMULA(
        graph,
        "longitude + (out < 0 ? 180 + atan2(-across, -out) / deg : atan2(across, out) / deg)",
        longitude, across, out);
    return FORMULA(graph, "sum + 360 * floor((180 - sum) / 360)", sum);
}

/* Level motion has the radii of curvature N + h to the east and M + h to the north, where
 * N - M = N e2 c^2 / W^2. Its part along the axis is c times its part to the north, so the poles
 * need no care. */
static Node curve_of(const Scene *scene, const Figure *figure, Normal normal, Node length)
{
    Graph *graph = figure->graph;
    NodeVector v = scene->body.velocity, up = scene->local_up;
    NodeVector level = nodes_add_scaled(graph, v, up, node_negate(graph, nodes_dot(graph, v, up)));
    Node square = nodes_dot(graph, level, level), axial = nodes_dot(graph, level, figure->pole);
    Node excess = FORMULA(graph, "e2 * a / (W * W * W)", figure->e2, figure->a, normal.W);
    return FORMULA(
        graph, "(square + (e2 ? excess * axial^2 / (length - excess * (1 - s^2)) : 0)) / length",
        square, figure->e2, excess, axial, length, normal.s);
}

static void place_body(Scene *scene, Earth *earth, const Figure *figure)
{
    Graph *graph = scene->graph;
    Normal normal = find_normal(figure);
    Plumb plumb = plumb_from(figure, normal.shift);
    earth->rise = node_subtract(graph, plumb.growth, normal.dN);
    earth->altitude = node_add(graph, earth->site.altitude, earth->rise);
    NodeVector up = scene->local_up =
        nodes_scale(graph, plumb.line, node_divide(graph, NODE_ONE, plumb.length));
    earth->curve = curve_of(scene, figure, normal, plumb.length);

    Node across = figure->position.axes[0], s0 = figure->s0, c0 = figure->c0;
    Node out = node_add(graph, node_multiply(graph, figure->D0, c0),
                        nodes_dot(graph, figure->position, figure->outward));
    Node c = FORMULA(graph, "hypot(across, out)", across, out);
    Node s = nodes_dot(graph, plumb.line, figure->pole);
    /* c - D0 c0 and s - D0 s0 are exactly 0 at the origin, and so is the angle from it. */
    Node sine = FORMULA(graph, "(s - D0 * s0) * c0 - (c - D0 * c0) * s0", s, c, s0, c0, figure->D0);
    earth->latitude = FORMULA(graph, "latitude + atan2(sine, c * c0 + s * s0) / deg",
                              earth->site.latitude, sine, s, c, s0, c0);
    earth->longitude = longitude_of(graph, earth->site.longitude, across, out);

    /* On the axis itself, east is that of the origin's meridian. */
    NodeVector level = {{FORMULA(graph, "c ? out / c : 1", c, out), 0, 0}};
    earth->east = nodes_add_scaled(graph, level, figure->outward,
                                   FORMULA(graph, "c ? -across / c : 0", c, across));
    earth->north = nodes_cross(graph, up, earth->east);
}

/* J2's part of the potential, at `point` from the centre. */
static Node bulge_potential(const Figure *figure, NodeVector point)
{
    Graph *graph = figure->graph;
    Node square = nodes_dot(graph, point, point), Z = nodes_dot(graph, point, figure->pole);
    Node GM = graph_constant(graph, EARTH_GM);
    return FORMULA(graph,
                   "j2 ? GM * j2 * a^2 * (1.5 * Z^2 / square - 0.5) / (square * sqrt(square)) : 0",
                   GM, figure->j2, figure->a, Z, square);
}

/* U = -GM / R + the bulge's part - |spin x point|^2 / 2, less its value at the origin. */
static Node potential_of(const Figure *figure, NodeVector point, NodeVector spin)
{
    Graph *graph = figure->graph;
    NodeVector sum = nodes_add_scaled(graph, point, figure->origin, NODE_ONE);
    Node R = nodes_length(graph, point), R0 = nodes_length(graph, figure->origin);
    Node excess = nodes_dot(graph, figure->position, sum), GM = graph_constant(graph, EARTH_GM);
    Node whirl =
        nodes_dot(graph, nodes_cross(graph, spin, figure->position), nodes_cross(graph, spin, sum));
    Node here = bulge_potential(figure, point), there = bulge_potential(figure, figure->origin);
    return FORMULA(graph, "GM * excess / (R * R0 * (R + R0)) + (here - there) - whirl / 2", GM,
                   excess, R, R0, here, there, whirl);
}

/* -grad U, as one part along `point` and one along the axis. */
static NodeVector gravity_of(const Figure *figure, NodeVector point, Node rate)
{
    Graph *graph = figure->graph;
    Node square = nodes_dot(graph, point, point), Z = nodes_dot(graph, point, figure->pole);
    Node GM = graph_constant(graph, EARTH_GM), inverse = node_divide(graph, NODE_ONE, square);
    Node pull = FORMULA(graph, "GM * inverse * sqrt(inverse)", GM, inverse);
    Node bulge =
        FORMULA(graph, "j2 ? 1.5 * j2 * a^2 * inverse : 0", figure->j2, figure->a, inverse);
    Node flattening =
        node_multiply(graph, bulge, FORMULA(graph, "1 - 5 * Z^2 * inverse", Z, inverse));
    Node radial = FORMULA(graph, "rate^2 - pull * (1 + flattening)", rate, pull, flattening);
    Node axial = node_multiply(graph, pull, bulge);
    axial = node_multiply(graph, FORMULA(graph, "-(rate^2 + 2 * axial)", rate, axial), Z);
    return nodes_add_scaled(graph, nodes_scale(graph, point, radial), figure->pole, axial);
}

void earth_create(Scene *scene, EarthSite site)
{
    Graph *graph = scene->graph;
    Earth *earth = ARENA_NEW(graph->arena, Earth, 1);
    Figure figure = figure_of(scene, site);
    Node rate = graph_constant(graph, site.rotates ? EARTH_SPIN : 0);
    earth->site = site;
    earth->radius = figure.a;
    earth->spin = nodes_scale(graph, figure.pole, rate);
    place_body(scene, earth, &figure);
    NodeVector point = nodes_add_scaled(graph, figure.origin, figure.position, NODE_ONE);
    scene->gravity = gravity_of(&figure, point, rate);
    earth->potential = potential_of(&figure, point, earth->spin);
    earth->node_count = graph->count;
    scene->earth = earth;
}

NodeVector earth_from_local(const Scene *scene, NodeVector local)
{
    Graph *graph = scene->graph;
    if (!scene->earth)
        return local;
    NodeVector sum = nodes_scale(graph, scene->earth->east, local.axes[0]);
    sum = nodes_add_scaled(graph, sum, scene->earth->north, local.axes[1]);
    return nodes_add_scaled(graph, sum, scene->local_up, local.axes[2]);
}

Node earth_altitude(const Scene *scene)
{
    return scene->earth ? scene->earth->altitude
                        : nodes_dot(scene->graph, scene->body.position, scene->up);
}
