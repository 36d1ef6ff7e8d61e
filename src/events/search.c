/* The tile in which crossings are looked for: gathering its lanes, and handing them on. */
#include "base/memory.h"
#include "dynamics/coupling.h"
#include "dynamics/dynamics.h"
#include "events/closing.h"

Search *search_create(Trial *trial)
{
    const Tile *source = trial->stepper->tile;
    const World *world = source->world;
    Arena *arena = source->arena;
    Search *search = ARENA_NEW(arena, Search, 1);
    Tile *tile = tile_create(arena, world, world->held, source->resolution, source->capacity);
    tile->margin_machine = machine_create(arena, world->guard_margins, tile->capacity);
    coupling_attach(tile, source->coupling ? source->coupling->roster : NULL);
    *search =
        (Search){trial, tile, ARENA_NEW(arena, int, tile->capacity), .dense = dense_create(tile)};
    double **columns[] = {&search->from,    &search->until, &search->found, &search->shares,
                          &search->low,     &search->high,  &search->stops, &search->can_divide,
                          &search->can_dip, &search->work,  &search->peaks};
    for (int index = 0; index < COUNT_OF(columns); index++)
        *columns[index] = tile_new_column(tile);
    search->levels = tile_new_margins(tile);
    search->bands = tile_new_margins(tile);
    search->start_values = tile_new_margins(tile);
    for (int sample = 0; sample < SCAN_SAMPLES; sample++)
        search->samples[sample] = tile_new_margins(tile);
    search->brackets = ARENA_NEW(arena, Bracket, tile->capacity);
    for (int lane = 0; lane < tile->capacity; lane++)
        search->brackets[lane].low_values = ARENA_NEW(arena, double, world->passive.end);
    if (world->margin_bounds)
        search->bounds = bounds_create(arena, world->margin_bounds, FIELD_MASS, tile->capacity);
    for (int index = 0; world->margin_bounds && index < COUNT_OF(search->scratch); index++)
        search->scratch[index] = tile_new_column(tile);
    return search;
}

void search_evaluate(Search *search, const double *shares)
{
    dense_place(&search->dense, shares, search->tile);
    dynamics_project(search->tile);
    dynamics_measure_margins(search->tile);
    search->holds_start = false;
}

/* A velocity that settles on a value, as on a wind's, overshoots it on the dense output by as much
 * as its error. So where both ends are on one side, only a deeper dip counts. Returns the factor
 * that this puts on the margin's band. */
static double allow_for_error(const Search *search, int lane, int margin)
{
    const Trial *trial = search->trial;
    const Tile *source = trial->stepper->tile;
    int own = search->sources[lane];
    if (margin < source->world->first_guard_margin ||
        !world_guard(source->world, margin)->reads_velocity || tile_is_scripted(source, own) ||
        (trial->kind[own] == TRIAL_EXPLICIT &&
         !(source->margins[margin][own] > -search->tile->bands[margin][lane])))
        return 1;
    double speed = vec3_largest(vec3_load(tile_vectors(source, FIELD_VELOCITY), own));
    double allowed =
        trial_allowed_speed(source->resolution.tolerance, speed, trial->peak_speed[own], 0);
    return greater(4 * lesser(trial->error[own] + (trial->kind[own] == TRIAL_STIFF), 1) * allowed /
                       (BAND * (trial->peak_speed[own] + LEAST_SPEED / BAND)),
                   1);
}

static void set_levels(Search *search)
{
    Tile *tile = search->tile;
    tile_fill(tile, search->shares, 0);
    search_evaluate(search, search->shares);
    dynamics_measure_bands(tile);
    for (int margin = tile->world->active.first; margin < tile->world->passive.end; margin++) {
        for (int lane = 0; lane < tile->count; lane++) {
            /* A coast is for the last bit of the way to a boundary, and must not go beyond it. */
            bool is_coast = search->trial->kind[search->sources[lane]] == TRIAL_COAST;
            double band = search->bands[margin][lane] =
                tile->bands[margin][lane] * allow_for_error(search, lane, margin);
            double value = search->start_values[margin][lane] = tile->margins[margin][lane];
            search->levels[margin][lane] = margin_level(value, is_coast ? 0 : band);
        }
    }
    search->holds_start = true;
}

void search_gather(Search *search, const double *is_wanted)
{
    const Tile *source = search->trial->stepper->tile;
    Tile *tile = search->tile;
    int count = 0;
    for (int lane = 0; lane < source->count; lane++) {
        search->sources[count] = lane;
        count += is_wanted[lane] != 0;
    }
    tile->count = count;
    for (int field = FIELD_MASS; field < tile->world->field_count; field++)
        for (int lane = 0; lane < count; lane++)
            tile->columns[field][lane] = source->columns[field][search->sources[lane]];
    for (int lane = 0; lane < count; lane++) {
        dense_fit(&search->dense, lane, search->trial, search->sources[lane]);
        vec3_store(tile->direction, lane, vec3_load(source->direction, search->sources[lane]));
    }
    tile_fill(tile, search->work, 0);
    dynamics_prepare(tile);
    set_levels(search);
}

/* A velocity that has passed through zero is only as exact as the speeds on either side. */
static void measure_bands_at_trial_speed(Search *search)
{
    Tile *tile = search->tile;
    double *own = tile->columns[FIELD_PEAK_SPEED];
    for (int lane = 0; lane < tile->count; lane++)
        search->peaks[lane] = search->trial->peak_speed[search->sources[lane]];
    tile->columns[FIELD_PEAK_SPEED] = search->peaks;
    dynamics_measure_bands(tile);
    tile->columns[FIELD_PEAK_SPEED] = own;
}

void search_visit(Search *search, const double *shares)
{
    dense_place(&search->dense, shares, search->tile);
    dynamics_project(search->tile);
    dynamics_evaluate(search->tile);
    search->holds_start = false;
    if (search->tile->world->guards.count)
        measure_bands_at_trial_speed(search);
}

void search_hand_over(Search *search, int lane, Instant *instant)
{
    Tile *tile = search->tile;
    probe_take(instant->probe, tile, lane, true);
    for (int margin = tile->world->active.first; margin < tile->world->passive.end; margin++) {
        double size = fabs(tile->margins[margin][lane]), here = tile->bands[margin][lane];
        double first = search->bands[margin][lane];
        /* At a pole the margin is huge, and so is its band. That is no nearness to zero. */
        bool is_pole = size <= here && size > fabs(search->start_values[margin][lane]) + first;
        instant->bands[margin] = is_pole ? first : greater(first, here);
        instant->levels[margin] = search->levels[margin][lane];
    }
    instant->is_surveyed = true;
}

void search_take_back(Search *search, int lane, const Instant *instant)
{
    const World *world = search->tile->world;
    Tile *source = search->trial->stepper->tile;
    for (int field = FIXED_FIELD_COUNT; field < world->field_count; field++)
        search->tile->columns[field][lane] = source->columns[field][search->sources[lane]] =
            instant->probe->record[field];
    for (int margin = world->passive.first; margin < world->passive.end; margin++) {
        search->levels[margin][lane] = instant->levels[margin];
        search->bands[margin][lane] = instant->bands[margin];
    }
    search->trial->stepper->is_stale = true;
}

void search_resume(Search *search)
{
    dynamics_prepare(search->tile);
}
