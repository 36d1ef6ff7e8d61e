#include "dynamics/coupling.h"

#include "dynamics/heaps.h"
#include "dynamics/pairs.h"

#include <string.h>

void coupling_attach(Tile *tile, const Roster *roster)
{
    if (!tile->world->kind.is_coupled)
        return;
    Coupling *coupling = tile->coupling = ARENA_NEW(tile->arena, Coupling, 1);
    *coupling = (Coupling){tile, roster, .islands = ARENA_NEW(tile->arena, Span, tile->capacity)};
    coupling->known = ARENA_NEW(tile->arena, double *, tile->world->identity_fields.count);
    for (int index = 0; index < tile->world->identity_fields.count; index++)
        coupling->known[index] = tile_new_column(tile);
    coupling->heaps = tile->world->kind.has_heaps ? heaps_create(tile) : NULL;
    coupling->lists = ARENA_NEW(tile->arena, PairList, tile->world->pairings.count);
    coupling->works = pairs_create_works(coupling);
}

static void find_sighted(Coupling *coupling)
{
    const World *world = coupling->tile->world;
    int *lanes = ROOM_RESERVE(coupling->tile->arena, coupling->sighted,
                              coupling->island_count * world->kind.sightings.count);
    for (int island = 0; island < coupling->island_count; island++)
        FOR_EACH (sighting, world->kind.sightings)
            *lanes++ =
                coupling_find(coupling, coupling->islands[island],
                              coupling->roster->firsts[(*sighting)->group] + (*sighting)->index);
}

static void survey_lanes(Coupling *coupling)
{
    const Tile *tile = coupling->tile;
    coupling->lane_count = tile->count;
    for (int index = 0; index < tile->world->identity_fields.count; index++)
        tile_copy(tile, coupling->known[index],
                  tile->columns[tile->world->identity_fields.items[index]]);
    coupling->island_count = 0;
    FOR_ISLANDS (island, tile)
        coupling->islands[coupling->island_count++] = island;
    find_sighted(coupling);
    for (int pairing = 0; pairing < tile->world->pairings.count; pairing++)
        coupling->lists[pairing].is_current = false;
    if (coupling->heaps) {
        coupling->heaps->are_held = false;
        coupling->heaps->names.count = 0;
    }
}

void coupling_prepare(Coupling *coupling)
{
    const Tile *tile = coupling->tile;
    bool is_same = tile->count == coupling->lane_count;
    for (int index = 0; is_same && index < tile->world->identity_fields.count; index++)
        is_same =
            memcmp(coupling->known[index], tile->columns[tile->world->identity_fields.items[index]],
                   tile->count * sizeof(double)) == 0;
    if (!is_same)
        survey_lanes(coupling);
    for (int pairing = 0; pairing < tile->world->pairings.count; pairing++)
        coupling->lists[pairing].has_sums = false;
    if (coupling->heaps)
        coupling->heaps->are_held = false;
}

static void fill_island(double *column, Span island, double value)
{
    for (int lane = island.first; lane < island.end; lane++)
        column[lane] = value;
}

/* `lane` is that of the sighted body, or -1 if it has ended. */
static void take_sighting(const Coupling *coupling, Span island, const Sighting *sighting, int lane)
{
    const Tile *tile = coupling->tile;
    const Scene *scene = tile->world->scene;
    double *const *columns = tile->columns, *const *own = columns + sighting->first_field;
    const double *remains = roster_remains(coupling->roster, scene,
                                           (int)columns[FIELD_RUN][island.first], sighting->number);
    FOR_EACH (copy, sighting->copies)
        fill_island(columns[copy->input], island,
                    lane < 0 ? remains[copy->field] : columns[copy->field][lane]);
    fill_island(own[SIGHTED_TIME], island, columns[FIELD_TIME][island.first]);
    fill_island(own[SIGHTED_IS_ALIVE], island, lane >= 0);
}

void coupling_gather(Coupling *coupling)
{
    Tile *tile = coupling->tile;
    const World *world = tile->world;
    if (tile->count != coupling->lane_count)
        survey_lanes(coupling);
    const int *lanes = coupling->sighted.items;
    for (int island = 0; world->kind.sightings.count && island < coupling->island_count; island++)
        FOR_EACH (sighting, world->kind.sightings)
            take_sighting(coupling, coupling->islands[island], *sighting, *lanes++);
    for (int index = 0; coupling->holds_next && index < world->held_copies.count; index++)
        tile_copy(tile, tile->columns[world->held_copies.items[index].input],
                  tile->columns[world->held_copies.items[index].field]);
    coupling->holds_next = false;
    for (int pairing = 0; pairing < world->pairings.count; pairing++)
        pairs_sum(coupling, pairing);
}

void coupling_publish(Coupling *coupling, const Vec3s *accelerations)
{
    const Tile *tile = coupling->tile;
    const int *lanes = coupling->sighted.items;
    for (int island = 0; tile->world->kind.sightings.count && island < coupling->island_count;
         island++) {
        FOR_EACH (sighting, tile->world->kind.sightings) {
            int lane = *lanes++;
            Vec3 found = accelerations && lane >= 0 ? vec3_load(*accelerations, lane) : (Vec3){0};
            double parts[3];
            vec3_write(parts, vec3_is_finite(found) ? found : (Vec3){0});
            FOR_AXES (axis)
                fill_island(tile->columns[(*sighting)->first_field + SIGHTED_ACCELERATION + axis],
                            coupling->islands[island], parts[axis]);
        }
    }
}

/* A body shows the tension of the piece that ends at it, or else of the one that starts at it. So
 * the earlier ends are written first. A rope that is slack is in no heap, and has none. */
static void observe_rigid_links(Coupling *coupling, double *const *tensions)
{
    const Tile *tile = coupling->tile;
    const Roster *roster = coupling->roster;
    FOR_EACH (own, coupling->heaps->constraints)
        if (constraint_is_link(own) && tensions[own->link] && own->a != ROW_WORLD)
            tensions[own->link][own->a] = constraint_tension(own);
    FOR_ISLANDS (island, tile) {
        for (int lane = island.first, body;
             lane < island.end && (body = coupling_number(coupling, lane)) < INT_MAX; lane++) {
            Constraint piece;
            for (const LinkEnd *end = roster->ends + roster->first_ends[body];
                 end < roster->ends + roster->first_ends[body + 1]; end++)
                if (tensions[end->link] && constraint_of_piece(tile, island, lane, end, &piece))
                    tensions[end->link][lane] = 0;
        }
    }
    FOR_EACH (own, coupling->heaps->constraints)
        if (constraint_is_link(own) && tensions[own->link])
            tensions[own->link][own->b] = constraint_tension(own);
}

void coupling_observe(Coupling *coupling, double *energies, double *const *tensions)
{
    pairs_observe(coupling, energies, tensions);
    if (coupling->heaps && coupling->heaps->are_held)
        observe_rigid_links(coupling, tensions);
}

void coupling_measure_tensions(Coupling *coupling)
{
    const Tile *tile = coupling->tile;
    const Interactions *interactions = tile->world->scene->interactions;
    if (!coupling->tensions) {
        coupling->tensions = ARENA_NEW(tile->arena, double *, interactions->links.count);
        coupling->energies = tile_new_column(tile);
        for (int link = 0; link < interactions->links.count; link++)
            if (interactions->links.items[link].tension_field)
                coupling->tensions[link] =
                    tile->columns[interactions->links.items[link].tension_field];
    }
    coupling_observe(coupling, coupling->energies, coupling->tensions);
}
