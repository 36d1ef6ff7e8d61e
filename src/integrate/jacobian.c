/* The Jacobian of an island's loads. A body's derivatives by its own state, and by that of a body
 * which it names, are difference quotients. Those of a pair come from its law. Friction's direction
 * is left out: it turns too sharply near rest for that. */
#include "dynamics/dynamics.h"
#include "dynamics/pairs.h"
#include "integrate/stiff.h"

/* A block that adds less than this to Newton's matrix slows its convergence by as little. */
static const double NEGLIGIBLE_BLOCK = 1e-3;

/* A difference quotient spans about half the digits of a value. One that is near zero takes a
 * smaller share of the body's scales instead. */
static const double OF_VALUE = 1e-8, OF_PEAK_SPEED = 1e-13, OF_TRAVEL = 1e-11, OF_CREEP = 1e-3;

static int lane_of(const Stiff *stiff, int copy, int body)
{
    return copy * stiff->bodies.count + body;
}

void stiff_place(const Stiff *stiff, int copy, int body, const Point *point)
{
    int lane = lane_of(stiff, copy, body);
    stiff->tile->columns[FIELD_TIME][lane] = point->time;
    vec3_store(tile_vectors(stiff->tile, FIELD_POSITION), lane, point->position);
    vec3_store(tile_vectors(stiff->tile, FIELD_VELOCITY), lane, point->velocity);
}

void stiff_read(const Stiff *stiff, int copy, int body, Point *point)
{
    point_read((View){stiff->tile, lane_of(stiff, copy, body)}, point);
}

static void repeat_field(const Stiff *stiff, int field)
{
    double *column = stiff->tile->columns[field];
    for (int lane = stiff->bodies.count; lane < STIFF_COPIES * stiff->bodies.count; lane++)
        column[lane] = column[lane - stiff->bodies.count];
}

static void load_island(Stiff *stiff, const Trial *trial, Span island)
{
    const Stepper *stepper = trial->stepper;
    const Tile *source = stepper->tile;
    int count = island.end - island.first;
    if (!stiff->tile || stiff->tile->capacity < STIFF_COPIES * count) {
        int capacity = (STIFF_COPIES * (count + count / 2) + 7) / 8 * 8;
        stiff->tile = tile_create(source->arena, source->world, source->world->held,
                                  source->resolution, capacity);
        coupling_attach(stiff->tile, source->coupling ? source->coupling->roster : NULL);
    }
    Tile *tile = stiff->tile;
    StiffBody *bodies = ROOM_RESERVE(tile->arena, stiff->bodies, count);
    for (int field = FIELD_MASS; field < tile->world->field_count; field++) {
        for (int body = 0; body < count; body++)
            tile->columns[field][body] = source->columns[field][island.first + body];
        repeat_field(stiff, field);
    }
    stiff->h = trial->h[island.first];
    stiff->peak_speed = 0;
    FOR_SPAN (lane, island) {
        StiffBody *body = &bodies[lane - island.first];
        *body = (StiffBody){trial_start_of(trial, lane),
                            {.time = trial->end_time[lane]},
                            .is_scripted = tile_is_scripted(source, lane)};
        stiff->peak_speed = greater(source->columns[FIELD_PEAK_SPEED][lane], stiff->peak_speed);
        for (int copy = 0; copy < STIFF_COPIES; copy++) {
            int own = lane_of(stiff, copy, lane - island.first);
            stiff_place(stiff, copy, lane - island.first, &body->start);
            vec3_store(tile->direction, own,
                       source->has_grounded ? vec3_load(source->direction, lane) : (Vec3){0});
            tile->columns[FIELD_ISLAND][own] += copy / 8.0; /* Each copy is an island. */
        }
    }
}

static Vec3 load_of(const Stiff *stiff, int copy, int body)
{
    const Tile *tile = stiff->tile;
    return vec3_load(tile->has_grounded && !tile->has_limits ? tile->load : tile->acceleration,
                     lane_of(stiff, copy, body));
}

static Vec3 quotient(const Stiff *stiff, int copy, int body, double step)
{
    Vec3 change =
        vec3_scale(vec3_sub(load_of(stiff, copy, body), load_of(stiff, 0, body)), 1 / step);
    bool is_held = stiff->bodies.items[body].is_scripted ||
                   stiff->tile->columns[FIELD_MODE][body] == MODE_STUCK;
    return vec3_is_finite(change) && !is_held ? change : (Vec3){0};
}

/* Within the creep, friction between two bodies is so steep that its quotients by their two
 * velocities must cancel exactly, or the pair would seem to resist moving as one. So the step is a
 * power of two, which adds without rounding, and another body's velocity steps the other way. */
static double velocity_step(const Stiff *stiff, int field, int body)
{
    double speed = vec3_largest(vec3_load(tile_vectors(stiff->tile, field + 3), body)),
           step = OF_VALUE * speed + OF_PEAK_SPEED * stiff->peak_speed + LEAST_SPEED;
    if (!stiff->tile->world->has_creep)
        return step;
    double creep = stiff->tile->columns[FIELD_CREEP][body];
    return ldexp(field == FIELD_POSITION ? 1 : -1,
                 ilogb(lesser(step, greater(OF_CREEP * creep, OF_PEAK_SPEED * speed))));
}

static double position_step(const Stiff *stiff, Vec3 position)
{
    return OF_VALUE * vec3_largest(position) +
           OF_TRAVEL * stiff->tile->resolution.dt * greater(stiff->peak_speed, LEAST_SPEED);
}

/* The six fields from `field` are a position and a velocity. This evaluates every body with each of
 * them moved a little, in a copy of its own. The velocity's come first. */
static void move_state(const Stiff *stiff, int field)
{
    Tile *tile = stiff->tile;
    for (int body = 0; body < stiff->bodies.count; body++) {
        double steps[] = {position_step(stiff, vec3_load(tile_vectors(tile, field), body)),
                          velocity_step(stiff, field, body)};
        for (int part = 0; part < 6; part++)
            tile->columns[field + part][lane_of(stiff, 1 + (part + 3) % 6, body)] +=
                steps[part / 3];
    }
    dynamics_evaluate(tile);
    for (int part = 0; part < 6; part++)
        repeat_field(stiff, field + part);
}

static Derivatives differentiate(const Stiff *stiff, int field, int body)
{
    double in_position = position_step(stiff, vec3_load(tile_vectors(stiff->tile, field), body));
    double in_velocity = velocity_step(stiff, field, body);
    Derivatives found;
    FOR_AXES (axis) {
        found.by_position[axis] = stiff->tile->world->reads_position
                                      ? quotient(stiff, 4 + axis, body, in_position)
                                      : (Vec3){0};
        found.by_velocity[axis] = quotient(stiff, 1 + axis, body, in_velocity);
    }
    return found;
}

static void add_to_own(StiffBody *body, const Derivatives *added, double sign)
{
    FOR_AXES (axis) {
        body->own.by_position[axis] =
            vec3_add_scaled(body->own.by_position[axis], added->by_position[axis], sign);
        body->own.by_velocity[axis] =
            vec3_add_scaled(body->own.by_velocity[axis], added->by_velocity[axis], sign);
    }
}

/* What rounding in one state does to a load. */
static double noise_of(const Derivatives *block, Vec3 position, Vec3 velocity)
{
    double size = 0;
    FOR_AXES (axis)
        size += vec3_largest(block->by_position[axis]) * fabs(vec3_part(position, axis)) +
                vec3_largest(block->by_velocity[axis]) * fabs(vec3_part(velocity, axis));
    return ROUNDING * size;
}

static void add_cross(Stiff *stiff, int target, int source, const Derivatives *cross)
{
    double size = 0;
    FOR_AXES (axis)
        size += stiff->h * (vec3_largest(cross->by_velocity[axis]) +
                            stiff->h * vec3_largest(cross->by_position[axis]));
    if (source == target) {
        add_to_own(&stiff->bodies.items[target], cross, 1);
    } else if (source >= 0 && !stiff->bodies.items[source].is_scripted && size > NEGLIGIBLE_BLOCK) {
        ROOM_PUSH(stiff->tile->arena, stiff->edges, (SkylineEdge){target, source});
        ROOM_PUSH(stiff->tile->arena, stiff->crosses, *cross);
    }
}

static Vec3 respond(const StiffBody *body, Vec3 change)
{
    Vec3 sum =
        vec3_add_scaled(vec3_scale(body->response[0], change.x), body->response[1], change.y);
    return vec3_add_scaled(sum, body->response[2], change.z);
}

/* A pair gives f = T n, with n the unit vector to the source. For the source's position q and
 * velocity u, with d the distance, r its rate and w the relative velocity across n:
 *
 *     df/dq = dT/dd n n' + T/d (I - n n') + dT/dr n w' / d        df/du = dT/dr n n'
 *
 * Those by the target's own state are the opposite. */
static void add_pair_blocks(void *context, PairWork *work)
{
    Stiff *stiff = context;
    pairs_measure(work, stiff->tile->columns);
    double *const *slopes = pairs_run(work, stiff->tile->columns, PAIR_SLOPES);
    for (int lane = 0; lane < work->count; lane++) {
        LanePair pair = pairs_at(work, lane);
        StiffBody *target = &stiff->bodies.items[pair.target];
        double d = work->distance[lane], tension = slopes[0][lane], by_distance = slopes[1][lane],
               by_rate = slopes[2][lane];
        if (d == 0 || !isfinite(tension + by_distance + by_rate))
            continue;
        Vec3 n = vec3_scale(vec3_load(work->offset, lane), 1 / d);
        Vec3 u = pair.source < 0 ? (Vec3){0} : stiff->bodies.items[pair.source].start.velocity;
        Vec3 w = vec3_reject(vec3_sub(u, target->start.velocity), n);
        Derivatives cross;
        FOR_AXES (axis) {
            double along =
                (by_distance - tension / d) * vec3_part(n, axis) + by_rate * vec3_part(w, axis) / d;
            cross.by_position[axis] =
                respond(target, vec3_add_scaled(vec3_along(axis, tension / d), n, along));
            cross.by_velocity[axis] = respond(target, vec3_scale(n, by_rate * vec3_part(n, axis)));
        }
        add_to_own(target, &cross, -1);
        target->noise += noise_of(&cross, vec3_add_scaled(target->start.position, n, d), u);
        add_cross(stiff, pair.target, pair.source, &cross);
    }
}

/* The load is linear in the sum, so any step will do that rounding does not lose. */
static void find_responses(Stiff *stiff, const Pairing *law)
{
    Tile *tile = stiff->tile;
    double *steps = ROOM_RESERVE(tile->arena, stiff->values, stiff->bodies.count);
    for (int body = 0; body < stiff->bodies.count; body++) {
        double others = vec3_largest(load_of(stiff, 0, body)) +
                        vec3_largest(vec3_load(tile_root_vectors(tile, ROOT_GRAVITY), body));
        steps[body] =
            vec3_largest(vec3_load(tile_vectors(tile, law->sum_field), body)) +
            (others + LEAST_SPEED) * (law->is_force ? tile_root(tile, ROOT_MASS)[body] : 1);
        FOR_AXES (axis)
            tile->columns[law->sum_field + axis][lane_of(stiff, 1 + axis, body)] += steps[body];
    }
    dynamics_evaluate(tile);
    FOR_AXES (axis) {
        repeat_field(stiff, law->sum_field + axis);
        for (int body = 0; body < stiff->bodies.count; body++)
            stiff->bodies.items[body].response[axis] = quotient(stiff, 1 + axis, body, steps[body]);
    }
}

static void differentiate_by_others(Stiff *stiff, Coupling *coupling)
{
    Tile *tile = stiff->tile;
    const World *world = tile->world;
    for (int index = 0; index < world->kind.sightings.count; index++) {
        int field = world->kind.sightings.items[index]->first_field + SIGHTED_POSITION;
        move_state(stiff, field);
        for (int body = 0; body < stiff->bodies.count; body++) {
            Derivatives cross = differentiate(stiff, field, body);
            stiff->bodies.items[body].noise +=
                noise_of(&cross, vec3_load(tile_vectors(tile, field), body),
                         vec3_load(tile_vectors(tile, field + 3), body));
            add_cross(stiff, body, coupling->sighted.items[index], &cross);
        }
    }
    for (int pairing = 0; pairing < world->pairings.count; pairing++) {
        find_responses(stiff, world->pairings.items[pairing].force->pairing);
        pairs_visit(coupling, pairing, add_pair_blocks, stiff, false);
    }
}

/* The noise is what the rounding of the state and of the formulas does to the acceleration. */
static void summarise(const Stiff *stiff, int index, double formula_noise)
{
    const Tile *tile = stiff->tile;
    StiffBody *body = &stiff->bodies.items[index];
    FOR_AXES (axis) {
        body->damping = greater(body->damping, -vec3_part(body->own.by_velocity[axis], axis));
        body->frequency =
            greater(sqrt(-vec3_part(body->own.by_position[axis], axis)), body->frequency);
    }
    double noise = body->noise + formula_noise +
                   noise_of(&body->own, body->start.position, body->start.velocity) +
                   tile_slack(vec3_load(tile_root_vectors(tile, ROOT_GRAVITY), index));
    body->noise = isfinite(noise) ? noise : 0;
    /* Friction turns a slide at the rate grip / speed, which lasts only if the slide stays slow. */
    if (tile->columns[FIELD_MODE][index] == MODE_SLIDING &&
        tile->grip[index] > 8 * vec3_largest(body->start.acceleration))
        body->turning = tile->grip[index] / vec3_largest(body->start.velocity);
}

void stiff_linearise(Stiff *stiff, Trial *trial, Span island)
{
    load_island(stiff, trial, island);
    Tile *tile = stiff->tile;
    Coupling *coupling = tile->coupling;
    int count = tile->count = stiff->bodies.count;
    if (coupling) {
        dynamics_prepare(tile);
        dynamics_evaluate(tile);
        FOR_EACH (field, tile->world->coupled_fields)
            repeat_field(stiff, *field);
    }
    /* In the copies, what each body takes from the others stays as it is. */
    tile->coupling = NULL;
    tile->count = (tile->world->reads_position ? STIFF_COPIES : 4) * count;
    dynamics_prepare(tile);
    move_state(stiff, FIELD_POSITION);
    for (int body = 0; body < count; body++) {
        stiff_read(stiff, 0, body, &stiff->bodies.items[body].start);
        stiff->bodies.items[body].own = differentiate(stiff, FIELD_POSITION, body);
    }
    stiff->edges.count = stiff->crosses.count = 0;
    if (coupling)
        differentiate_by_others(stiff, coupling);
    tile->coupling = coupling;
    tile->count = count;
    const double *noises = pacing_measure_noise(trial->pacer, tile);
    for (int body = 0; body < count; body++)
        summarise(stiff, body, noises ? noises[body] : 0);
}
