/* The key `earth`, and what it changes in the rest of a scenario. */
#include "laws/earth.h"

#include "base/memory.h"
#include "laws/force.h"
#include "scenario/sections.h"

enum { FIGURE_WGS84, FIGURE_SPHERE };

static const KeyTable *figure_choice(int index)
{
    static const KeyTable figures[] = {
        [FIGURE_WGS84] = {.name = "wgs84", .help = "The WGS 84 ellipsoid, with J2 in its gravity."},
        [FIGURE_SPHERE] = {.name = "sphere", .help = "A sphere, with inverse-square gravity."},
    };
    return index < COUNT_OF(figures) ? &figures[index] : NULL;
}

static const Key earth_rows[] = {
    {"latitude", KEY_SCALAR, .range = RANGE_LATITUDE, .unit = "degrees", .fallback = "0",
     .help = "The origin's geodetic latitude, negative in the south."},
    {"longitude", KEY_SCALAR, .unit = "degrees", .fallback = "0",
     .help = "The origin's longitude, negative in the west."},
    {"altitude", KEY_SCALAR, .unit = "m", .fallback = "0",
     .help = "The origin's height above the ellipsoid or the sphere."},
    {"shape", KEY_CHOICE, .fallback = "wgs84", .choice = figure_choice,
     .help = "The Earth's figure and gravity."},
    {"radius", KEY_SCALAR, .range = RANGE_POSITIVE, .unit = "m", .fallback = "6371007.1809",
     .help = "The radius, if the shape is `sphere`. The mass stays the Earth's."},
    {"rotating", KEY_FLAG, .fallback = "true",
     .help = "Whether it turns, which brings the centrifugal and Coriolis terms."},
    {0},
};

const KeyTable earth_keys = {
    "earth",
    "A round Earth with its own gravity. At the origin x is east, y north and z up. Formulas and "
    "columns get latitude, longitude and altitude.",
    .keys = earth_rows,
};

void read_earth(Reader *reader)
{
    Value earth = value_key(&reader->top, "earth"), gravity = value_key(&reader->top, "gravity");
    if (!earth.json)
        return;
    if (gravity.json)
        value_fail(&gravity, "\"earth\" brings its own gravity; leave out one of the two");
    value_open(&earth);
    Setting setting = setting_of(reader, &reader->constants);
    Value shape = value_key(&earth, "shape"), rotating = value_key(&earth, "rotating");
    Value altitude = value_key(&earth, "altitude"), size = value_key(&earth, "radius");
    EarthSite site = {.radius = NODE_ABSENT, .rotates = value_flag(&rotating)};
    site.latitude = read_scalar_key(&setting, &earth, "latitude");
    site.longitude = read_scalar_key(&setting, &earth, "longitude");
    site.altitude = read_scalar(&setting, &altitude);
    if (value_choice(&shape) == FIGURE_SPHERE)
        site.radius = read_scalar(&setting, &size);
    else if (size.json)
        value_fail(&size,
                   "only a sphere has one radius; add \"shape\": \"sphere\", or leave it out");
    if (reader->document.failed)
        return;
    earth_create(reader->scene, site);
    Node radius = reader->scene->earth->radius;
    require(reader, &altitude,
            FORMULA(reader->graph, "altitude > -radius / 2", site.altitude, radius), site.altitude,
            "must be above half the way to the Earth's centre");
}

void earth_add_names(Reader *reader, Scope *scope)
{
    const Earth *earth = reader->scene->earth;
    if (!earth)
        return;
    const Name names[] = {{"latitude", .node = earth->latitude},
                          {"longitude", .node = earth->longitude},
                          {"altitude", .node = earth->altitude}};
    for (int index = 0; index < COUNT_OF(names); index++)
        if (!scope_find(scope, names[index].text))
            scope_define(reader->arena, scope, names[index]);
}

bool earth_gave_name(const Reader *reader, const Name *name)
{
    const Earth *earth = reader->scene->earth;
    return earth && (name->node == earth->latitude || name->node == earth->longitude ||
                     name->node == earth->altitude);
}

void earth_turn_wind(Reader *reader, Force *force)
{
    FOR_KEYS (key, &force->law->about) {
        NodeVector *wind = (NodeVector *)&force->values.items[key->slot];
        if (strcmp(key->name, "wind") != 0 || wind->axes[0] == NODE_ABSENT)
            continue;
        force->wind_varies = nodes_read(reader->graph, *wind, TRAITS_OF_MOTION);
        *wind = earth_from_local(reader->scene, *wind);
    }
}

void earth_add_coriolis(Reader *reader)
{
    Scene *scene = reader->scene;
    if (!scene->earth)
        return;
    FOR_EACH (force, scene->forces)
        if (force->law == &law_of_coriolis)
            value_fail(&reader->top,
                       "%s: \"earth\" brings its own Coriolis term; leave out one of the two",
                       force->place);
    if (!scene->earth->site.rotates)
        return;
    Force force = {&law_of_coriolis, law_of_coriolis.kernel, .place = "earth (coriolis)",
                   .audience = AUDIENCE_OF_ALL};
    force.weight = force.applies = force.selects =
        node_select(reader->graph, scene->is_scripted, NODE_ZERO, NODE_ONE);
    force_set_vector(reader->graph, &force, scene->earth->spin);
    LIST_PUSH(reader->arena, scene->forces, force);
}
