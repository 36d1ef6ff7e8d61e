#include "predict/loads.h"

#include "base/memory.h"
#include "laws/force.h"

/* The outputs of the reader's program. For each force, whether it applies and its values follow. */
enum {
    VALUE_GRAVITY,
    VALUE_MASS = VALUE_GRAVITY + 3,
    VALUE_FRICTION,
    VALUE_STATIC_FRICTION,
    VALUE_RESTITUTION,
    VALUE_FORCES,
};

/* One force, with the values that it has for one body. */
typedef struct {
    const Force *force;
    const double *values;
} Given;

typedef bool AddLaw(Loads *loads, Given given, Error *error);

struct LoadReader {
    const Scene *scene;
    const Program *program;
    AddLaw **laws; /* By force. */
    double *values;
};

static double scalar_of(Given given, const char *key)
{
    return given.values[force_slot(given.force->law, key)];
}

static Vec3 vector_of(Given given, const char *key)
{
    return vec3_read(given.values + force_slot(given.force->law, key));
}

static bool add_acceleration(Loads *loads, Given given, Error *error)
{
    (void)error;
    loads->push = vec3_add(loads->push, vector_of(given, "value"));
    return true;
}

static bool add_force(Loads *loads, Given given, Error *error)
{
    (void)error;
    loads->push = vec3_add_scaled(loads->push, vector_of(given, "value"), 1 / loads->mass);
    return true;
}

static bool add_linear_drag(Loads *loads, Given given, Error *error)
{
    (void)error;
    double coefficient = scalar_of(given, "coefficient");
    loads->damping += coefficient;
    loads->push = vec3_add_scaled(loads->push, vector_of(given, "wind"), coefficient);
    return true;
}

static bool add_quadratic_drag(Loads *loads, Given given, Error *error)
{
    const char *place = given.force->place;
    double coefficient = scalar_of(given, "coefficient");
    Vec3 wind = vector_of(given, "wind");
    if (coefficient == 0)
        return true;
    if (coefficient < 0)
        return FAIL_INPUT(error, "%s has no closed form with a negative coefficient", place);
    if (loads->quadratic_place && vec3_largest(vec3_sub(wind, loads->wind)) != 0)
        return FAIL_INPUT(error, "%s and %s have no closed form in different winds",
                          loads->quadratic_place, place);
    loads->quadratic += coefficient / loads->mass;
    loads->wind = wind;
    loads->quadratic_place = place;
    return true;
}

static bool add_spring(Loads *loads, Given given, Error *error)
{
    const char *place = given.force->place;
    Vec3 anchor = vector_of(given, "anchor");
    double stiffness = scalar_of(given, "stiffness") / loads->mass;
    double rest_length = scalar_of(given, "rest_length"), damping = scalar_of(given, "damping");
    loads->stiffness += stiffness;
    loads->push = vec3_add_scaled(loads->push, anchor, stiffness);
    if (stiffness * rest_length == 0 && damping == 0)
        return true;
    if (loads->spring_place)
        return FAIL_INPUT(error,
                          "%s and %s have no closed form together, as both have a rest length or "
                          "damping",
                          loads->spring_place, place);
    loads->anchor = anchor;
    loads->radial_push = stiffness * rest_length;
    loads->radial_damping = damping / loads->mass;
    loads->spring_place = place;
    return true;
}

static AddLaw *find_law(const Force *force, bool is_discrete)
{
    static const struct {
        const char *name;
        AddLaw *add;
        bool has_discrete_form;
    } laws[] = {
        {"acceleration", add_acceleration, true},
        {"force", add_force, true},
        {"linear_drag", add_linear_drag, true},
        {"quadratic_drag", add_quadratic_drag, false},
        {"spring", add_spring, false},
    };
    for (int index = 0; index < COUNT_OF(laws); index++)
        if (strcmp(laws[index].name, force->law->about.name) == 0 &&
            (laws[index].has_discrete_form || !is_discrete))
            return laws[index].add;
    return NULL;
}

static bool take_steady(Arena *arena, const Scene *scene, NodeList *roots, NodeList nodes,
                        const char *place, Error *error)
{
    FOR_EACH (node, nodes) {
        if (graph_reads(scene->graph, *node, TRAITS_OF_MOTION | TRAIT_MODE))
            return FAIL_INPUT(error, "%s has no closed form, as it changes during the run", place);
        LIST_PUSH(arena, *roots, *node);
    }
    return true;
}

static bool take_setting(Arena *arena, const Scene *scene, NodeList *roots, Error *error)
{
    NodeVector gravity = scene->gravity;
    Node mass = scene->body.mass, ground[3] = {NODE_ZERO, NODE_ZERO, NODE_ZERO};
    if (scene->has_ground) {
        ground[0] = scene->surfaces.items[GROUND].friction;
        ground[1] = scene->surfaces.items[GROUND].static_friction;
        ground[2] = scene->surfaces.items[GROUND].restitution;
    }
    return take_steady(arena, scene, roots, (NodeList){gravity.axes, 3}, "gravity", error) &&
           take_steady(arena, scene, roots, (NodeList){&mass, 1}, "a body's mass", error) &&
           take_steady(arena, scene, roots, (NodeList){ground, 2}, "the ground's friction",
                       error) &&
           take_steady(arena, scene, roots, (NodeList){ground + 2, 1}, "the ground's restitution",
                       error);
}

static bool take_forces(Arena *arena, LoadReader *reader, bool is_discrete, NodeList *roots,
                        Error *error)
{
    const Scene *scene = reader->scene;
    for (int index = 0; index < scene->forces.count; index++) {
        const Force *force = &scene->forces.items[index];
        reader->laws[index] = find_law(force, is_discrete);
        if (!reader->laws[index])
            return FAIL_INPUT(error, "%s has no %sclosed form", force->place,
                              is_discrete ? "discrete " : "");
        if (force->region)
            return FAIL_INPUT(error, "%s has no closed form within the region \"%s\"", force->place,
                              force->region->name);
        if (force->applies != force->selects)
            return FAIL_INPUT(error, "%s has no closed form with \"from\" or \"until\"",
                              force->place);
        LIST_PUSH(arena, *roots, force->selects);
        if (!take_steady(arena, scene, roots, force->values, force->place, error))
            return false;
    }
    return true;
}

LoadReader *loads_reader_create(Arena *arena, const Model *model, bool is_discrete, Error *error)
{
    const Scene *scene = &model->scene;
    LoadReader *reader = ARENA_NEW(arena, LoadReader, 1);
    *reader = (LoadReader){scene, .laws = ARENA_NEW(arena, AddLaw *, scene->forces.count)};
    NodeList roots = {0};
    if (!take_setting(arena, scene, &roots, error) ||
        !take_forces(arena, reader, is_discrete, &roots, error))
        return NULL;
    reader->program = program_compile(arena, scene->graph, roots.items, roots.count, 0);
    reader->values = ARENA_NEW(arena, double, roots.count);
    return reader;
}

bool loads_read(LoadReader *reader, const double *record, Loads *loads, Error *error)
{
    const double *values = reader->values;
    program_evaluate(reader->program, record, reader->values);
    *loads = (Loads){.mass = values[VALUE_MASS],
                     .push = vec3_read(values + VALUE_GRAVITY),
                     .friction = values[VALUE_FRICTION],
                     .static_friction = values[VALUE_STATIC_FRICTION],
                     .restitution = values[VALUE_RESTITUTION]};
    values += VALUE_FORCES;
    for (int index = 0; index < reader->scene->forces.count; index++) {
        const Force *force = &reader->scene->forces.items[index];
        loads->largest_push = greater(loads->largest_push, vec3_largest(loads->push));
        if (values[0] != 0 && !reader->laws[index](loads, (Given){force, values + 1}, error))
            return false;
        values += 1 + force->values.count;
    }
    loads->largest_push = greater(loads->largest_push, vec3_largest(loads->push));
    if (loads->quadratic_place &&
        (loads->damping != 0 || loads->stiffness != 0 || loads->spring_place))
        return FAIL_INPUT(error, "%s has no closed form together with linear drag or a spring",
                          loads->quadratic_place);
    return true;
}
