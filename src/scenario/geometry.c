#include "laws/earth.h"
#include "laws/relief.h"
#include "scenario/formulas.h"
#include "scenario/sections.h"
#include "scenario/selection.h"

#include <stdlib.h>

static bool is_plain_zero(const cJSON *json)
{
    char *end = NULL;
    if (cJSON_IsString(json))
        return strtod(json->valuestring, &end) == 0 && !*end;
    return json->valuedouble == 0;
}

/* The gravity at the origin at t = 0, with the file's own parameters. */
static void find_own_gravity(Reader *reader, const Value *gravity, double *parts)
{
    Scope own = parameters_as_written(reader);
    own.outer = &reader->motion;
    Setting setting = setting_of(reader, &own);
    setting.is_trial = true;
    double *record = ARENA_NEW(&reader->scratch, double, reader->scene->field_count);
    record[FIELD_MASS] = 1;
    FOR_ITEMS (part, gravity) {
        parts[part.index] = part.json->valuedouble;
        if (cJSON_IsString(part.json))
            parts[part.index] = scene_evaluate(
                reader->scene, read_formula(&setting, &part, part.json->valuestring), record);
    }
}

/* The axis follows from how the vector is written, and the sign from the file's own values, so
 * that no --set or --vary turns the world over. */
static NodeVector choose_up(Reader *reader, const Value *gravity)
{
    Graph *graph = reader->graph;
    NodeVector given = reader->scene->gravity, up = {0};
    bool is_zero[3] = {0}, is_constant = !nodes_read(graph, given, ~(Traits)TRAIT_RUN);
    FOR_ITEMS (part, gravity)
        is_zero[part.index] = is_plain_zero(part.json);
    double own[3] = {0};
    find_own_gravity(reader, gravity, own);
    int axis = 2;
    if (is_zero[2] && !is_zero[1] && !graph_reads(graph, given.axes[0], TRAIT_POSITION))
        axis = 1;
    else if (is_zero[2] && is_zero[1] && !is_zero[0] && is_constant)
        axis = 0;
    bool is_upside_down = own[axis] > 0 && (axis < 2 || (is_constant && !own[0] && !own[1]));
    up.axes[axis] = graph_constant(graph, is_upside_down ? -1 : 1);
    return up;
}

void read_gravity(Reader *reader)
{
    Scene *scene = reader->scene;
    Graph *graph = reader->graph;
    Setting setting = setting_of(reader, &reader->motion);
    Value gravity = value_key(&reader->top, "gravity");
    scene->up = (NodeVector){{0, 0, NODE_ONE}}; /* Whatever the sign of a plain number. */
    if (cJSON_IsArray(gravity.json)) {
        scene->gravity = read_vector(&setting, &gravity);
        scene->up = choose_up(reader, &gravity);
    } else if (!scene->earth) {
        scene->gravity.axes[2] = node_negate(graph, read_scalar(&setting, &gravity));
    }
    if (!scene->earth)
        scene->local_up = scene->up;
    scene->east = nodes_select(graph, scene->up.axes[0], (NodeVector){{0, NODE_ONE, 0}},
                               (NodeVector){{NODE_ONE, 0, 0}});
    scene->north = nodes_cross(graph, scene->up, scene->east);
    selection_check_properties(reader, &gravity, SELECTION_OF_ALL,
                               (NodeList){scene->gravity.axes, 3});
}

static Plane read_plane(Reader *reader, const Value *object)
{
    Setting setting = setting_of(reader, &reader->constants);
    NodeVector point = read_vector_key(&setting, object, "point");
    return plane_through(reader->graph, point, read_vector_key(&setting, object, "normal"));
}

/* Its range matters only where the condition `applies` holds. An impact checks its own. */
static Node read_coefficient(Reader *reader, const Value *surface, const char *name, Node applies)
{
    Setting setting = setting_of(reader, &reader->motion);
    setting.applies = applies;
    Value value = value_key(surface, name);
    Node node = read_scalar(&setting, &value);
    if (node != NODE_ABSENT)
        selection_check_properties(reader, &value, (Selection){.skips_paths = true},
                                   (NodeList){&node, 1});
    return node;
}

/* It sees the two level coordinates, and nothing else of a body. */
static Node read_height(Reader *reader, const Value *ground)
{
    static const char *const axes[] = {"x", "y", "z"};
    const Scene *scene = reader->scene;
    Scope scope = {.outer = &reader->constants};
    FOR_AXES (axis) {
        Name name = {axes[axis], .node = scene->body.position.axes[axis]};
        if (scene->up.axes[axis] != NODE_ZERO)
            name.refusal =
                scene->earth
                    ? "is the vertical coordinate, and a height is a formula of latitude and "
                      "longitude, or of x and y"
                    : "is the vertical coordinate here, and a height is a formula of the other "
                      "two; \"gravity\" decides which way is up";
        scope_define(reader->arena, &scope, name);
    }
    FOR_EACH (name, reader->motion.names)
        if (scene->earth &&
            (name->node == scene->earth->latitude || name->node == scene->earth->longitude))
            scope_define(reader->arena, &scope, *name);
        else if (!scope_find(&reader->constants, name->text) ||
                 scope_find(&reader->constants, name->text)->refusal)
            scope_define(reader->arena, &scope,
                         (Name){name->text, .refusal =
                                                "cannot change the ground, whose height is a "
                                                "formula of the two level coordinates"});
    value_exclude(ground, "height", "point");
    value_exclude(ground, "height", "normal");
    Setting setting = setting_of(reader, &scope);
    Node height = read_scalar_key(&setting, ground, "height");
    if (!scene->earth)
        return height;
    if (value_key(ground, "point").json || value_key(ground, "normal").json)
        value_fail(ground,
                   "on an \"earth\" the ground is round, and has no \"point\" or \"normal\"; give "
                   "its altitude as \"height\", or use a wall for a plane");
    return height == NODE_ABSENT ? scene->earth->site.altitude : height;
}

/* How far a body is above a ground of this height. */
static Node clearance_of(const Scene *scene, Node height)
{
    Graph *graph = scene->graph;
    if (!scene->earth)
        return node_subtract(graph, earth_altitude(scene), height);
    return FORMULA(graph, "rise - (height - altitude)", scene->earth->rise, height,
                   scene->earth->site.altitude);
}

static void add_surface(Reader *reader, const Value *object, const char *name, Plane plane)
{
    Surface surface = {name, .plane = plane};
    surface.normal = surface.plane.normal;
    surface.offset = node_add(reader->graph, surface.plane.offset, reader->scene->solid_radius);
    surface.restitution = read_coefficient(reader, object, "restitution", NODE_ZERO);
    surface.friction = read_coefficient(reader, object, "friction", reader->scene->body.mode);
    Node at_rest = read_coefficient(reader, object, "static_friction", reader->scene->body.mode);
    surface.static_friction = at_rest == NODE_ABSENT ? surface.friction : at_rest;
    if (names_index(&reader->surfaces, name) < reader->scene->surfaces.count)
        value_fail(object, "the name \"%s\" is taken", name);
    LIST_PUSH(reader->arena, reader->scene->surfaces, surface);
}

void read_surfaces(Reader *reader)
{
    Scene *scene = reader->scene;
    Value ground = value_key(&reader->top, "ground"), walls = value_key(&reader->top, "walls");
    scene->has_ground = ground.json != NULL;
    Graph *graph = reader->graph;
    Node height = NODE_ABSENT;
    if (scene->has_ground) {
        value_open(&ground);
        height = read_height(reader, &ground);
        Plane plane = height == NODE_ABSENT
                          ? read_plane(reader, &ground)
                          : plane_through(graph, nodes_scale(graph, scene->up, height), scene->up);
        add_surface(reader, &ground, "ground", plane);
    } else {
        LIST_PUSH(reader->arena, scene->surfaces, (Surface){.name = ""});
        names_index(&reader->surfaces, "");
    }
    FOR_ITEMS (wall, &walls) {
        value_open(&wall);
        Value name = value_key(&wall, "name");
        const char *fallback = arena_format(reader->arena, "wall%d", wall.index + 1);
        add_surface(reader, &wall, value_name(&name, value_text(&name, fallback)),
                    read_plane(reader, &wall));
        if (wall.index == 10000)
            value_fail(&walls, "a scenario can have at most 10,000 walls");
    }
    if (height != NODE_ABSENT && (scene->earth || graph_reads(graph, height, TRAIT_POSITION)))
        relief_create(scene, clearance_of(scene, height));
}

static void read_box(Reader *reader, const Value *entry, Region *region)
{
    Setting setting = setting_of(reader, &reader->constants);
    NodeVector low = read_vector_key(&setting, entry, "min");
    NodeVector high = read_vector_key(&setting, entry, "max");
    static const char *const demands[] = {
        "\"max\" must be above \"min\" in x, or the box holds nothing",
        "\"max\" must be above \"min\" in y, or the box holds nothing",
        "\"max\" must be above \"min\" in z, or the box holds nothing",
    };
    FOR_AXES (axis)
        require(reader, entry, node_less(reader->graph, low.axes[axis], high.axes[axis]),
                NODE_ABSENT, demands[axis]);
    region_set_box(reader->graph, region, low, high);
}

void read_regions(Reader *reader)
{
    Scene *scene = reader->scene;
    Setting setting = setting_of(reader, &reader->constants);
    Value regions = value_key(&reader->top, "regions");
    FOR_ITEMS (entry, &regions) {
        value_open(&entry);
        Value shape = value_key(&entry, "shape");
        Region region = {.name = value_name(&entry, entry.name)};
        region.shape = (Shape)value_choice(&shape);
        region.falloff = read_scalar_key(&setting, &entry, "falloff");
        if (reader->document.failed)
            return;
        if (region.shape == SHAPE_BOX) {
            read_box(reader, &entry, &region);
        } else if (region.shape == SHAPE_SPHERE) {
            region.center = read_vector_key(&setting, &entry, "center");
            region.radius = read_scalar_key(&setting, &entry, "radius");
        } else {
            region.faces[region.face_count++].plane = read_plane(reader, &entry);
        }
        for (int surface = !scene->has_ground; surface < scene->surfaces.count; surface++)
            region_meet_surface(reader->graph, &region, scene->surfaces.items[surface].plane);
        LIST_PUSH(reader->arena, scene->regions, region);
        names_index(&reader->regions, region.name);
    }
}

int find_region(Reader *reader, const Value *name)
{
    if (cJSON_IsObject(name->json))
        value_expect(name, "the name of one of the scenario's \"regions\"");
    Suggestion suggestion = {.typed = value_text(name, "")};
    int number = names_find(&reader->regions, suggestion.typed);
    if (number >= 0)
        return number;
    FOR_EACH (known, reader->regions.texts)
        suggestion_offer(&suggestion, *known);
    value_fail(name, "there is no region \"%.80s\"%s", suggestion.typed,
               suggestion_or(&suggestion, "; define it in \"regions\""));
    return -1;
}
