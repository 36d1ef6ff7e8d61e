/* Collisions after a plain step, as a game engine has them: a few passes over the pairs that
 * overlap, in body order, and then over the surfaces. Only the first pass rebounds. */
#include "dynamics/contact.h"
#include "events/collisions.h"

enum { PASS_COUNT = 8 };

/* An island of no more bodies has every pair tried in every pass. */
enum { MOST_UNLISTED = 64 };

/* Pairs are listed with this share of each radius to spare, and again once a body has moved that
 * far. */
static const double SKIN = 0.25;

typedef struct {
    Collisions *collisions;
    const Stepper *stepper;
    Tile *tile;
    Heaps *heaps;
    Span island;
    Vec3s positions, velocities;
    bool lags, is_first, has_moved, needs_list;
    Vec3 *listed_at; /* By lane of the island. */
    bool *is_within; /* Likewise: it was put into another body, and is still in it. */
} Passes;

static void list_pairs(Passes *passes)
{
    Balls *balls = &passes->heaps->balls;
    bool is_small = passes->island.end - passes->island.first <= MOST_UNLISTED;
    balls_clear(balls);
    FOR_SPAN (lane, passes->island) {
        Vec3 position = passes->listed_at[lane - passes->island.first] =
            vec3_load(passes->positions, lane);
        if (constraint_collides(passes->tile, lane))
            balls_add(balls, passes->tile->arena, lane, position,
                      is_small ? INFINITY : (1 + SKIN) * passes->tile->columns[FIELD_RADIUS][lane]);
    }
    balls_find_pairs(balls, passes->tile->arena);
    passes->needs_list = false;
}

static void shift(Passes *passes, int lane, Vec3 normal, double move, double kick)
{
    Vec3 position = vec3_add_scaled(vec3_load(passes->positions, lane), normal, move);
    vec3_store(passes->positions, lane, position);
    vec3_store(passes->velocities, lane,
               vec3_add_scaled(vec3_load(passes->velocities, lane), normal, kick));
    passes->has_moved = true;
    passes->needs_list |=
        vec3_length(vec3_sub(position, passes->listed_at[lane - passes->island.first])) >
        SKIN * passes->tile->columns[FIELD_RADIUS][lane];
}

/* The speed that one step adds along the normal. A support does not count against it. */
static double gain_of(const Passes *passes, int lane, Vec3 normal)
{
    const Tile *tile = passes->tile;
    bool is_supported =
        tile->columns[FIELD_MODE][lane] != MODE_FREE || tile->columns[FIELD_WALLS][lane] != 0;
    Vec3 acceleration =
        vec3_load(is_supported ? tile->acceleration : passes->stepper->acceleration, lane);
    return fabs(vec3_dot(acceleration, normal)) * tile->resolution.dt;
}

static bool passes_through(Passes *passes, const Constraint *pair)
{
    double start_gap =
        vec3_length(constraint_offset(pair, passes->stepper->position)) - pair->length;
    if (!constraint_is_ignored(passes->tile, pair, start_gap))
        return false;
    passes->is_within[pair->a - passes->island.first] =
        passes->is_within[pair->b - passes->island.first] = true;
    return true;
}

static void push_apart(Passes *passes, BallPair lanes)
{
    const Tile *tile = passes->tile;
    Vec3 offset =
        vec3_sub(vec3_load(passes->positions, lanes.b), vec3_load(passes->positions, lanes.a));
    double length = tile->columns[FIELD_RADIUS][lanes.a] + tile->columns[FIELD_RADIUS][lanes.b];
    if (!(vec3_dot(offset, offset) < length * length) ||
        !constraint_can_meet(tile, lanes.a, lanes.b))
        return;
    Constraint pair = constraint_of_spheres(tile, lanes.a, lanes.b);
    constraint_measure(tile, &pair);
    if (pair.gap > -constraint_rounding(tile, &pair) || passes_through(passes, &pair))
        return;
    if (vec3_largest(offset) == 0) { /* They part the way that they came. */
        pair.normal = vec3_unit(constraint_offset(&pair, passes->stepper->position));
        pair.rate = vec3_dot(pair.normal, vec3_sub(vec3_load(passes->velocities, pair.b),
                                                   vec3_load(passes->velocities, pair.a)));
    }
    double approach = greater(-pair.rate, 0), restitution = 0;
    if (passes->is_first)
        restitution = plain_restitution(
            tile_root(tile, tile->world->restitution_root)[pair.b], approach,
            greater(gain_of(passes, pair.a, pair.normal), gain_of(passes, pair.b, pair.normal)), 0);
    double of_a = constraint_inverse_mass(tile, pair.a),
           of_b = constraint_inverse_mass(tile, pair.b), kick = (1 + restitution) * approach;
    shift(passes, pair.a, pair.normal, pair.gap * (of_a / (of_a + of_b)),
          -kick * (of_a / (of_a + of_b)));
    shift(passes, pair.b, pair.normal, -pair.gap * (of_b / (of_a + of_b)),
          kick * (of_b / (of_a + of_b)));
    pair.is_told = approach > 0 && (!pair.is_held || restitution > 0);
    ROOM_PUSH(tile->arena, passes->collisions->pushed, pair);
}

static void push_out(Passes *passes, int lane, int surface)
{
    const Tile *tile = passes->tile;
    if (!(tile_gap(tile, lane, surface, vec3_load(passes->positions, lane)) < 0) ||
        tile_is_scripted(tile, lane))
        return;
    Constraint own = constraint_of_surface(tile, lane, surface);
    constraint_measure(tile, &own);
    if (own.is_held && own.gap > -constraint_rounding(tile, &own))
        return;
    double approach = greater(-own.rate, 0), restitution = 0,
           *last = &tile->columns[tile->world->first_rebound_field + surface][lane];
    if (passes->is_first && approach > 0) {
        restitution =
            plain_restitution(tile_surface_root(tile, surface, SURFACE_RESTITUTION)[lane], approach,
                              gain_of(passes, lane, own.normal), passes->lags ? *last : 0);
        *last = restitution * approach;
    }
    double loss =
        tile_surface_root(tile, surface, SURFACE_FRICTION)[lane] * (1 + restitution) * approach;
    vec3_store(passes->velocities, lane,
               contact_shorten(vec3_reject(vec3_load(passes->velocities, lane), own.normal), loss));
    shift(passes, lane, own.normal, -own.gap, greater(own.rate, restitution * approach));
    own.is_told = approach > 0 && (!own.is_held || restitution > 0);
    ROOM_PUSH(tile->arena, passes->collisions->pushed, own);
}

static void take_pass(Passes *passes)
{
    const Scene *scene = passes->tile->world->scene;
    if (passes->needs_list)
        list_pairs(passes);
    FOR_EACH (pair, passes->heaps->balls.pairs)
        push_apart(passes, *pair);
    for (int surface = !scene->has_ground; surface < scene->surfaces.count; surface++)
        FOR_SPAN (lane, passes->island)
            push_out(passes, lane, surface);
}

/* Logs each contact once, and has the pairs remembered: one that is still in touch after the next
 * step is no news, and is no overlap to pass through. */
static void conclude(const Passes *passes)
{
    Collisions *own = passes->collisions;
    double *overlaps = constraint_field(passes->tile, CONTACT_OVERLAP);
    FOR_SPAN (lane, passes->island) {
        constraint_forget(passes->tile, lane);
        overlaps[lane] =
            passes->is_within[lane - passes->island.first] ? overlaps[lane] : OVERLAP_NONE;
    }
    constraints_sort(own->pushed.items, own->pushed.count);
    const Constraint *told = NULL;
    FOR_EACH (pushed, own->pushed) {
        if (pushed->kind == CONSTRAINT_SPHERES)
            constraint_remember(passes->tile, pushed);
        if (!pushed->is_told || (told && told->a == pushed->a && told->b == pushed->b &&
                                 told->number == pushed->number))
            continue;
        collisions_tell(own, told = pushed,
                        pushed->kind == CONSTRAINT_SPHERES ? EVENT_COLLIDE : EVENT_IMPACT);
    }
}

Jam passes_collide(Collisions *own, const Stepper *stepper, const Integrator *method, Span island)
{
    Tile *tile = stepper->tile;
    int count = island.end - island.first;
    Passes passes = {
        own,
        stepper,
        tile,
        own->heaps = tile->coupling->heaps,
        island,
        tile_vectors(tile, FIELD_POSITION),
        tile_vectors(tile, FIELD_VELOCITY),
        .lags = method->new_velocity_share < 1,
        .has_moved = true,
        .needs_list = true,
        .listed_at = ROOM_RESERVE(tile->arena, own->places, count),
        .is_within = memset(ROOM_RESERVE(tile->arena, own->marks, count), 0, count * sizeof(bool))};
    own->pushed.count = 0;
    for (int pass = 0; pass < PASS_COUNT && passes.has_moved; pass++) {
        passes.is_first = pass == 0;
        passes.has_moved = false;
        take_pass(&passes);
    }
    conclude(&passes);
    FOR_EACH (pushed, own->pushed) {
        if (constraint_is_sound(tile, pushed))
            continue;
        heaps_clear(own->heaps);
        ROOM_PUSH(tile->arena, own->heaps->constraints, *pushed);
        heap_load(own->heaps, (Span){0, 1});
        return JAM_COEFFICIENT;
    }
    return JAM_NONE;
}
