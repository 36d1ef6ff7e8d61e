/* Pacing: knowing that a substep was too long, when its error estimate cannot.
 *
 * The estimate sees the forces only at its stages, and a pulse can fall between them. So every
 * formula that could do that is bounded over the substep, which gives the part of it that is in
 * doubt. The forces are summed again with that much added. If it could change the velocity by more
 * than the error allowed, the substep is halved. */
#include "dynamics/dynamics.h"
#include "dynamics/pin.h"
#include "integrate/trial.h"

typedef struct Pacer {
    Bounds *values, *margins;
    Machine sizes, turning;
    double **amounts;   /* By paced value: how much to add to it. */
    double **shifted;   /* By paced value. */
    double **original;  /* By paced value. */
    double **roundings; /* By paced value. */
    double *bow, *effect;
    const double *h; /* The substeps that are being checked. */
    Vec3s sums[2];
} Pacer;

Pacer *pacer_create(const Tile *tile)
{
    const World *world = tile->world;
    Arena *arena = tile->arena;
    if (!world->paced_bounds && !world->margin_bounds && !world->turning)
        return NULL;
    Pacer *pacer = ARENA_NEW(arena, Pacer, 1);
    if (world->turning)
        pacer->turning = machine_create(arena, world->turning, tile->capacity);
    if (world->margin_bounds)
        pacer->margins = bounds_create(arena, world->margin_bounds, FIELD_MASS, tile->capacity);
    if (world->paced_bounds) {
        pacer->values = bounds_create(arena, world->paced_bounds, FIELD_MASS, tile->capacity);
        pacer->sizes = machine_create(arena, world->paced_sizes, tile->capacity);
    }
    pacer->amounts = ARENA_NEW(arena, double *, 3 * world->paced.count);
    pacer->shifted = pacer->amounts + world->paced.count;
    pacer->original = pacer->shifted + world->paced.count;
    pacer->roundings = ARENA_NEW(arena, double *, world->paced.count);
    for (int index = 0; index < world->paced.count; index++) {
        pacer->shifted[index] = tile_new_column(tile);
        pacer->roundings[index] = tile_new_column(tile);
    }
    pacer->bow = tile_new_column(tile);
    pacer->effect = tile_new_column(tile);
    pacer->sums[0] = tile_new_vectors(tile);
    pacer->sums[1] = tile_new_vectors(tile);
    return pacer;
}

/* The cubic through both ends, with the slopes a and b, strays from its chord by at most a quarter
 * of what a straight line with the worse of those slopes would. */
VECTORISED static void pacing_find_bows(const Trial *trial, const double *start, const double *end,
                                        const double *start_slope, const double *end_slope,
                                        bool is_velocity)
{
    double *bows = trial->pacer->bow;
    const double *h = trial->h;
    const LaneFlag *kinds = trial->kind;
    FOR_LANES (lane, trial->stepper->tile->count) {
        double change = end[lane] - start[lane];
        double bow = greater(fabs(start_slope[lane] * h[lane] - change),
                             fabs(end_slope[lane] * h[lane] - change)) /
                     4;
        /* A stiff body's acceleration is mostly its error, magnified. */
        bows[lane] = (is_velocity & (kinds[lane] != TRIAL_EXPLICIT)) ? 0 : bow;
    }
}

static double *part_of(Vec3s columns, int axis)
{
    return axis == 0 ? columns.x : axis == 1 ? columns.y : columns.z;
}

static void describe_substep(const Trial *trial, Bounds *bounds)
{
    const Stepper *stepper = trial->stepper;
    const Tile *tile = stepper->tile;
    const Vec3s starts[] = {stepper->position, stepper->velocity, stepper->acceleration};
    const Vec3s ends[] = {tile_vectors(tile, FIELD_POSITION), tile_vectors(tile, FIELD_VELOCITY),
                          tile->acceleration};
    bounds_set_input(bounds, FIELD_TIME, trial->start_time, trial->end_time, NULL, tile->count);
    for (int input = FIELD_POSITION; input < FIELD_MASS; input++) {
        int order = (input - FIELD_POSITION) / 3, axis = (input - FIELD_POSITION) % 3;
        if (!bounds_read_input(bounds, input))
            continue;
        const double *start = part_of(starts[order], axis), *end = part_of(ends[order], axis);
        pacing_find_bows(trial, start, end, part_of(starts[order + 1], axis),
                         part_of(ends[order + 1], axis), order);
        bounds_set_input(bounds, input, start, end, trial->pacer->bow, tile->count);
    }
}

VECTORISED static bool pacing_any_positive(const double *values, int count)
{
    LaneFlag any = 0;
    FOR_LANES (lane, count)
        any |= values[lane] > 0;
    return any;
}

/* The least acceleration that takes a sliding body over a bump of this height in the time h. */
static double effect_of_bump(const Tile *tile, int lane, double height, double h)
{
    return tile->columns[FIELD_MODE][lane] == MODE_SLIDING ? height / (h * h) : 0;
}

/* Adds to the effect how far the sum of the forces moves when one more value is shifted. Earlier
 * shifts stay, since a pulse in a wind matters only together with one in its drag. */
static void add_effect(Pacer *pacer, Tile *tile, int index)
{
    const Paced *paced = &tile->world->paced.items[index];
    const double *amounts = pacer->amounts[index];
    Vec3s before = pacer->sums[0], after = pacer->sums[1];
    if (paced->role == PACED_ROOT) {
        for (int lane = 0; lane < tile->count; lane++)
            pacer->shifted[index][lane] =
                pacer->original[index][lane] + lesser(amounts[lane], 1e150);
        tile->machine.outputs[paced->root] = pacer->shifted[index];
        dynamics_sum_forces(tile, after);
        pacer->sums[0] = after;
        pacer->sums[1] = before;
    }
    for (int lane = 0; lane < tile->count; lane++) {
        double effect = amounts[lane];
        if (paced->role == PACED_ROOT)
            effect = vec3_largest(vec3_sub(vec3_load(after, lane), vec3_load(before, lane)));
        else if (paced->role == PACED_FRICTION)
            effect *= tile->columns[FIELD_MODE][lane] == MODE_FREE ? 0 : tile->normal_force[lane];
        else if (paced->role == PACED_GROUND && effect > 0)
            effect = effect_of_bump(tile, lane, effect, pacer->h[lane]);
        else if (paced->role == PACED_SEEN) /* What it does to others is not known. */
            effect = effect > SUBSTEP_SHARE * tile->resolution.tolerance *
                                  fabs(pacer->original[index][lane])
                         ? INFINITY
                         : 0;
        pacer->effect[lane] += amounts[lane] > 0 && effect > 0 ? effect : 0;
    }
}

/* Sets the effect of the amounts on the acceleration. Returns false if all amounts are 0. */
static bool find_effect(Pacer *pacer, Tile *tile)
{
    const World *world = tile->world;
    bool any = false;
    for (int index = 0; index < world->paced.count; index++) {
        pacer->original[index] = tile_root(tile, world->paced.items[index].root);
        if (!pacing_any_positive(pacer->amounts[index], tile->count))
            continue;
        if (!any) {
            tile_fill(tile, pacer->effect, 0);
            dynamics_sum_forces(tile, pacer->sums[0]);
        }
        any = true;
        add_effect(pacer, tile, index);
    }
    for (int index = 0; index < world->paced.count; index++)
        tile->machine.outputs[world->paced.items[index].root] = pacer->original[index];
    return any;
}

const double *pacing_measure_noise(Pacer *pacer, Tile *evaluated)
{
    if (!pacer || !pacer->values)
        return NULL;
    machine_prepare(&pacer->sizes, evaluated->columns, evaluated->count);
    for (int index = 0; index < evaluated->world->paced.count; index++) {
        const double *sizes = pacer->sizes.outputs[index];
        bool is_real = evaluated->world->paced.items[index].role <= PACED_FRICTION;
        for (int lane = 0; lane < evaluated->count; lane++)
            pacer->roundings[index][lane] =
                is_real && isfinite(sizes[lane]) ? ROUNDING * sizes[lane] : 0;
        pacer->amounts[index] = pacer->roundings[index];
    }
    return find_effect(pacer, evaluated) ? pacer->effect : NULL;
}

static bool halve_doubtful(Trial *trial)
{
    const Tile *tile = trial->stepper->tile;
    Resolution resolution = tile->resolution;
    bool any = false;
    for (int lane = 0; lane < tile->count; lane++) {
        double h = trial->h[lane], effect = trial->pacer->effect[lane];
        double speed = vec3_largest(vec3_load(tile_vectors(tile, FIELD_VELOCITY), lane));
        double allowed = trial_allowed_speed(resolution.tolerance, speed, trial->peak_speed[lane],
                                             h * trial->noise[lane]);
        /* A body that friction holds feels nothing that leaves it grip to spare. */
        if (tile->columns[FIELD_MODE][lane] == MODE_STUCK)
            allowed += h / 2 *
                       lesser(trial->margin_samples[0][MARGIN_FRICTION][lane],
                              tile->margins[MARGIN_FRICTION][lane]);
        any |= effect * h > greater(allowed, 0) && trial_halve(trial, lane);
    }
    return any;
}

static bool check_forces(Trial *trial)
{
    Pacer *pacer = trial->pacer;
    Stepper *stepper = trial->stepper;
    Tile *tile = stepper->tile;
    bool any = false;

    pacer->h = trial->h;
    describe_substep(trial, pacer->values);
    /* A pinned body feels the forces of both sides. */
    for (int pass = 0; pass <= tile->most_pins; pass++) {
        if (tile->most_pins)
            pin_shift(tile, pass, 1);
        if (tile->most_pins || stepper->is_stale) {
            tile_copy(tile, tile->columns[FIELD_TIME], trial->end_time);
            machine_prepare(&tile->machine, tile->columns, tile->count);
            machine_run(&tile->machine, tile->columns, tile->count);
            stepper->is_stale = true;
        }
        bounds_run(pacer->values, tile->columns, tile->count);
        for (int index = 0; index < tile->world->paced.count; index++)
            pacer->amounts[index] = bounds_of_root(pacer->values, index).doubt;
        any |= find_effect(pacer, tile) && halve_doubtful(trial);
        if (tile->most_pins)
            pin_shift(tile, pass, -1);
    }
    return any;
}

/* A condition never shortens a substep, so that logging it changes no bit. The search divides the
 * dense output instead. */
static bool check_margins(Trial *trial)
{
    const Tile *tile = trial->stepper->tile;
    const World *world = tile->world;
    LaneFlag any = 0;
    describe_substep(trial, trial->pacer->margins);
    bounds_run(trial->pacer->margins, tile->columns, tile->count);
    for (int index = 0; index < world->wild_margins.count; index++) {
        BoundColumns bound = bounds_of_root(trial->pacer->margins, index);
        bool is_active = world->wild_margins.items[index] < world->active.end;
        LaneFlag *near = is_active ? trial->near_active : trial->near_passive;
        for (int lane = 0; lane < tile->count; lane++)
            any |= near[lane] |= bound.doubt[lane] > 0 && bound.low[lane] <= 0;
    }
    return any;
}

/* A substep that has gone past an attractor ends nearer to it than its own length. */
static bool check_turning(Trial *trial)
{
    const Tile *tile = trial->stepper->tile;
    machine_prepare(&trial->pacer->turning, tile->columns, tile->count);
    const double *turning = trial->pacer->turning.outputs[0];
    bool any = false;
    for (int lane = 0; lane < tile->count; lane++)
        any |= 4 * trial->h[lane] * trial->h[lane] * turning[lane] > 1 && trial_halve(trial, lane);
    return any;
}

bool pacing_check(Trial *trial)
{
    bool has_doubt = trial->pacer->margins && check_margins(trial);
    has_doubt |= trial->pacer->turning.program && check_turning(trial);
    return (trial->pacer->values && check_forces(trial)) || has_doubt;
}
