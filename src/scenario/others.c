/* The names by which a formula reads other bodies: moon.x, other.mass and total(). */
#include "base/text.h"
#include "laws/interaction.h"
#include "scenario/sections.h"
#include "scenario/selection.h"

#include <string.h>

/* A variable or property of the bodies in `owners`, as their own formulas would read it. */
static bool find_variable(Reader *reader, const char *text, Audience owners, Node *node,
                          Error *error)
{
    const char *variable = strrchr(text, '.') + 1;
    Scope own = reader->motion;
    own.outer = NULL;
    const Name *name = scope_find(&own, variable);
    if (!name) {
        Suggestion suggestion = {.typed = variable};
        scope_suggest(&own, &suggestion);
        suggestion_offer(&suggestion, "distance");
        return FAIL_INPUT(error, "\"%s\": a body has no variable or property \"%s\"%s", text,
                          variable, suggestion_text(&suggestion));
    }
    *node = name->node;
    const Group *lacking = selection_find_lacking(reader, (Selection){.audience = owners}, *node);
    return !lacking || FAIL_INPUT(error,
                                  "\"%s\": the body \"%s\" does not have that property; give it "
                                  "one, or add a parameter of that name as the default",
                                  text, lacking->name);
}

static int sighting_of(Reader *reader, const char *name, Audience body)
{
    Interactions *interactions = reader->scene->interactions;
    int number = names_index(&reader->sighted, name);
    if (number == interactions->sightings.count)
        LIST_PUSH(reader->arena, interactions->sightings,
                  (Sighting){reader->sighted.texts.items[number], number, body.groups[0],
                             .index = (int)greater(0, body.indices[0])});
    return number;
}

static bool find_body(Reader *reader, const char *text, const char *name, Audience *body,
                      Error *error)
{
    if (!selection_find(reader, name, body)) {
        Suggestion suggestion = {.typed = name};
        FOR_EACH (group, reader->model->groups)
            suggestion_offer(&suggestion, group->name);
        const char *advice =
            strcmp(name, "other") == 0
                ? "; only a \"pair\" or \"gravitation\" force, and a \"collide\" event with no "
                  "delay, have an other body"
                : suggestion_or(&suggestion, "; functions and constants take no prefix");
        return FAIL_INPUT(error, "unknown name \"%s\": there is no body \"%s\"%s", text, name,
                          advice);
    }
    const Group *group = &reader->model->groups.items[body->groups[0]];
    if (group->emitter)
        return FAIL_INPUT(
            error, "\"%s\": a formula can read only a body in \"bodies\", not an emitted one",
            text);
    if (group->file && body->indices[0] == WHOLE_GROUP)
        return FAIL_INPUT(error,
                          "\"%s\": \"%s\" is a file of bodies; name one of them, as in %s%s%s",
                          text, name, group->row_names ? group->row_names[0] : name,
                          group->row_names ? "" : ".0", strrchr(text, '.'));
    if (group->is_numbered && body->indices[0] == WHOLE_GROUP)
        return FAIL_INPUT(error, "\"%s\": \"%s\" has a count; name one of them, as in %s.0%s", text,
                          name, name, strrchr(text, '.'));
    return true;
}

typedef Node Sight(Scene *scene, int sighting, Node node);

static bool read_body(Reader *reader, const char *text, Sight *sight, Audience *body, Node *node,
                      Error *error)
{
    Scene *scene = reader->scene;
    const char *dot = strrchr(text, '.'), *name = text_between(&reader->scratch, text, dot);
    bool is_distance = strcmp(dot, ".distance") == 0 &&
                       !scope_find(&(Scope){.names = {reader->property_names.names.items,
                                                      reader->property_names.names.count}},
                                   "distance");
    if (!find_body(reader, text, name, body, error) ||
        (!is_distance && !find_variable(reader, text, *body, node, error)))
        return false;
    int number = sighting_of(reader, name, *body);
    if (!is_distance) {
        *node = sight(scene, number, *node);
        return true;
    }
    NodeVector there;
    FOR_AXES (axis)
        there.axes[axis] = sight(scene, number, scene->body.position.axes[axis]);
    *node = nodes_length(reader->graph, nodes_subtract(reader->graph, there, scene->body.position));
    return true;
}

/* Any body that collides can be the other one. */
static bool read_partner(Reader *reader, const char *text, Node *node, Error *error)
{
    Scene *scene = reader->scene;
    if (strcmp(text, "other.distance") == 0)
        *node =
            node_add(reader->graph, scene->body.radius, collision_other(scene, scene->body.radius));
    else if (find_variable(reader, text, reader->colliders, node, error))
        *node = collision_other(scene, *node);
    else
        return false;
    return true;
}

static bool read_in_motion(void *context, const char *text, Node *node, Error *error)
{
    Reader *reader = context;
    Audience body;
    bool is_other = strncmp(text, "other.", 6) == 0 && !strchr(text + 6, '.');
    if (is_other && reader->has_partner)
        return read_partner(reader, text, node, error);
    if (is_other && reader->sources) {
        if (strcmp(text, "other.distance") == 0)
            *node = pair_input(reader->graph, PAIR_DISTANCE);
        else if (find_variable(reader, text, *reader->sources, node, error))
            *node = pair_other(reader->scene, *node);
        else
            return false;
        return true;
    }
    if (!read_body(reader, text, sighting_in_motion, &body, node, error))
        return false;
    LIST_PUSH(reader->arena, reader->scene->interactions->bonds,
              (Bond){reader->readers, body, .kind = BOND_OF_NAME});
    return true;
}

static bool read_in_columns(void *context, const char *text, Node *node, Error *error)
{
    Audience body;
    return read_body(context, text, sighting_in_columns, &body, node, error);
}

static bool read_total(void *context, Node summand, Node *node, Error *error)
{
    Reader *reader = context;
    const Group *lacking = selection_find_lacking(reader, SELECTION_OF_ALL, summand);
    *node = tally_add(reader->scene, (Tally){TALLY_TOTAL, .summand = summand});
    return !lacking ||
           FAIL_INPUT(error,
                      "total() sums over all bodies, and \"%s\" lacks a property that it uses; "
                      "give it one, or add a parameter of that name as the default",
                      lacking->name);
}

static bool refuse_total(void *context, Node summand, Node *node, Error *error)
{
    (void)context;
    *node = summand;
    return FAIL_INPUT(error, "total() sums over all bodies, which do not share a clock between "
                             "rows, so an event cannot read it; name the bodies, as in moon.vx");
}

void others_open(Reader *reader)
{
    reader->sighted = (Names){.arena = reader->arena};
    reader->motion.others = (Others){reader, .read = read_in_motion};
    reader->of_events.others = (Others){reader, .read = read_in_motion, .total = refuse_total};
    reader->outcomes.others = (Others){reader, .read = read_in_columns, .total = read_total};
}

/* Neither reading of a name that the user has taken too is safe to guess. */
void others_add_pair_names(Reader *reader, Scope *scope)
{
    static const char *const names[] = {"distance", "distance_rate"};
    static const char *const clash = "is both the pair's and a name of your own here; rename "
                                     "yours, or write other.distance for the pair's";
    for (int index = 0; index < 2; index++)
        scope_define(reader->arena, scope,
                     (Name){names[index], pair_input(reader->graph, PAIR_DISTANCE + index),
                            .refusal = scope_find(scope, names[index]) ? clash : NULL});
}
