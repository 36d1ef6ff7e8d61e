/* The keys of a scenario. Those of each force are in its own file. */
#include "base/memory.h"
#include "laws/force.h"
#include "scenario/sections.h"

static const Key launch_rows[] = {
    {"speed", KEY_SCALAR, .required = true, .unit = "m/s", .help = "The size of the velocity."},
    {"elevation", KEY_SCALAR, .unit = "degrees", .fallback = "0", .help = "Above the horizontal."},
    {"azimuth", KEY_SCALAR, .unit = "degrees", .fallback = "0",
     .help = "From +x, anticlockwise about up."},
    {"direction", KEY_VECTOR, .range = RANGE_NOT_ZERO, .help = "In place of the two angles."},
    {"spread", KEY_SCALAR, .range = RANGE_ANGLE, .unit = "degrees", .fallback = "0",
     .help = "Each body draws its direction evenly from a cone of this half-angle."},
    {0},
};

static const KeyTable launch_keys = {
    "launch",
    "A velocity given as a speed and a direction.",
    .keys = launch_rows,
};

static const Key start_rows[] = {
    {"name", KEY_TEXT,
     .help = "Unique. Left out, it is body1, body2, ... or emitter1, emitter2, ..."},
    {"mass", KEY_SCALAR, .range = RANGE_POSITIVE, .unit = "kg", .fallback = "1",
     .help = "It may vary during the run, as a formula of t, age and the properties."},
    {"density", KEY_SCALAR, .range = RANGE_POSITIVE, .unit = "kg/m^3",
     .help = "Sets the mass from the volume. If that varies, so does the mass."},
    {"position", KEY_VECTOR, .unit = "m", .help = "It must not be behind the ground or a wall."},
    {"velocity", KEY_VECTOR, .unit = "m/s", .table = &launch_keys,
     .help = "A vector, or a speed and a direction."},
    {"radius", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .unit = "m", .fallback = "0",
     .help = "For fluids, and for a solid body. To all else a body is a point. Like area and "
             "volume, it may be a formula of t, age, the position and the properties. Left out, it "
             "follows a volume that varies."},
    {"solid", KEY_FLAG, .fallback = "false",
     .help = "Whether it meets the ground and walls with a sphere of its radius."},
    {"area", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .unit = "m^2",
     .help = "Frontal area, for fluids. Left out, that of a sphere of the radius."},
    {"volume", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .unit = "m^3",
     .help = "For fluids. Left out, that of a sphere of the radius."},
    {"properties", KEY_MAP, .help = "Named numbers that formulas can read and events can set."},
    {"rail", KEY_OBJECT, .table = &rail_keys,
     .help = "A launch rail, which holds the body on a line at first."},
    {"lifetime", KEY_SCALAR, .range = RANGE_POSITIVE, .unit = "s", .fallback = "unlimited",
     .help = "The body ends at this age."},
    {0},
};

static const KeyTable start_keys = {
    "start",
    "The starting values of a body. They may use i, the parameters, its properties and random "
    "draws.",
    .keys = start_rows,
};

static const Key body_rows[] = {
    {"count", KEY_SCALAR, .range = RANGE_WHOLE,
     .help = "Makes NAME.0, NAME.1, ...; i is the index."},
    {"file", KEY_TEXT,
     .help =
         "A CSV file with a body in each row. Its columns give starting values and properties."},
    {"path", KEY_VECTOR, .unit = "m",
     .help = "Makes the body kinematic: it ignores forces, and is at "
             "position + path + velocity*t + gravity*t^2/2."},
    {"fixed", KEY_FLAG, .fallback = "false",
     .help = "Whether it never moves. Others still feel it."},
    {0},
};

static const KeyTable body_keys = {
    "body",
    "A point mass, or `count` of them.",
    .keys = body_rows,
    .base = &start_keys,
};

static const Key burst_rows[] = {
    {"time", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .unit = "s", .fallback = "0",
     .help = "When they are born."},
    {"count", KEY_SCALAR, .required = true, .range = RANGE_WHOLE, .help = "How many are born."},
    {0},
};

static const KeyTable burst_keys = {
    "burst",
    "Several births at once.",
    .keys = burst_rows,
};

static const Key emitter_rows[] = {
    {"rate", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .unit = "1/s",
     .help = "Birth k is at from + k/rate."},
    {"from", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .unit = "s", .fallback = "0",
     .help = "The time of the rate's first birth."},
    {"until", KEY_SCALAR, .unit = "s", .fallback = "unlimited",
     .help = "The rate makes no births from this time on."},
    {"bursts", KEY_LIST, .table = &burst_keys, .help = "Births besides those of the rate."},
    {0},
};

static const KeyTable emitter_keys = {
    "emitter",
    "A source of bodies, named NAME.0, NAME.1, ... in order of birth.",
    .keys = emitter_rows,
    .base = &start_keys,
};

static const Key force_rows[] = {
    {"type", KEY_CHOICE, .required = true, .choice = force_choice, .help = "The law."},
    {"name", KEY_TEXT, .help = "Gives the columns NAME_fx, NAME_fy and NAME_fz."},
    {"region", KEY_TEXT, .help = "It acts only in this region."},
    {"bodies", KEY_TEXTS, .help = "It acts only on the bodies of these names."},
    {"from", KEY_SCALAR, .unit = "s", .help = "It acts only from this time."},
    {"until", KEY_SCALAR, .unit = "s", .help = "It acts only before this time."},
    {0},
};

static const KeyTable force_keys = {
    "forces",
    "Something that pushes bodies. Its values may be formulas of the body's state.",
    .keys = force_rows,
};

static const Key spring_rows[] = {
    {"length", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .unit = "m",
     .help = "Of each piece, with no tension. Left out, it is the starting distance."},
    {"stiffness", KEY_SCALAR, .required = true, .range = RANGE_NOT_NEGATIVE, .unit = "N/m",
     .help = "Of each piece: force for each unit of stretch."},
    {"damping", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .unit = "N s/m", .fallback = "0",
     .help = "Of each piece: force for each unit of speed along it."},
    {0},
};

static const Key rope_rows[] = {
    {"length", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .unit = "m",
     .help = "Of each piece. Left out, it is the starting distance."},
    {"stiffness", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .unit = "N/m",
     .help = "Makes it a spring that only pulls. Left out, the rope is rigid."},
    {"damping", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .unit = "N s/m", .fallback = "0",
     .help = "With a stiffness: force for each unit of speed along a piece."},
    {0},
};

static const KeyTable link_types[] = {
    {"spring", "A tension of stiffness * (distance - length) + damping * distance_rate.",
     .keys = spring_rows},
    {"rope", "Stops the distance from passing its length.", .keys = rope_rows},
    {.name = "rod", .help = "Keeps the starting distance."},
};

static const KeyTable *link_choice(int index)
{
    return index < COUNT_OF(link_types) ? &link_types[index] : NULL;
}

static const Key link_rows[] = {
    {"type", KEY_CHOICE, .required = true, .choice = link_choice, .help = "The law."},
    {"name", KEY_TEXT, .help = "Gives the column NAME_tension."},
    {"bodies", KEY_TEXTS, .required = true,
     .help = "Each is joined to the one before. A name with a count stands for its members."},
    {"anchor", KEY_VECTOR, .unit = "m",
     .help = "A fixed point before the first body. Left out, there is none."},
    {0},
};

static const KeyTable link_keys = {
    "link",
    "Joins bodies in a chain of pieces. It has no mass, and its values are constant during a run.",
    .keys = link_rows,
};

static const Key collision_rows[] = {
    {"bodies", KEY_TEXTS, .help = "Only the bodies or emitters of these names. Left out, all."},
    {"restitution", KEY_SCALAR, .range = RANGE_SHARE, .fallback = "1",
     .help = "The share of the closing speed that a collision gives back."},
    {0},
};

static const KeyTable collision_keys = {
    "collisions",
    "Makes bodies solid, and makes them meet one another, without friction between them.",
    .keys = collision_rows,
};

static const Key box_rows[] = {
    {"min", KEY_VECTOR, .required = true, .unit = "m", .help = "The lowest corner."},
    {"max", KEY_VECTOR, .required = true, .unit = "m", .help = "The highest corner."},
    {0},
};

static const Key sphere_rows[] = {
    {"center", KEY_VECTOR, .unit = "m", .help = "Its middle."},
    {"radius", KEY_SCALAR, .required = true, .range = RANGE_POSITIVE, .unit = "m",
     .help = "Its size."},
    {0},
};

static const Key half_space_rows[] = {
    {"point", KEY_VECTOR, .unit = "m", .help = "A point on the plane."},
    {"normal", KEY_VECTOR, .range = RANGE_NOT_ZERO, .fallback = "up",
     .help = "Points out of the region."},
    {0},
};

static const KeyTable shapes[] = {
    [SHAPE_BOX] = {"box", "A box along the axes.", .keys = box_rows},
    [SHAPE_SPHERE] = {"sphere", "A ball.", .keys = sphere_rows},
    [SHAPE_HALF_SPACE] = {"half_space", "All that lies behind a plane.", .keys = half_space_rows},
};

static const KeyTable *shape_choice(int index)
{
    return index < COUNT_OF(shapes) ? &shapes[index] : NULL;
}

static const Key region_rows[] = {
    {"shape", KEY_CHOICE, .required = true, .choice = shape_choice, .help = "The kind of shape."},
    {"falloff", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .unit = "m", .fallback = "0",
     .help = "Forces fade in smoothly over this depth."},
    {0},
};

static const KeyTable region_keys = {
    "region",
    "A part of space. A point on its boundary counts as outside.",
    .keys = region_rows,
};

static const Key ground_rows[] = {
    {"height", KEY_SCALAR, .unit = "m",
     .help = "Terrain: a formula of the two horizontal coordinates, in place of point and normal. "
             "With `earth` "
             "it is an altitude, and may use latitude and longitude."},
    {"point", KEY_VECTOR, .unit = "m", .help = "A point on the plane."},
    {"normal", KEY_VECTOR, .range = RANGE_NOT_ZERO, .fallback = "up",
     .help = "Points away from the ground; any length."},
    {"friction", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .fallback = "0.2",
     .help = "The coefficient of sliding friction."},
    {"static_friction", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE,
     .help = "The coefficient at rest. Left out, or if it is less, it equals `friction`."},
    {"restitution", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .fallback = "0",
     .help = "The share of the normal speed that an impact gives back."},
    {0},
};

static const KeyTable ground_keys = {
    "ground",
    "A plane with friction. Its coefficients may be formulas of the body's state.",
    .keys = ground_rows,
};

static const Key wall_rows[] = {
    {"name", KEY_TEXT, .help = "For events. Left out, it is wall1, wall2, ..."},
    {"point", KEY_VECTOR, .unit = "m", .help = "A point on the plane."},
    {"normal", KEY_VECTOR, .required = true, .range = RANGE_NOT_ZERO,
     .help = "Points to the side where bodies are; any length."},
    {"friction", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .fallback = "0",
     .help = "The coefficient of sliding friction."},
    {"static_friction", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE,
     .help = "The coefficient at rest. Left out, or if it is less, it equals `friction`."},
    {"restitution", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .fallback = "1",
     .help = "The share of the normal speed that an impact gives back."},
    {0},
};

static const KeyTable wall_keys = {
    "wall",
    "A plane that bodies stay in front of. Its coefficients may be formulas of the body's state.",
    .keys = wall_rows,
};

static const Key expectation_rows[] = {
    {"at", KEY_SCALAR, .unit = "s",
     .help = "A row's time, or \"end\" for each body's last row. Left out, every row."},
    {"event", KEY_TEXT, .help = "An event to test instead of rows."},
    {"detail", KEY_TEXT,
     .help = "With `event`: only for this surface, region, link or other body."},
    {"nth", KEY_SCALAR, .range = RANGE_WHOLE_POSITIVE, .fallback = "1",
     .help = "Which occurrence of the event to test, counted for each body."},
    {"count", KEY_SCALAR, .range = RANGE_WHOLE, .help = "How many such events there are in all."},
    {"body", KEY_TEXT, .help = "Only the bodies of this name."},
    {"values", KEY_MAP, .help = "The expected value of each column named."},
    {"holds", KEY_SCALAR, .help = "A condition that must be true."},
    {"abs", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .fallback = "1e-12",
     .help = "A value passes within abs + rel * |expected|."},
    {"rel", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .fallback = "1e-9",
     .help = "The relative part of that allowance."},
    {0},
};

static const KeyTable expectation_keys = {
    "expectation",
    "What `trajsim check` tests. It needs `values`, `holds` or `count`.",
    .keys = expectation_rows,
};

static const Key output_rows[] = {
    {"columns", KEY_TEXTS, .help = "As --columns."},
    {"every", KEY_SCALAR, .range = RANGE_WHOLE_POSITIVE, .fallback = "1", .help = "As --every."},
    {0},
};

static const KeyTable output_keys = {
    "output",
    "What `trajsim run` writes, unless its options say otherwise.",
    .keys = output_rows,
};

static const Key scenario_rows[] = {
    {"dt", KEY_SCALAR, .required = true, .range = RANGE_POSITIVE, .unit = "s",
     .help = "The time between rows."},
    {"duration", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .unit = "s",
     .help = "How long to run. A plain integrator rounds it up to whole steps."},
    {"steps", KEY_SCALAR, .range = RANGE_WHOLE,
     .help = "How many steps to take, in place of a duration."},
    {"integrator", KEY_CHOICE, .fallback = "accurate", .choice = integrator_choice,
     .help = "How to take a step."},
    {"tolerance", KEY_SCALAR, .range = RANGE_FRACTION, .fallback = "1e-9",
     .help = "The relative error that `accurate` aims for in each substep."},
    {"gravity", KEY_SCALAR_OR_VECTOR, .unit = "m/s^2", .fallback = "9.80665",
     .help = "A number g means [0, 0, -g]. A vector [x, y, 0] makes y the vertical, and a constant "
             "[x, 0, 0] makes it x."},
    {"earth", KEY_OBJECT, .table = &earth_keys,
     .help = "A round, turning Earth, in place of `gravity`. Left out, the world is flat."},
    {"seed", KEY_SCALAR, .range = RANGE_WHOLE, .fallback = "0",
     .help = "Seeds every random draw, noise() and turbulence."},
    {"parameters", KEY_MAP, .help = "Named values for formulas. Each may use earlier ones."},
    {"tables", KEY_MAP, .table = &table_keys, .help = "Named functions for formulas."},
    {"bodies", KEY_LIST, .table = &body_keys, .help = "The bodies there at the start."},
    {"emitters", KEY_LIST, .table = &emitter_keys, .help = "Sources of more bodies."},
    {"forces", KEY_LIST, .table = &force_keys, .help = "What acts besides gravity."},
    {"links", KEY_LIST, .table = &link_keys, .help = "Springs, ropes and rods between bodies."},
    {"collisions", KEY_OBJECT, .table = &collision_keys,
     .help = "Left out, bodies pass through one another."},
    {"regions", KEY_MAP, .table = &region_keys,
     .help = "Named parts of space, for forces and events."},
    {"ground", KEY_OBJECT, .table = &ground_keys, .help = "A floor. Left out, there is none."},
    {"walls", KEY_LIST, .table = &wall_keys, .help = "More planes to bounce off and rest against."},
    {"events", KEY_LIST, .table = &event_keys,
     .help = "Moments to log, to stop at, or to change a body at."},
    {"expect", KEY_LIST, .table = &expectation_keys, .help = "What `trajsim check` tests."},
    {"output", KEY_OBJECT, .table = &output_keys, .help = "The default columns and row spacing."},
    {0},
};

const KeyTable scenario_keys = {
    "scenario",
    "Point masses, what acts on them, and for how long.",
    .keys = scenario_rows,
};
