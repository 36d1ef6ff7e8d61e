/* Which facets of a curved ground a body keeps in its slots: the one beneath it, and those within
 * its reach across hollow kinks. To the rules of impact these are walls like any other. So a hollow
 * is an impact, a ridge is a lift-off, and a body settles in a crease as it does between walls. */
#include "base/memory.h"
#include "base/number.h"
#include "dynamics/contact.h"
#include "events/facet.h"
#include "events/rules.h"

#include <string.h>

/* A body that has passed more edges than this in one plain step is just put over its true facet. */
enum { MOST_CROSSINGS = 1000 };

/* In reaches: a neighbour is looked for at 1, taken within the first of these, and kept up to the
 * second. So no move by rounding alone calls for another instant. */
static const double TAKEN_REACHES = 1.25, KEPT_REACHES = 1.5;

typedef struct Kinks {
    Surveyor surveyor;
    Facet *slots, spare;
    int count;
    double *windows; /* As their fields. */
    double state[6]; /* The position and velocity that the slots are for. */
    double radius;   /* 0 for a body that is not solid. */
    double reach;    /* The radius, and the way that a plain step can go. */
} Kinks;

Kinks *kinks_create(Arena *arena, const World *world)
{
    const Relief *relief = world->scene->relief;
    if (!relief)
        return NULL;
    Kinks *kinks = ARENA_NEW(arena, Kinks, 1);
    kinks->surveyor = (Surveyor){relief, ARENA_NEW(arena, double, world->field_count),
                                 .near_side = facet_create(arena, relief),
                                 .far_side = facet_create(arena, relief)};
    kinks->slots = ARENA_NEW(arena, Facet, relief->slot_count);
    for (int slot = 0; slot < relief->slot_count; slot++)
        kinks->slots[slot] = facet_create(arena, relief);
    kinks->spare = facet_create(arena, relief);
    kinks->windows =
        ARENA_NEW(arena, double, WINDOW_FIELD_COUNT *EDGE_COUNT * relief->switch_count);
    return kinks;
}

/* Declares `edge`, each of the facet's in turn. */
#define FOR_EDGES(edge, kinks, facet)                                                              \
    for (FacetEdge edge = {0}; (edge).number < (kinks)->surveyor.relief->switch_count &&           \
                               ((edge) = facet_edge(facet, (edge).number, (edge).side), true);     \
         (edge).number += (edge).side, (edge).side = !(edge).side)

static double *window_of(const Kinks *kinks, FacetEdge edge)
{
    return kinks->windows + WINDOW_FIELD_COUNT * (EDGE_COUNT * edge.number + edge.side);
}

static double band_of_gap(const Instant *instant, const Facet *facet)
{
    return BAND * (facet_size(facet) + vec3_largest(probe_position(instant->probe)) +
                   instant->resolution.dt * instant->speed_scale);
}

static bool is_against(const Instant *instant, const Facet *facet)
{
    return facet_gap(facet) <= CREASE_BANDS * band_of_gap(instant, facet);
}

/* A point in flight can meet no facet but the one beneath it. */
static bool needs_neighbours(const Instant *instant)
{
    return instant->kinks->reach > 0 || is_against(instant, instant->kinks->slots);
}

static bool is_within_reach(const Kinks *kinks, FacetEdge edge)
{
    return edge.inside >= -CREASE_BANDS * edge.band / 2 &&
           edge.inside <= CREASE_BANDS * edge.band / 2 +
                              TAKEN_REACHES * kinks->reach * vec3_length(edge.inwards);
}

static bool is_inside(const Instant *instant, const Facet *facet)
{
    return facet_gap(facet) < -NEAR_BANDS * band_of_gap(instant, facet);
}

/* The facet across a hollow is a true wall where it runs on beneath the ground, not above it. One
 * that a sphere finds itself inside, still short of the edge, has twisted up on the way here. */
static bool is_wall(const Instant *instant, FacetEdge edge, const Facet *facet)
{
    const double *own = instant->kinks->slots->survey;
    double above = own[SURVEY_CLEARANCE] - facet->survey[SURVEY_CLEARANCE];
    double steepness = vec3_length(vec3_read(own + SURVEY_SLOPE)) +
                       vec3_length(vec3_read(facet->survey + SURVEY_SLOPE));
    bool is_twisted = instant->world->scene->is_continuous && instant->occasion != OCCASION_BIRTH &&
                      edge.inside > CREASE_BANDS * edge.band && is_inside(instant, facet);
    return above <= CREASE_BANDS * steepness * band_of_gap(instant, facet) && !is_twisted &&
           isfinite(facet_gap(facet));
}

/* Whether the body is beyond an edge. On the edge itself, that goes by where it is heading. */
static bool has_left(const Instant *instant, FacetEdge edge)
{
    Vec3 velocity = probe_velocity(instant->probe);
    double rate = vec3_dot(edge.inwards, velocity);
    bool is_heading = fabs(edge.inside) <= 4 * edge.band &&
                      fabs(rate) > BAND * vec3_length(edge.inwards) * vec3_largest(velocity);
    return is_heading ? rate < 0 : edge.inside < 0;
}

/* Over a ridge, a sphere would start inside a steeper facet. It goes on along the first until it is
 * clear of the second. Returns how far inside the edge that will be, or 0 if it need not wait. */
static double clearing_point(const Instant *instant, FacetEdge edge, const Facet *next)
{
    const Kinks *kinks = instant->kinks;
    const double *own = kinks->slots->survey;
    double scale = vec3_length(edge.inwards), farthest = -kinks->radius * scale;
    double depth = own[SURVEY_ROOM] - next->survey[SURVEY_ROOM];
    Vec3 change = vec3_sub(vec3_read(own + SURVEY_RISE), vec3_read(next->survey + SURVEY_RISE));
    double rate = vec3_dot(change, edge.inwards) / (scale * scale);
    double point = edge.inside - depth / rate;
    bool waits = is_inside(instant, next) && !is_inside(instant, kinks->slots) && rate > 0 &&
                 point < edge.inside - 4 * edge.band;
    return waits && point > farthest ? point : 0;
}

static void refuse_jump(Instant *instant)
{
    const Surveyor *surveyor = &instant->kinks->surveyor;
    double jump =
        surveyor->near_side.survey[SURVEY_CLEARANCE] - surveyor->far_side.survey[SURVEY_CLEARANCE];
    INSTANT_FAIL(instant,
                 "ground.height jumps by %s where the body meets it; join the two levels by a "
                 "steep slope, or use a wall",
                 number_text(jump).text);
}

/* Takes the first slot over one edge that the body has left behind. */
static bool cross_an_edge(Instant *instant)
{
    Kinks *kinks = instant->kinks;
    Facet *beneath = kinks->slots, *next = &kinks->spare;
    FOR_EDGES (edge, kinks, beneath) {
        double *window = window_of(kinks, edge);
        window[WINDOW_LOW] = window[WINDOW_HIGH] = 0;
        if (!has_left(instant, edge))
            continue;
        Joint joint = facet_cross(&kinks->surveyor, beneath, edge, next);
        if (joint == JOINT_JUMP && (is_against(instant, beneath) || is_against(instant, next))) {
            refuse_jump(instant);
            return false;
        }
        if (joint == JOINT_HOLLOW && needs_neighbours(instant) && is_within_reach(kinks, edge) &&
            is_wall(instant, edge, next))
            continue;
        if (joint == JOINT_SMOOTH_OR_RIDGE &&
            (window[WINDOW_LOW] = clearing_point(instant, edge, next)) < 0)
            continue;
        facet_copy(kinks->surveyor.relief, beneath, next);
        return true;
    }
    return false;
}

static void find_facet_beneath(Instant *instant)
{
    Kinks *kinks = instant->kinks;
    const Relief *relief = kinks->surveyor.relief;
    const double *slot = instant->probe->record + relief->first_field;
    memcpy(kinks->slots->pieces, slot + SLOT_PIECES, relief->switch_count * sizeof(double));
    (slot[SLOT_IS_USED] != 0 ? facet_survey : facet_find)(&kinks->surveyor, kinks->slots);
    double dt = instant->resolution.dt, speed = vec3_length(probe_velocity(instant->probe));
    kinks->reach = kinks->radius = kinks->slots->survey[SURVEY_RADIUS];
    if (!instant->world->scene->is_continuous)
        kinks->reach += 2 * dt * (speed + dt * instant->gravity);
    for (int crossings = 1; cross_an_edge(instant); crossings++) {
        if (crossings == MOST_CROSSINGS) {
            facet_find(&kinks->surveyor, kinks->slots);
            break;
        }
    }
    kinks->count = 1;
}

static bool is_known(const Instant *instant, const Facet *facet)
{
    const Kinks *kinks = instant->kinks;
    for (const Facet *known = kinks->slots; known < kinks->slots + kinks->count; known++)
        if (vec3_length(vec3_sub(facet_normal(known), facet_normal(facet))) < PARALLEL_ANGLE &&
            fabs(facet_gap(known) - facet_gap(facet)) <= NEAR_BANDS * band_of_gap(instant, facet))
            return true;
    return false;
}

/* Returns whether the edge is a hollow within reach. */
static bool add_neighbour(Instant *instant, const Facet *facet, FacetEdge edge)
{
    Kinks *kinks = instant->kinks;
    const Relief *relief = kinks->surveyor.relief;
    if (!is_within_reach(kinks, edge) ||
        facet_cross(&kinks->surveyor, facet, edge, &kinks->spare) != JOINT_HOLLOW ||
        !is_wall(instant, edge, &kinks->spare))
        return false;
    if (kinks->count < relief->slot_count && !is_known(instant, &kinks->spare))
        facet_copy(relief, &kinks->slots[kinks->count++], &kinks->spare);
    return true;
}

/* A sphere must also stop to look when an edge comes within its radius. */
static void add_neighbours(Instant *instant)
{
    Kinks *kinks = instant->kinks;
    if (!needs_neighbours(instant))
        return;
    FOR_EDGES (edge, kinks, kinks->slots) {
        double *window = window_of(kinks, edge), scale = vec3_length(edge.inwards);
        double width = CREASE_BANDS * edge.band + LEAST_BAND;
        bool is_hollow = add_neighbour(instant, kinks->slots, edge);
        if (is_hollow)
            window[WINDOW_LOW] = -width;
        if (is_hollow || (kinks->radius > 0 && edge.inside < INFINITY &&
                          (edge.inside < 0 || is_within_reach(kinks, edge))))
            window[WINDOW_HIGH] = width + KEPT_REACHES * kinks->reach * scale;
        else if (kinks->radius > 0 && edge.inside < INFINITY)
            window[WINDOW_LOW] = kinks->radius * scale;
    }
    for (int slot = 1; slot < kinks->count; slot++)
        FOR_EDGES (edge, kinks, &kinks->slots[slot])
            add_neighbour(instant, &kinks->slots[slot], edge);
}

static bool holds(const Instant *instant, int slot, const Facet *facet)
{
    const Relief *relief = instant->world->scene->relief;
    const double *fields = instant->probe->record + relief_slot_field(relief, slot);
    bool is_same = fields[SLOT_IS_USED] != 0;
    for (int number = 0; number < relief->switch_count; number++)
        is_same &= fields[SLOT_PIECES + number] == facet->pieces[number];
    return is_same;
}

/* A support follows its facet to another slot. If that is gone, the one beneath takes its place. */
static void move_supports(Instant *instant)
{
    const Scene *scene = instant->world->scene;
    const Kinks *kinks = instant->kinks;
    Probe *probe = instant->probe;
    Trio old = contact_supports(probe->record[FIELD_MODE], probe->record[FIELD_WALLS]), moved = {0};
    for (int index = 0; index < old.count; index++) {
        int surface = old.items[index];
        if (scene->surfaces.items[surface].is_curved) {
            int slot = kinks->count - 1;
            while (slot &&
                   !holds(instant, relief_slot(scene->relief, surface), &kinks->slots[slot]))
                slot--;
            surface = relief_surface(scene->relief, slot);
        }
        if (!trio_has(moved, surface))
            moved.items[moved.count++] = surface;
    }
    probe_set(probe, FIELD_WALLS, contact_pack_walls(scene, moved));
}

static bool store_slots(Instant *instant)
{
    const Kinks *kinks = instant->kinks;
    const Relief *relief = kinks->surveyor.relief;
    Probe *probe = instant->probe;
    for (int index = 0; index < WINDOW_FIELD_COUNT * EDGE_COUNT * relief->switch_count; index++)
        probe_set(probe, relief_window_field(relief, 0, 0) + index, kinks->windows[index]);
    bool is_same = true;
    for (int slot = 0; slot < relief->slot_count; slot++)
        is_same &= slot < kinks->count
                       ? holds(instant, slot, &kinks->slots[slot])
                       : probe->record[relief_slot_field(relief, slot) + SLOT_IS_USED] == 0;
    if (is_same)
        return false;
    move_supports(instant);
    for (int slot = 0; slot < relief->slot_count; slot++) {
        int field = relief_slot_field(relief, slot);
        probe_set(probe, field + SLOT_IS_USED, slot < kinks->count);
        for (int number = 0; slot < kinks->count && number < relief->switch_count; number++)
            probe_set(probe, field + SLOT_PIECES + number, kinks->slots[slot].pieces[number]);
    }
    return true;
}

/* A sphere can come over a facet that it is already inside. It is lifted clear, and its speed pays
 * for the height. If it is too slow for that, or other bodies hold it, it stays sunk in by so much
 * until the next facet. */
static void lift_sphere(Instant *instant)
{
    const Kinks *kinks = instant->kinks;
    Probe *probe = instant->probe;
    int field = kinks->surveyor.relief->sunk_field;
    View view = probe_look(probe);
    Vec3 gravity = vec3_load(tile_root_vectors(view.tile, ROOT_GRAVITY), view.lane);
    Vec3 up = vec3_read(kinks->slots->survey + SURVEY_UP), velocity = probe_velocity(probe);
    double sunk = probe->record[field], height = 0, deepest = sunk;
    for (const Facet *facet = kinks->slots; facet < kinks->slots + kinks->count; facet++) {
        double steepness = vec3_length(vec3_read(facet->survey + SURVEY_SLOPE));
        double depth = sunk * steepness - facet->survey[SURVEY_ROOM];
        if (sunk == 0 && !is_inside(instant, facet))
            continue;
        height = greater(depth, height);
        deepest = greater(depth / steepness, deepest);
    }
    if (height > kinks->radius && is_inside(instant, kinks->slots))
        INSTANT_FAIL(instant,
                     "ground.height is too steep here to keep a solid body one radius from "
                     "its tangent plane; use a gentler slope, or a wall");
    double squared = vec3_dot(velocity, velocity), cost = -2 * height * vec3_dot(gravity, up);
    bool is_lifted =
        height == 0 || (cost < squared && !world_is_joined(instant->world, probe->record));
    probe_set(probe, field, is_lifted ? 0 : deepest);
    if (is_lifted)
        probe_set_vector(probe, FIELD_POSITION, vec3_add_scaled(probe_position(probe), up, height));
    if (is_lifted && cost > 0)
        probe_set_vector(probe, FIELD_VELOCITY, vec3_scale(velocity, sqrt(1 - cost / squared)));
    instant->has_facets = false;
}

/* A new width moves the ground a little, so under a body that rests on it one is changed only if it
 * is far too small. A width that has no size to go by stays as it was. */
static void measure_widths(Instant *instant)
{
    const Relief *relief = instant->world->scene->relief;
    double *widths = instant->kinks->surveyor.record; /* It is free until the survey. */
    program_evaluate(relief->widths, instant->probe->record, widths);
    const double *record = instant->probe->record;
    for (int index = 0; index < relief->widths->output_count; index++) {
        int field = relief->first_width_field + index;
        double least = record[FIELD_MODE] == MODE_FREE ? 0 : NEAR_BANDS * record[field];
        if (widths[index] > least && widths[index] < INFINITY)
            probe_set(instant->probe, field, widths[index]);
    }
}

bool kinks_update(Instant *instant)
{
    Kinks *kinks = instant->kinks;
    if (!kinks || world_is_scripted(instant->world, instant->probe->record))
        return false;
    const double *state = instant->probe->record + FIELD_POSITION;
    bool is_current = instant->has_facets;
    for (int part = 0; part < COUNT_OF(kinks->state); part++)
        is_current &= kinks->state[part] == state[part];
    if (is_current)
        return false;
    memcpy(kinks->state, state, sizeof kinks->state);
    instant->has_facets = true;
    /* The bands go by the peak speed. That of a fall must outlast the impact which ends it. */
    if (instant->world->scene->is_continuous)
        probe_set(instant->probe, FIELD_PEAK_SPEED,
                  greater(instant->arrival_speed, instant->probe->record[FIELD_PEAK_SPEED]));
    if (kinks->surveyor.relief->widths)
        measure_widths(instant);
    memcpy(kinks->surveyor.record, instant->probe->record,
           instant->world->field_count * sizeof(double));
    kinks->surveyor.position = probe_position(instant->probe);
    find_facet_beneath(instant);
    if (!instant->has_ended &&
        !vec3_is_finite(vec3_scale(facet_normal(kinks->slots), facet_gap(kinks->slots))))
        INSTANT_FAIL(instant, "ground.height has no value beneath it, or no finite slope; give the "
                              "ground a height wherever bodies go");
    if (instant->has_ended)
        return true;
    add_neighbours(instant);
    instant->relief_size = kinks->reach;
    for (int slot = 0; slot < kinks->count; slot++)
        instant->relief_size = greater(facet_size(&kinks->slots[slot]), instant->relief_size);
    probe_hold(instant->probe, kinks->surveyor.relief->size_field, instant->relief_size);
    if (!store_slots(instant))
        return false;
    if (kinks->radius > 0 && instant->world->scene->is_continuous &&
        instant->occasion != OCCASION_BIRTH)
        lift_sphere(instant);
    return true;
}
