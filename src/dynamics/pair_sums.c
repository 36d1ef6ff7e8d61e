/* What each body gets from its pairs: a force, margins and their bands, an energy, a tension. */
#include "dynamics/pairs.h"

#include <string.h>

/* Bodies at the same point exert nothing. That covers a body's pair with itself. */
VECTORISED static void pairs_add_from_one(const PairWork *work, const double *pulls,
                                          const Vec3s *totals)
{
    const Vec3s offset = work->offset, sums = *totals;
    const double *distance = work->distance;
    const int64_t first = work->first.target;
    FOR_LANES (lane, work->count) {
        double given = pulls[lane], pull = distance[lane] != 0 ? given : 0;
        vec3_store(sums, first + lane,
                   vec3_add_scaled(vec3_load(sums, first + lane), vec3_load(offset, lane), pull));
    }
}

/* The same bits as the general way. In one loop, all else is done while the root and the quotient
 * are awaited. */
VECTORISED static void pairs_add_inverse_squares(const PairWork *work, const double *strengths,
                                                 const Vec3s *totals)
{
    const Vec3s places = tile_vectors(work->coupling->tile, FIELD_POSITION), sums = *totals;
    const Vec3 source = vec3_load(places, work->first.source);
    const int64_t first = work->first.target;
    FOR_LANES (lane, work->count) {
        Vec3 offset = vec3_sub(source, vec3_load(places, first + lane));
        double d = vec3_length(offset), pull = strengths[lane] / (d * d * d);
        vec3_store(sums, first + lane,
                   vec3_add_scaled(vec3_load(sums, first + lane), offset, d != 0 ? pull : 0));
    }
}

static void add_listed(const PairWork *work, const double *pulls, Vec3s sums)
{
    for (int lane = 0; lane < work->count;) {
        int target = work->listed[lane].target;
        Vec3 sum = vec3_load(sums, target);
        for (; lane < work->count && work->listed[lane].target == target; lane++)
            sum = vec3_add_scaled(sum, vec3_load(work->offset, lane),
                                  work->distance[lane] != 0 ? pulls[lane] : 0);
        vec3_store(sums, target, sum);
    }
}

VECTORISED static void pairs_lower_from_one(const PairWork *work, const double *values,
                                            double *least)
{
    const int64_t first = work->first.target, self = work->first.source - first;
    FOR_LANES (lane, work->count) {
        double old = least[first + lane], value = values[lane];
        least[first + lane] = ((lane != self) & (value < old)) ? value : old;
    }
}

static void lower(const PairWork *work, const double *values, double *least)
{
    if (!work->listed)
        pairs_lower_from_one(work, values, least);
    for (int lane = 0; work->listed && lane < work->count; lane++)
        least[work->listed[lane].target] = lesser(values[lane], least[work->listed[lane].target]);
}

static void add_pulls(void *context, PairWork *work)
{
    const Tile *tile = context;
    const WorldPairing *pairing = work->pairing;
    Vec3s sums = tile_vectors(tile, pairing->force->pairing->sum_field);
    if (!work->listed && pairing->programs[PAIR_STRENGTH].program) {
        pairs_add_inverse_squares(work, pairs_run(work, tile->columns, PAIR_STRENGTH)[0], &sums);
        return;
    }
    pairs_measure(work, tile->columns);
    double *const *outputs = pairs_run(work, tile->columns, PAIR_PULL);
    if (work->listed)
        add_listed(work, outputs[0], sums);
    else
        pairs_add_from_one(work, outputs[0], &sums);
    for (int margin = 0; margin < pairing->margin_count; margin++)
        lower(work, outputs[1 + margin], tile->margins[pairing->first_margin + margin]);
}

/* Velocity Verlet evaluates each place twice. */
static bool is_summed_already(const Tile *tile, PairList *list)
{
    Vec3s places = tile_vectors(tile, FIELD_POSITION);
    size_t size = tile->count * sizeof(double);
    if (list->has_sums && list->is_current && memcmp(list->summed.x, places.x, size) == 0 &&
        memcmp(list->summed.y, places.y, size) == 0 && memcmp(list->summed.z, places.z, size) == 0)
        return true;
    if (!list->summed.x)
        list->summed = tile_new_vectors(tile);
    tile_copy_vectors(tile, list->summed, places);
    list->has_sums = true;
    return false;
}

void pairs_sum(Coupling *coupling, int number)
{
    Tile *tile = coupling->tile;
    const WorldPairing *pairing = &tile->world->pairings.items[number];
    if (pairing->reads_only_places && is_summed_already(tile, &coupling->lists[number]))
        return;
    pair_list_update(coupling, number);
    tile_clear_vectors(tile, tile_vectors(tile, pairing->force->pairing->sum_field));
    for (int margin = 0; margin < pairing->margin_count; margin++)
        tile_fill(tile, tile->margins[pairing->first_margin + margin], PAIR_FAR_MARGIN);
    /* The cutoff's margin levels off, so that it does not depend on the pairs that are not listed.
     */
    const double *cutoffs = pairs_value(tile, pairing, PAIRING_CUTOFF);
    for (int lane = 0; pairing->margin_count && lane < tile->count; lane++)
        tile->margins[pairing->first_margin][lane] =
            lesser((PAIR_WATCHED_CUTOFFS - 1) * cutoffs[lane], PAIR_FAR_MARGIN);
    pairs_visit(coupling, number, add_pulls, tile, true);
}

static void widen_bands(void *context, PairWork *work)
{
    const Tile *tile = context;
    const double *cutoffs = pairs_value(tile, work->pairing, PAIRING_CUTOFF);
    pairs_measure(work, tile->columns);
    double *const *sizes = pairs_run(work, tile->columns, PAIR_SIZES);
    for (int margin = 0; margin < work->pairing->margin_count; margin++) {
        double *bands = tile->bands[work->pairing->first_margin + margin];
        for (int lane = 0; lane < work->count; lane++) {
            int target = pairs_at(work, lane).target;
            if (work->distance[lane] < PAIR_WATCHED_CUTOFFS * cutoffs[target] &&
                sizes[margin][lane] < INFINITY)
                bands[target] = greater(BAND * sizes[margin][lane], bands[target]);
        }
    }
}

void pairs_measure_bands(Coupling *coupling)
{
    Tile *tile = coupling->tile;
    for (int number = 0; number < tile->world->pairings.count; number++) {
        const WorldPairing *pairing = &tile->world->pairings.items[number];
        for (int margin = 0; margin < pairing->margin_count; margin++)
            tile_fill(tile, tile->bands[pairing->first_margin + margin], LEAST_BAND);
        if (pairing->margin_count)
            pairs_visit(coupling, number, widen_bands, tile, true);
    }
}

/* In a tension's column, for a body that has no piece yet. */
static const double NO_PIECE = DBL_MAX;

typedef struct {
    const Tile *tile;
    double *energies;
    double *const *tensions;
} Observation;

/* A pair counts once, so its bodies take half each if each has the other as a source. */
static double share_of_energy(const Tile *tile, const PairWork *work, LanePair pair)
{
    if (work->ends)
        return pair.source < 0 ? 1 : 0.5;
    if (pair.source == pair.target ||
        pairs_value(tile, work->pairing, PAIRING_SELECTS)[pair.target] == 0 ||
        !force_is_unconditional(work->pairing->force))
        return 0;
    /* The way back may be this force's, or that of another with the same law. */
    FOR_EACH (back, tile->world->pairings)
        if (back->force->pairing->potential == work->pairing->force->pairing->potential &&
            force_is_unconditional(back->force) &&
            pairs_value(tile, back, PAIRING_SELECTS)[pair.source] != 0 &&
            pairs_value(tile, back, PAIRING_IS_SOURCE)[pair.target] != 0)
            return 0.5;
    return 1;
}

static void observe(void *context, PairWork *work)
{
    const Observation *seen = context;
    pairs_measure(work, seen->tile->columns);
    double *const *outputs = pairs_run(work, seen->tile->columns, PAIR_ENERGY);
    for (int lane = 0; lane < work->count; lane++) {
        LanePair pair = pairs_at(work, lane);
        double share = share_of_energy(seen->tile, work, pair), energy = outputs[1][lane];
        if (share > 0 && (work->distance[lane] != 0 || isfinite(energy)))
            seen->energies[pair.target] += share * energy;
        /* The piece that ends at a body wins. */
        double *tensions = work->ends ? seen->tensions[work->ends[lane]->link] : NULL;
        if (tensions && (work->ends[lane]->is_later || tensions[pair.target] == NO_PIECE))
            tensions[pair.target] = outputs[0][lane];
    }
}

void pairs_observe(Coupling *coupling, double *energies, double *const *tensions)
{
    const Tile *tile = coupling->tile;
    int link_count = tile->world->scene->interactions->links.count;
    for (int link = 0; link < link_count; link++)
        if (tensions[link])
            tile_fill(tile, tensions[link], NO_PIECE);
    for (int pairing = 0; pairing < tile->world->pairings.count; pairing++)
        pairs_visit(coupling, pairing, observe, &(Observation){tile, energies, tensions}, true);
    for (int link = 0; link < link_count; link++)
        for (int lane = 0; tensions[link] && lane < tile->count; lane++)
            tensions[link][lane] = tensions[link][lane] == NO_PIECE ? 0 : tensions[link][lane];
}
