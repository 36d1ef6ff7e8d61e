/* Step control for bodies that act on one another.
 *
 * A pair's force turns, and may peak, in the time that the two take to move by their own distance.
 * So no substep may take a pair further than half its closest approach. That also makes each of its
 * margins so nearly a parabola that three samples show a graze.
 *
 * What matters of a body's position is where it is relative to its nearest source, however far both
 * are from the origin. Its error is measured against that, and likewise that of its velocity. */
#include "dynamics/pairs.h"
#include "integrate/trial.h"

#include <string.h>

enum { START, MIDDLE, END, STATE_COUNT };

/* The two fields of a body: the farthest that its nearest source has been, and its energy there. */
enum { FARTHEST, FARTHEST_ENERGY };

/* What a work's spare columns hold after the offsets at the start. The first three are squared. */
enum { SPARE_DISTANCE = 3, SPARE_TRAVEL, SPARE_CLOSEST, SPARE_COUNTS };

/* One thread's room for one force. */
typedef struct {
    double **margins[END]; /* By margin, at the start and in the middle. */
    Bounds *bounds;
    double **inputs[STATE_COUNT]; /* By input of the bounds. */
} Samples;

typedef struct Encounters {
    Trial *trial;
    double **states[STATE_COUNT];
    double *middle[FIELD_MASS];
    Samples *samples; /* By thread, and then by pairing. */
    int pairing;

    /* By lane. */
    double *nearest, *travel; /* Squared: to the nearest source, and relative to it. */
    double *partner;          /* That source's lane, or -1. */
    double *is_too_long, *doubt, *least_travel;
    LaneFlag *has_collapsed;
} Encounters;

static double **new_chunks(Arena *arena, int count)
{
    double **columns = ARENA_NEW(arena, double *, count);
    for (int index = 0; index < count; index++)
        columns[index] = ARENA_NEW(arena, double, PAIR_LANES);
    return columns;
}

static Samples create_samples(Arena *arena, const WorldPairing *pairing)
{
    Samples samples = {.margins = {new_chunks(arena, pairing->margin_count),
                                   new_chunks(arena, pairing->margin_count)}};
    const Program *program = pairing->programs[PAIR_BOUNDS].program;
    if (!program)
        return samples;
    samples.bounds = bounds_create(arena, program, program->input_count, PAIR_LANES);
    for (int state = 0; state < STATE_COUNT; state++)
        samples.inputs[state] = new_chunks(arena, program->input_count);
    return samples;
}

Encounters *encounters_create(Trial *trial)
{
    const Tile *tile = trial->stepper->tile;
    const World *world = tile->world;
    if (!tile->coupling)
        return NULL;
    Encounters *own = ARENA_NEW(tile->arena, Encounters, 1);
    own->trial = trial;
    own->states[START] = ARENA_NEW(tile->arena, double *, world->field_count);
    own->states[MIDDLE] = ARENA_NEW(tile->arena, double *, world->field_count);
    for (int field = 0; field < FIELD_MASS; field++)
        own->middle[field] = tile_new_column(tile);
    int count = tile->coupling->roster->thread_count * world->pairings.count;
    own->samples = ARENA_NEW(tile->arena, Samples, count);
    for (int index = 0; index < count; index++)
        own->samples[index] =
            create_samples(tile->arena, &world->pairings.items[index % world->pairings.count]);
    own->nearest = tile_new_column(tile);
    own->travel = tile_new_column(tile);
    own->partner = tile_new_column(tile);
    own->is_too_long = tile_new_column(tile);
    own->doubt = tile_new_column(tile);
    own->least_travel = tile_new_column(tile);
    own->has_collapsed = ARENA_NEW(tile->arena, LaneFlag, tile->capacity);
    return own;
}

/* The middle is that of the cubic through both ends. */
static void find_middle(Encounters *own)
{
    const Trial *trial = own->trial;
    const Tile *tile = trial->stepper->tile;
    memcpy(own->states[MIDDLE], tile->columns, tile->world->field_count * sizeof(double *));
    memcpy(own->states[MIDDLE], own->middle, sizeof own->middle);
    for (int lane = 0; lane < tile->count; lane++) {
        Point start = trial_start_of(trial, lane);
        Vec3 velocity = vec3_load(tile_vectors(tile, FIELD_VELOCITY), lane);
        Vec3 sum = vec3_add(start.position, vec3_load(tile_vectors(tile, FIELD_POSITION), lane));
        Vec3 bend = trial->kind[lane] == TRIAL_EXPLICIT
                        ? vec3_sub(start.acceleration, vec3_load(tile->acceleration, lane))
                        : (Vec3){0};
        double h = trial->h[lane], parts[6];
        vec3_write(parts, vec3_add_scaled(vec3_scale(sum, 0.5), vec3_sub(start.velocity, velocity),
                                          h / 8));
        vec3_write(parts + 3, vec3_add_scaled(vec3_scale(vec3_add(start.velocity, velocity), 0.5),
                                              bend, h / 8));
        own->middle[FIELD_TIME][lane] = start.time + h / 2;
        for (int part = 0; part < 6; part++)
            own->middle[FIELD_POSITION + part][lane] = parts[part];
    }
}

static void find_states(Encounters *own)
{
    const Stepper *stepper = own->trial->stepper;
    const Tile *tile = stepper->tile;
    double *const start[FIELD_MASS] = {
        own->trial->start_time, stepper->position.x, stepper->position.y, stepper->position.z,
        stepper->velocity.x,    stepper->velocity.y, stepper->velocity.z};
    own->states[END] = tile->columns;
    memcpy(own->states[START], tile->columns, tile->world->field_count * sizeof(double *));
    memcpy(own->states[START], start, sizeof start);
    FOR_EACH (pairing, tile->world->pairings) {
        if (pairing->margin_count || pairing->programs[PAIR_BOUNDS].program) {
            find_middle(own);
            return;
        }
    }
}

/* Squared, on the straight line between the offsets at both ends: the distance at the end, the
 * travel, and the closest approach. */
VECTORISED static void encounters_measure(const PairWork *work)
{
    const Vec3s starts = {work->spare[0], work->spare[1], work->spare[2]}, ends = work->offset;
    double *distances = work->spare[SPARE_DISTANCE], *travels = work->spare[SPARE_TRAVEL],
           *closest = work->spare[SPARE_CLOSEST];
    FOR_LANES (lane, work->count) {
        Vec3 start = vec3_load(starts, lane), end = vec3_load(ends, lane),
             move = vec3_sub(end, start);
        double travel = vec3_dot(move, move),
               share = lesser(greater(-vec3_dot(start, move) / travel, 0), 1);
        Vec3 nearest = vec3_add_scaled(start, move, share);
        distances[lane] = vec3_dot(end, end);
        travels[lane] = travel;
        closest[lane] = vec3_dot(nearest, nearest);
    }
}

/* A spring of no length and no damping is linear, and passes through its other end smoothly. */
static bool is_linear(const PairWork *work, int lane)
{
    const LinkValues *piece = work->ends ? pairs_piece(work, lane) : NULL;
    return piece && piece->length == 0 && piece->damping == 0;
}

/* Also notes whether each pair has come near enough to count. */
static void watch_approaches(Encounters *own, PairWork *work)
{
    const Tile *tile = work->coupling->tile;
    const double *weights = pairs_value(tile, work->pairing, -1),
                 *cutoffs = pairs_value(tile, work->pairing, PAIRING_CUTOFF);
    Vec3s offset = work->offset;
    work->offset = (Vec3s){work->spare[0], work->spare[1], work->spare[2]};
    pairs_find_offsets(work, own->states[START]);
    work->offset = offset;
    pairs_find_offsets(work, own->states[END]);
    encounters_measure(work);
    for (int lane = 0; lane < work->count; lane++) {
        LanePair pair = pairs_at(work, lane);
        double distance = work->spare[SPARE_DISTANCE][lane],
               travel = work->spare[SPARE_TRAVEL][lane], closest = work->spare[SPARE_CLOSEST][lane];
        double reach = PAIR_WATCHED_CUTOFFS * cutoffs[pair.target];
        bool counts = closest < reach * reach && weights[pair.target] != 0 &&
                      pair.target != pair.source && !is_linear(work, lane);
        work->spare[SPARE_COUNTS][lane] = counts;
        if (counts && 4 * travel > closest && travel > own->least_travel[pair.target])
            own->is_too_long[pair.target] = 1;
        if (counts && distance < own->nearest[pair.target] && distance > 0) {
            own->nearest[pair.target] = distance;
            own->travel[pair.target] = travel;
            own->partner[pair.target] = pair.source;
        }
    }
}

/* How far below zero the parabola through a margin's samples goes, with half as much sag again for
 * safety. A margin that ends below zero is found by the search. */
static double depth_of_dip(double start, double middle, double end)
{
    double sag = 1.5 * ((start + end) / 2 - middle), rise = end - start;
    return fabs(rise) < 4 * sag && end >= 0 ? sag + rise * rise / (16 * sag) - (start + end) / 2
                                            : 0;
}

static void watch_margins(Encounters *own, PairWork *work, const Samples *samples)
{
    int count = work->pairing->margin_count;
    double *const *margins = NULL, *const *sizes = NULL;
    for (int state = START; state <= END; state++) {
        pairs_measure(work, own->states[state]);
        margins = pairs_run(work, own->states[state], PAIR_PULL) + 1;
        for (int margin = 0; state < END && margin < count; margin++)
            memcpy(samples->margins[state][margin], margins[margin], work->count * sizeof(double));
    }
    for (int margin = 0; margin < count; margin++) {
        for (int lane = 0; lane < work->count; lane++) {
            double depth =
                depth_of_dip(samples->margins[START][margin][lane],
                             samples->margins[MIDDLE][margin][lane], margins[margin][lane]);
            if (!(depth > 0) || work->spare[SPARE_COUNTS][lane] == 0)
                continue;
            sizes = sizes ? sizes : pairs_run(work, own->states[END], PAIR_SIZES);
            if (depth > NEAR_BANDS * BAND * sizes[margin][lane])
                own->is_too_long[pairs_at(work, lane).target] = 1;
        }
    }
}

static void describe_inputs(const Encounters *own, PairWork *work, const Samples *samples)
{
    PairProgram given = work->pairing->programs[PAIR_BOUNDS];
    for (int state = START; state <= END; state++) {
        pairs_measure(work, own->states[state]);
        for (int input = 0; input < given.program->input_count; input++) {
            double *room = samples->inputs[state][input];
            memmove(room, pairs_take(work, own->states[state], given.inputs[input], room),
                    work->count * sizeof *room);
        }
    }
    for (int input = 0; input < given.program->input_count; input++) {
        const double *start = samples->inputs[START][input], *end = samples->inputs[END][input];
        double *bows = samples->inputs[MIDDLE][input];
        for (int lane = 0; lane < work->count; lane++)
            bows[lane] = 2 * fabs((start[lane] + end[lane]) / 2 - bows[lane]);
        bounds_set_input(samples->bounds, input, start, end, bows, work->count);
    }
}

/* The user's own formula may have a pulse or a wave that is far finer than the distance. */
static void watch_formula(Encounters *own, PairWork *work, const Samples *samples)
{
    const Tile *tile = work->coupling->tile;
    describe_inputs(own, work, samples);
    bounds_run(samples->bounds, samples->inputs[END], work->count);
    for (int root = 0; root <= work->pairing->margin_count; root++) {
        BoundColumns bound = bounds_of_root(samples->bounds, root);
        for (int lane = 0; lane < work->count; lane++) {
            int target = pairs_at(work, lane).target;
            if (!(bound.doubt[lane] > 0) || work->spare[SPARE_COUNTS][lane] == 0 ||
                work->spare[SPARE_DISTANCE][lane] == 0)
                continue;
            if (root == 0)
                own->doubt[target] +=
                    bound.doubt[lane] / (work->pairing->force->pairing->is_force
                                             ? tile_root(tile, ROOT_INERTIA)[target]
                                             : 1);
            else if (bound.low[lane] <= 0)
                own->is_too_long[target] = 1;
        }
    }
}

static void watch_pairs(void *context, PairWork *work)
{
    Encounters *own = context;
    const Samples *samples =
        &own->samples[work->thread * work->coupling->tile->world->pairings.count + own->pairing];
    watch_approaches(own, work);
    if (work->pairing->margin_count)
        watch_margins(own, work, samples);
    if (samples->bounds)
        watch_formula(own, work, samples);
}

/* A body that has yet to feel a disturbance has no scale of its own, so an island shares one. */
static void start_survey(Encounters *own)
{
    const Trial *trial = own->trial;
    const Tile *tile = trial->stepper->tile;
    for (int lane = 0; lane < tile->count; lane++)
        trial->peak_speed[lane] =
            greater(vec3_largest(vec3_load(tile_vectors(tile, FIELD_VELOCITY), lane)),
                    tile->columns[FIELD_PEAK_SPEED][lane]);
    tile_share_greatest(tile, trial->peak_speed);
    double floor = tolerance_floor(tile->resolution.tolerance);
    for (int lane = 0; lane < tile->count; lane++) {
        double least = BAND * vec3_largest(vec3_load(tile_vectors(tile, FIELD_POSITION), lane)) +
                       trial->h[lane] * floor * trial->peak_speed[lane];
        own->least_travel[lane] = least * least;
        own->nearest[lane] = INFINITY;
        own->partner[lane] = -1;
        own->is_too_long[lane] = own->doubt[lane] = 0;
        own->has_collapsed[lane] = false;
    }
}

/* The distance times the acceleration that sources give the body. Links have no pole to count. */
static double bending_of(const Tile *tile, int lane, double distance)
{
    double sum = 0;
    FOR_EACH (pairing, tile->world->pairings) {
        const Pairing *law = pairing->force->pairing;
        if (law->pairs == PAIRS_OF_SOURCES && pairs_value(tile, pairing, -1)[lane] != 0)
            sum += vec3_largest(vec3_load(tile_vectors(tile, law->sum_field), lane)) /
                   (law->is_force ? tile_root(tile, ROOT_INERTIA)[lane] : 1);
    }
    return sum * distance;
}

/* An error of one share in the speed at the bottom of a deep fall is 1/depth shares in the energy
 * with which the body comes out, where `depth` is the ratio of the energies at the top and at the
 * bottom. So the tolerance shrinks by that. Per unit of mass, the energy is about the relative
 * speed squared, plus the bending. A pass that hardly bends the path is not deep. */
static double measure_depth(const Tile *tile, int lane, double distance, double speed)
{
    double *const *fields = tile->columns + tile->world->encounter_field;
    if (!(2 * distance < fields[FARTHEST][lane]))
        return 1;
    double bending = bending_of(tile, lane, distance);
    double depth = greater(distance / fields[FARTHEST][lane],
                           fields[FARTHEST_ENERGY][lane] / (speed * speed + bending));
    return 8 * bending > speed * speed ? lesser(2 * depth, 1) : 1;
}

static void remember(const Tile *tile, int lane, double distance, double speed)
{
    double *const *fields = tile->columns + tile->world->encounter_field;
    if (distance > fields[FARTHEST][lane]) {
        fields[FARTHEST][lane] = distance;
        fields[FARTHEST_ENERGY][lane] = speed * speed + bending_of(tile, lane, distance);
    }
}

static void judge(Encounters *own, int lane)
{
    Trial *trial = own->trial;
    const Tile *tile = trial->stepper->tile;
    double h = trial->h[lane], tolerance = tile->resolution.tolerance;
    double size = vec3_largest(vec3_load(tile_vectors(tile, FIELD_POSITION), lane));
    double speed = vec3_largest(vec3_load(tile_vectors(tile, FIELD_VELOCITY), lane));
    if (own->nearest[lane] < INFINITY) {
        double distance = sqrt(own->nearest[lane]), relative = sqrt(own->travel[lane]) / h;
        double depth = measure_depth(tile, lane, distance, relative);
        own->has_collapsed[lane] = tolerance_floor(tolerance) + DBL_EPSILON * size / distance >
                                       tolerance_collapse(tolerance) * depth &&
                                   depth < DEEP_FALL;
        size = depth * lesser(size, distance);
        speed =
            depth * lesser(relative + h * vec3_largest(vec3_load(tile->acceleration, lane)), speed);
    }
    if (trial->kind[lane] == TRIAL_EXPLICIT)
        trial->error[lane] = dormand_prince_error(trial, lane, size, speed);
    double allowed =
        trial_allowed_speed(tolerance, speed, trial->peak_speed[lane], h * trial->noise[lane]);
    if (own->is_too_long[lane] != 0 || own->doubt[lane] * h > allowed)
        trial_halve(trial, lane);
}

void encounters_judge(Encounters *own)
{
    Trial *trial = own->trial;
    Tile *tile = trial->stepper->tile;
    find_states(own);
    start_survey(own);
    for (own->pairing = 0; own->pairing < tile->world->pairings.count; own->pairing++) {
        pair_list_update(tile->coupling, own->pairing);
        pairs_visit(tile->coupling, own->pairing, watch_pairs, own, true);
    }
    for (int lane = 0; lane < tile->count; lane++)
        judge(own, lane);
    tile_share_greatest(tile, trial->error);
    for (int lane = 0; lane < tile->count; lane++) {
        bool passes = trial->error[lane] <= 1 && trial->h[lane] > 0;
        own->has_collapsed[lane] &= passes;
        if (passes && own->nearest[lane] < INFINITY)
            remember(tile, lane, sqrt(own->nearest[lane]),
                     sqrt(own->travel[lane]) / trial->h[lane]);
    }
}

const LaneFlag *encounters_collapses(const Encounters *own)
{
    return own->has_collapsed;
}

int encounters_closest(const Encounters *own, Span island, int *partner)
{
    int found = island.first;
    FOR_SPAN (lane, island)
        if (own->has_collapsed[lane] > own->has_collapsed[found] ||
            (own->has_collapsed[lane] == own->has_collapsed[found] &&
             own->nearest[lane] < own->nearest[found]))
            found = lane;
    *partner = (int)own->partner[found];
    return found;
}
