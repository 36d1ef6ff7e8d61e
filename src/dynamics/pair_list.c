/* Which pairs to go through. A link's are its pieces. A small island's are all listed, so that many
 * such islands fill a chunk. A large one takes every source in turn, with no list, unless it has a
 * cutoff. Then it has Verlet lists: the pairs within the cutoff and a skin, found through cells.
 * Those last until two bodies can have closed in by the skin. */
#include "dynamics/pairs.h"

#include <string.h>

enum {
    LEAST_UNLISTED = 16,   /* Bodies in an island. */
    LEAST_IN_CELLS = 64,   /* Sources in an island. */
    MOST_NEIGHBOURS = 600, /* Of the average body. It keeps the memory linear. */
    JOB_PAIRS = 4096,
};

/* In cutoffs. */
static const double SKIN = 0.15, WIDEST_SKIN = 2;

typedef struct {
    Coupling *coupling;
    Tile *tile;
    const WorldPairing *pairing;
    PairList *list;
    Vec3s places, held;
} Lister;

/* A job ends with a target, so that no two threads add to one sum. */
static void share_listed(Lister *lister)
{
    PairList *list = lister->list;
    for (int first = 0, end; first < list->listed.count; first = end) {
        end = (int)lesser_whole(first + JOB_PAIRS, list->listed.count);
        while (end < list->listed.count &&
               list->listed.items[end].target == list->listed.items[end - 1].target)
            end++;
        ROOM_PUSH(lister->tile->arena, list->jobs, (PairJob){.listed = {first, end}});
    }
}

static void list_pieces(Lister *lister, Span island)
{
    const Roster *roster = lister->coupling->roster;
    const Link *links = lister->tile->world->scene->interactions->links.items;
    LinkType type =
        lister->pairing->force->pairing->pairs == PAIRS_OF_ROPES ? LINK_ELASTIC_ROPE : LINK_SPRING;
    for (int target = island.first; target < island.end; target++) {
        int body = coupling_number(lister->coupling, target);
        if (body == INT_MAX)
            return;
        for (int index = roster->first_ends[body]; index < roster->first_ends[body + 1]; index++) {
            const LinkEnd *end = &roster->ends[index];
            int source = end->other < 0 ? -1 : coupling_find(lister->coupling, island, end->other);
            if (links[end->link].type != type ||
                coupling_is_cut(lister->tile, &links[end->link], target) ||
                (source < 0 && end->other >= 0))
                continue;
            ROOM_PUSH(lister->tile->arena, lister->list->listed, (LanePair){target, source});
            ROOM_PUSH(lister->tile->arena, lister->list->ends, end);
        }
    }
}

static void list_all(Lister *lister, Span island, Span sources)
{
    PairList *list = lister->list;
    const double *selects = pairs_value(lister->tile, lister->pairing, PAIRING_SELECTS);
    for (int target = island.first; target < island.end; target++)
        for (int index = sources.first; selects[target] != 0 && index < sources.end; index++)
            if (list->sources.items[index] != target)
                ROOM_PUSH(lister->tile->arena, list->listed,
                          (LanePair){target, list->sources.items[index]});
}

static void take_all_unlisted(Lister *lister, Span island, Span sources)
{
    for (int first = island.first; first < island.end; first += PAIR_LANES) {
        Span targets = {first, (int)lesser_whole(first + PAIR_LANES, island.end)};
        ROOM_PUSH(lister->tile->arena, lister->list->jobs, (PairJob){targets, .sources = sources});
    }
    lister->list->pair_count +=
        (int64_t)(island.end - island.first) * (sources.end - sources.first);
}

/* How far two bodies can have closed in, between the origins and either state. A move that they all
 * share does not count. It is not finite if some place is not. */
static double closing_since(const Lister *lister, Span island, Vec3s origins)
{
    double farthest = 0;
    for (int is_held = 0; is_held <= (lister->held.x != lister->places.x); is_held++) {
        Vec3s places = is_held ? lister->held : lister->places;
        Box box = BOX_EMPTY;
        for (int lane = island.first; lane < island.end; lane++)
            box = box_widen(box, vec3_sub(vec3_load(places, lane), vec3_load(origins, lane)));
        Vec3 centre = vec3_scale(vec3_add(box.low, box.high), 0.5);
        for (int lane = island.first; lane < island.end; lane++) {
            Vec3 move =
                vec3_sub(vec3_sub(vec3_load(places, lane), vec3_load(origins, lane)), centre);
            farthest = vec3_is_finite(move) ? greater(vec3_dot(move, move), farthest) : INFINITY;
        }
    }
    return 2 * sqrt(farthest);
}

static void find_targets(Lister *lister, Span island, int source)
{
    PairList *list = lister->list;
    int *near = ROOM_RESERVE(lister->tile->arena, list->numbers, island.end - island.first + 1);
    int near_count = cells_find(&list->cells, vec3_load(lister->places, source), near),
        count = list->found.count;
    LanePair *found = ROOM_RESERVE(lister->tile->arena, list->found, count + near_count);
    for (int index = 0; index < near_count; index++) {
        found[count] = (LanePair){near[index], source};
        count += near[index] != source;
    }
    list->found.count = count;
}

/* The pairs were found in the order of their sources, which a counting sort by target keeps. */
static void list_found(Lister *lister, Span island)
{
    PairList *list = lister->list;
    int count = island.end - island.first, first = list->listed.count;
    int *starts = memset(ROOM_RESERVE(lister->tile->arena, list->numbers, count + 1), 0,
                         (count + 1) * sizeof(int));
    LanePair *listed =
        ROOM_RESERVE(lister->tile->arena, list->listed, first + list->found.count) + first;
    FOR_EACH (pair, list->found)
        starts[pair->target - island.first + 1]++;
    for (int target = 1; target <= count; target++)
        starts[target] += starts[target - 1];
    FOR_EACH (pair, list->found)
        listed[starts[pair->target - island.first]++] = *pair;
}

/* Returns the skin, or 0 if the neighbours are too many to list. */
static double list_neighbours(Lister *lister, Span island, Span sources, double cutoff)
{
    PairList *list = lister->list;
    double skin = SKIN * cutoff + 2 * closing_since(lister, island, lister->places);
    double watched = lister->tile->world->scene->is_continuous ? PAIR_WATCHED_CUTOFFS : 1;
    double reach = (watched * cutoff + skin) * (1 + 1e-3); /* Some is spare for rounding. */
    if (!(skin <= WIDEST_SKIN * cutoff) ||
        !cells_fill(&list->cells, lister->tile->arena, lister->places, island.first, island.end,
                    reach))
        return 0;
    int64_t most =
        lesser_whole(MOST_NEIGHBOURS * (int64_t)(island.end - island.first), INT_MAX / 4);
    list->found.count = 0;
    for (int index = sources.first; index < sources.end; index++) {
        find_targets(lister, island, list->sources.items[index]);
        if (list->found.count > most)
            return 0;
    }
    list_found(lister, island);
    return skin;
}

/* Returns how far the island's bodies may close in before it is listed again. */
static double list_island(Lister *lister, Span island)
{
    PairList *list = lister->list;
    const double *is_source = pairs_value(lister->tile, lister->pairing, PAIRING_IS_SOURCE);
    double cutoff = pairs_value(lister->tile, lister->pairing, PAIRING_CUTOFF)[island.first];
    Span sources = {list->sources.count, list->sources.count};
    for (int lane = island.first; lane < island.end; lane++)
        if (is_source[lane] != 0)
            ROOM_PUSH(lister->tile->arena, list->sources, lane);
    sources.end = list->sources.count;
    if (island.end - island.first < LEAST_UNLISTED) {
        list_all(lister, island, sources);
        return INFINITY;
    }
    bool has_cells = cutoff < INFINITY && sources.end - sources.first >= LEAST_IN_CELLS;
    double skin = has_cells ? list_neighbours(lister, island, sources, cutoff) : 0;
    list->has_neighbours |= has_cells;
    if (skin == 0)
        take_all_unlisted(lister, island, sources);
    return !has_cells ? INFINITY : skin > 0 ? skin : SKIN * cutoff;
}

static bool still_holds(const Lister *lister)
{
    const PairList *list = lister->list;
    for (int island = 0; list->has_neighbours && island < lister->coupling->island_count; island++)
        if (list->skins[island] < INFINITY &&
            !(closing_since(lister, lister->coupling->islands[island], list->origins) <=
              list->skins[island]))
            return false;
    return true;
}

void pair_list_update(Coupling *coupling, int pairing)
{
    Tile *tile = coupling->tile;
    PairList *list = &coupling->lists[pairing];
    if (list->is_current && !list->has_neighbours)
        return;
    Vec3s places = tile_vectors(tile, FIELD_POSITION);
    Lister lister = {coupling, tile,   &tile->world->pairings.items[pairing],
                     list,     places, .held = places};
    if (lister.pairing->margin_count && world_held_field(tile->world, FIELD_POSITION))
        lister.held = (Vec3s){tile->columns[world_held_field(tile->world, FIELD_POSITION)],
                              tile->columns[world_held_field(tile->world, FIELD_POSITION + 1)],
                              tile->columns[world_held_field(tile->world, FIELD_POSITION + 2)]};
    if (list->is_current && still_holds(&lister))
        return;
    if (!list->skins) {
        list->skins = tile_new_column(tile);
        list->origins = tile_new_vectors(tile);
    }
    list->jobs.count = list->sources.count = list->listed.count = list->ends.count = 0;
    list->pair_count = 0;
    list->has_neighbours = false;
    for (int island = 0; island < coupling->island_count; island++) {
        if (lister.pairing->force->pairing->pairs == PAIRS_OF_SOURCES)
            list->skins[island] = list_island(&lister, coupling->islands[island]);
        else
            list_pieces(&lister, coupling->islands[island]);
    }
    share_listed(&lister);
    list->pair_count += list->listed.count;
    tile_copy_vectors(tile, list->origins, places);
    list->is_current = true;
}
