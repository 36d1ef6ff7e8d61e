/* Drag, lift, buoyancy and added mass in a real gas or liquid. */
#include "base/memory.h"
#include "formula/parser.h"
#include "laws/earth.h"
#include "laws/force.h"
#include "laws/immersion.h"
#include "laws/medium.h"

typedef struct {
    Node medium, altitude, temperature, pressure, humidity, density, viscosity, sound_speed;
    NodeVector wind, spin_axis;
    Node buoyancy, added_mass, drag_coefficient, lift_coefficient;
} FluidKeys;

static const Key keys[] = {
    {KEY_AS(FluidKeys, medium, KEY_CHOICE), .choice = medium_choice,
     .help = "Supplies whichever of the density, viscosity and sound speed are left out."},
    {KEY_OF(FluidKeys, altitude), .unit = "m", .fallback = "0",
     .help = "For us1976, the height of the origin above sea level."},
    {KEY_OF(FluidKeys, temperature), .range = RANGE_POSITIVE, .unit = "K",
     .help = "For the medium air. Left out, 288.15."},
    {KEY_OF(FluidKeys, pressure), .range = RANGE_POSITIVE, .unit = "Pa",
     .help = "For the medium air: the pressure where the body is. Left out, 101325."},
    {KEY_OF(FluidKeys, humidity), .range = RANGE_SHARE,
     .help = "For the medium air: the relative humidity. Left out, 0."},
    {KEY_OF(FluidKeys, density), .range = RANGE_NOT_NEGATIVE, .unit = "kg/m^3",
     .help = "Needed unless there is a medium."},
    {KEY_OF(FluidKeys, viscosity), .range = RANGE_POSITIVE, .unit = "Pa s",
     .help = "The dynamic viscosity, which the Reynolds number needs."},
    {KEY_OF(FluidKeys, sound_speed), .range = RANGE_POSITIVE, .unit = "m/s",
     .help = "The speed of sound, which the Mach number needs."},
    {KEY_OF(FluidKeys, wind), .unit = "m/s", .help = "Velocity of the fluid."},
    {KEY_OF(FluidKeys, spin_axis), .help = "Lift acts along spin_axis x (v - wind)."},
    {KEY_AS(FluidKeys, buoyancy, KEY_FLAG), .fallback = "true",
     .help = "Whether the weight of the displaced fluid pushes the body up."},
    {KEY_OF(FluidKeys, added_mass), .range = RANGE_NOT_NEGATIVE, .fallback = "0.5",
     .help = "The share of the displaced fluid that adds to the body's inertia."},
    {KEY_OF(FluidKeys, drag_coefficient), .is_late = true,
     .help = "May use re, mach and airspeed. Left out, it is Clift and Gauvin's law for a sphere "
             "where there is a viscosity and a radius, and otherwise 0.47."},
    {KEY_OF(FluidKeys, lift_coefficient), .is_late = true, .fallback = "0",
     .help = "May use re, mach and airspeed."},
    {0},
};

/* The kernel's values. */
typedef struct {
    Vec3 wind, spin_axis, upthrust;
    double drag; /* Force for each unit of airspeed. */
    double lift; /* Force for each unit of spin_axis x u. */
} Fluid;

static Node airspeed_of(Scene *scene, const FluidKeys *fluid)
{
    return nodes_length(scene->graph,
                        nodes_subtract(scene->graph, scene->body.velocity, fluid->wind));
}

static Node reynolds_number(Scene *scene, const FluidKeys *fluid)
{
    Node airspeed = airspeed_of(scene, fluid);
    return FORMULA(scene->graph, "density * 2 * radius / viscosity * airspeed", fluid->density,
                   scene->body.radius, fluid->viscosity, airspeed);
}

static bool demand(Scene *scene, const Force *force, Node holds, const char *text, Error *error)
{
    Graph *graph = scene->graph;
    Requirement requirement = {holds, NODE_ABSENT,
                               .demand = arena_format(graph->arena, "%s: %s", force->place, text),
                               .audience = force->audience};
    return scene_require(scene, requirement, error);
}

static bool has_weather(const FluidKeys *fluid)
{
    return fluid->temperature != NODE_ABSENT || fluid->pressure != NODE_ABSENT ||
           fluid->humidity != NODE_ABSENT;
}

static bool take_from_medium(Scene *scene, Force *force, FluidKeys *fluid, Error *error)
{
    Graph *graph = scene->graph;
    Node height = node_add(graph, earth_altitude(scene), fluid->altitude);
    MediumState state =
        has_weather(fluid)
            ? medium_of_weather(graph, fluid->temperature, fluid->pressure, fluid->humidity)
            : medium_at(graph, (int)graph_value(graph, fluid->medium), height);
    fluid->density = fluid->density == NODE_ABSENT ? state.density : fluid->density;
    fluid->viscosity = fluid->viscosity == NODE_ABSENT ? state.viscosity : fluid->viscosity;
    fluid->sound_speed = fluid->sound_speed == NODE_ABSENT ? state.sound_speed : fluid->sound_speed;
    return demand(
        scene, force, node_select(graph, force->weight, state.is_in_range, NODE_ONE),
        has_weather(fluid)
            ? "the humidity needs more vapour than the whole pressure; the pressure is in Pa, and "
              "the temperature in K"
            : "the body is outside the range of us1976, which starts 5 km below sea level; "
              "end it with an event, or give the fluid a region",
        error);
}

static bool define(Scene *scene, Force *force, Scope *names, Error *error)
{
    Graph *graph = scene->graph;
    FluidKeys *fluid = FORCE_KEYS(force, FluidKeys);
    if (has_weather(fluid) && (fluid->medium == NODE_ABSENT ||
                               !medium_has_weather((int)graph_value(graph, fluid->medium))))
        return FAIL_INPUT(
            error,
            "%s: only the medium \"air\" has a \"temperature\", a \"pressure\" and a \"humidity\"",
            force->place);
    if (fluid->medium != NODE_ABSENT && !take_from_medium(scene, force, fluid, error))
        return false;
    if (fluid->altitude != NODE_ZERO &&
        (fluid->medium == NODE_ABSENT || !medium_varies((int)graph_value(graph, fluid->medium))))
        return FAIL_INPUT(error, "%s: only the medium \"us1976\" has an \"altitude\"",
                          force->place);
    if (fluid->altitude != NODE_ZERO && scene->earth)
        return FAIL_INPUT(error, "%s: \"earth\" gives the origin's \"altitude\"; leave it out here",
                          force->place);
    if (fluid->density == NODE_ABSENT)
        return FAIL_INPUT(error, "%s: a fluid needs a \"medium\" or a \"density\"", force->place);
    force->is_fluid = true;
    force->wind = fluid->wind;
    Node airspeed = airspeed_of(scene, fluid);
    Name re = {"re", .refusal = "needs the fluid to have a viscosity or a medium"};
    Name mach = {"mach", .refusal = "needs the fluid to have a sound_speed or a medium"};
    if (fluid->viscosity != NODE_ABSENT)
        re = (Name){"re", .node = reynolds_number(scene, fluid)};
    if (fluid->sound_speed != NODE_ABSENT)
        mach = (Name){"mach", .node = node_divide(graph, airspeed, fluid->sound_speed)};
    scope_add(graph->arena, names, "airspeed", airspeed);
    scope_define(graph->arena, names, re);
    scope_define(graph->arena, names, mach);
    Node q = FORMULA(graph, "0.5 * density * airspeed^2", fluid->density, airspeed);
    Name readings[] = {{"airspeed", .node = airspeed},
                       mach,
                       re,
                       {"density", .node = fluid->density},
                       {"q", .node = q}};
    for (int index = 0; index < COUNT_OF(readings); index++)
        LIST_PUSH(graph->arena, force->readings, readings[index]);
    return true;
}

/* The share of the body that is in this fluid, and not in one that takes precedence. */
static Node submerged_share(Scene *scene, const Force *force)
{
    Graph *graph = scene->graph;
    Node share = NODE_ONE, taken = NODE_ZERO;
    if (force->region)
        share = immersion_share(graph, force->region, scene->body.position, scene->body.volume);
    share = node_when(graph, force->applies, share);
    FOR_EACH (other, scene->forces) {
        Node overlap = other->displaces; /* 0 for those that are yet to be prepared. */
        if (force->region && other->region && overlap != NODE_ZERO)
            overlap = immersion_overlap(graph, force->region, other->region, overlap,
                                        scene->body.position, scene->body.volume);
        taken = node_add(graph, taken, overlap);
    }
    Node rest = node_subtract(graph, share, taken);
    if (taken == NODE_ZERO || share == NODE_ONE)
        return rest;
    /* Where two fluids have one surface, the rest is rounding noise. A switch at zero would keep
     * flipping there. */
    return FORMULA(graph, "rest > 1e-12 ? rest : 0", rest);
}

/* The drag coefficient times the airspeed, which is finite at rest. */
static Node drag_speed(Scene *scene, const FluidKeys *fluid)
{
    Graph *graph = scene->graph;
    Node airspeed = airspeed_of(scene, fluid);
    if (fluid->drag_coefficient != NODE_ABSENT)
        return node_select(graph, airspeed, node_multiply(graph, fluid->drag_coefficient, airspeed),
                           NODE_ZERO);
    if (fluid->viscosity == NODE_ABSENT)
        return FORMULA(graph, "0.47 * airspeed", airspeed);
    Node re = reynolds_number(scene, fluid);
    /* Clift and Gauvin (1970). The two powers of re share one logarithm. */
    return FORMULA(graph,
                   "radius && density ?"
                   "  12 * viscosity / (density * radius) * (1 + 0.15 * exp(0.687 * log(re)))"
                   "  + 0.42 * airspeed / (1 + 42500 * exp(-1.16 * log(re)))"
                   ": 0.47 * airspeed",
                   scene->body.radius, fluid->density, fluid->viscosity, re, airspeed);
}

static Node lift_factor(Scene *scene, const FluidKeys *fluid)
{
    Graph *graph = scene->graph;
    if (fluid->lift_coefficient == NODE_ZERO)
        return NODE_ZERO;
    NodeVector relative = nodes_subtract(graph, scene->body.velocity, fluid->wind);
    Node across = nodes_length(graph, nodes_cross(graph, fluid->spin_axis, relative));
    Node airspeed = airspeed_of(scene, fluid);
    /* Lift of full size would turn a flight along the axis infinitely fast. It fades over the last
     * thousandth of a radian instead. */
    Node axis = nodes_length(graph, fluid->spin_axis);
    across = FORMULA(graph, "max(across, 1e-3 * axis * airspeed)", across, axis, airspeed);
    return FORMULA(graph,
                   "across ? 0.5 * density * area * lift_coefficient * airspeed^2 / across : 0",
                   across, fluid->density, scene->body.area, fluid->lift_coefficient, airspeed);
}

/* An area that varies may be 0, as a parachute's is until it opens. */
static Node has_area(Scene *scene)
{
    Graph *graph = scene->graph;
    BodyNodes steady;
    body_measure(graph, &steady, (Laws){0});
    Node swells =
        scene->swelling_field ? graph_input(graph, scene->swelling_field, TRAIT_BODY) : NODE_ZERO;
    return FORMULA(graph, "swells || area > 0", swells, steady.area);
}

static bool prepare(Scene *scene, Force *force, Error *error)
{
    Graph *graph = scene->graph;
    const FluidKeys *fluid = FORCE_KEYS(force, FluidKeys);
    if (fluid->lift_coefficient != NODE_ZERO && nodes_length(graph, fluid->spin_axis) == NODE_ZERO)
        return FAIL_INPUT(error, "%s: a lift_coefficient needs a \"spin_axis\"", force->place);
    if (!demand(scene, force, node_select(graph, force->selects, has_area(scene), NODE_ONE),
                "a body in a fluid needs an area; give it a \"radius\" or an \"area\"", error))
        return false;
    force->weight = force->displaces = submerged_share(scene, force);

    Node displaced = node_multiply(graph, fluid->density, scene->body.volume);
    Node added = node_multiply(graph, fluid->added_mass, displaced);
    force->added_mass =
        node_select(graph, force->weight, node_multiply(graph, force->weight, added), NODE_ZERO);

    force->values = force_blank_values(graph, sizeof(Fluid) / sizeof(double));
    FORCE_VALUE(force, Fluid, wind) = fluid->wind;
    FORCE_VALUE(force, Fluid, spin_axis) = fluid->spin_axis;
    Node lifted = node_when(graph, fluid->buoyancy, node_negate(graph, displaced));
    FORCE_VALUE(force, Fluid, upthrust) = nodes_scale(graph, scene->gravity, lifted);
    Node speed = drag_speed(scene, fluid);
    FORCE_VALUE(force, Fluid, drag) =
        FORMULA(graph, "0.5 * density * area * speed", fluid->density, scene->body.area, speed);
    FORCE_VALUE(force, Fluid, lift) = lift_factor(scene, fluid);
    return true;
}

LANE_INLINE Effect effect(Fluid fluid, Body body)
{
    Vec3 relative = vec3_sub(body.velocity, fluid.wind);
    Vec3 force = vec3_add_scaled(fluid.upthrust, relative, -fluid.drag);
    force = vec3_add_scaled(force, vec3_cross(fluid.spin_axis, relative), fluid.lift);
    return (Effect){vec3_scale(force, body.inverse_mass), fluid.drag * body.inverse_mass};
}

FORCE_KERNEL(fluid_kernel, Fluid, effect)

const ForceLaw law_of_fluid = {
    {"fluid", "Drag, lift, buoyancy and added mass of a real gas or liquid.", .keys = keys},
    .kernel = fluid_kernel,
    .define = define,
    .prepare = prepare,
};
