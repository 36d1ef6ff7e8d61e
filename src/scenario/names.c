#include "scenario/sections.h"

#include "base/memory.h"

static const char *const body_names[] = {"t",     "x",    "y",      "z",    "vx",  "vy", "vz",
                                         "speed", "mass", "radius", "area", "age", "i"};

static void refuse(Reader *reader, const char *name, const char *reason)
{
    scope_define(reader->arena, &reader->refusals, (Name){name, .refusal = reason});
}

void names_start(Reader *reader)
{
    reader->properties = reader->regions = reader->forces = (Names){.arena = reader->arena};
    reader->surfaces = reader->events = reader->labels = (Names){.arena = reader->arena};
    reader->laws = reader->links = (Names){.arena = reader->arena};
    reader->constants.outer = &reader->refusals;
    reader->motion.outer = reader->property_names.outer = &reader->constants;
    reader->outcomes.outer = reader->of_events.outer = &reader->readings;
    reader->readings.outer = &reader->motion;
    for (int index = 0; index < COUNT_OF(body_names); index++)
        refuse(reader, body_names[index],
               "is a variable of a moving body, and this value is fixed before the body moves; use "
               "a parameter");
    refuse(reader, "step", "is only for columns and expectations; use t / dt");
    refuse(reader, "dt", "is not yet known here; give the value a parameter, and use that in dt");
}

void names_add_body(Reader *reader)
{
    const BodyNodes *body = &reader->scene->body;
    const Node *position = body->position.axes, *velocity = body->velocity.axes;
    const Node nodes[COUNT_OF(body_names)] = {
        body->t,     position[0], position[1],  position[2], velocity[0], velocity[1], velocity[2],
        body->speed, body->mass,  body->radius, body->area,  body->age,   body->index};
    for (int index = 0; index < COUNT_OF(body_names); index++)
        scope_add(reader->arena, &reader->motion, body_names[index], nodes[index]);
    FOR_EACH (property, reader->property_names.names)
        scope_define(reader->arena, &reader->motion, *property);
    earth_add_names(reader, &reader->motion);
}

void names_add_properties(Reader *reader)
{
    const Model *model = reader->model;
    for (int index = 0; index < model->properties.count; index++) {
        const char *text = model->properties.items[index];
        const Name *parameter = scope_find(&reader->constants, text);
        Node node = graph_input(reader->graph, model->first_property_field + index,
                                TRAIT_BODY | TRAIT_PROPERTY);
        /* A body without the property has NaN there, and takes the parameter of that name. */
        if (parameter)
            node = graph_apply(reader->graph, OP_HOLD, node, parameter->node, 0);
        scope_add(reader->arena, &reader->property_names, text, node);
    }
}

const char *names_check_new(Reader *reader, const Value *entry)
{
    const char *name = entry->name;
    if (!formula_is_name(name))
        value_fail(entry, "a formula could not use this name; it takes the letters a to z, digits "
                          "and _, and cannot start with a digit");
    else if (scope_find(&reader->refusals, name))
        value_fail(entry,
                   "\"%s\" is one of a body's variables; choose another name, such as \"%s0\"",
                   name, name);
    return arena_text(reader->arena, name);
}

void names_add_constant(Reader *reader, const Value *entry, Name name)
{
    if (scope_find(&reader->constants, name.text))
        value_fail(entry, "a table and a parameter cannot share a name");
    scope_define(reader->arena, &reader->constants, name);
}
