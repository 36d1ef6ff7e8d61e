#include "dynamics/facets.h"

#include "laws/relief.h"

typedef struct Facets {
    Machine *machines; /* By slot. */
    Machine sizes;
    int count; /* Of the slots that some lane uses. The first always counts. */
} Facets;

static bool is_used(const Tile *tile, int slot)
{
    const double *used =
        tile->columns[relief_slot_field(tile->world->scene->relief, slot) + SLOT_IS_USED];
    for (int lane = 0; lane < tile->count; lane++)
        if (used[lane] != 0)
            return true;
    return false;
}

/* The world's own roots are those of a slot that is not in use. */
static void connect(Tile *tile, int slot, const Machine *source)
{
    Machine *main = &tile->machine;
    int first = world_surface_root(relief_surface(tile->world->scene->relief, slot), 0);
    for (int part = 0; part < FACET_MARGINS; part++)
        main->outputs[first + part] =
            source ? source->outputs[part] : main->registers[main->program->outputs[first + part]];
}

void facets_prepare(Tile *tile)
{
    const Relief *relief = tile->world->scene->relief;
    if (!tile->facets) {
        tile->facets = ARENA_NEW(tile->arena, Facets, 1);
        tile->facets->machines = ARENA_NEW(tile->arena, Machine, relief->slot_count);
    }
    Facets *facets = tile->facets;
    int slot = 0;
    for (; slot < relief->slot_count && (slot == 0 || is_used(tile, slot)); slot++) {
        Machine *machine = &facets->machines[slot];
        if (!machine->program)
            *machine = machine_create(tile->arena, relief->facets[slot], tile->capacity);
        machine_prepare(machine, tile->columns, tile->count);
        connect(tile, slot, machine);
    }
    for (int unused = slot; unused < facets->count; unused++)
        connect(tile, unused, NULL);
    facets->count = slot;
}

void facets_evaluate(Tile *tile)
{
    Machine *machines = tile->facets->machines;
    for (int slot = 0; slot < tile->facets->count; slot++)
        machine_run(&machines[slot], tile->columns, tile->count);
    for (int number = 0; number < tile->world->scene->relief->switch_count; number++)
        tile_copy(tile, tile->margins[tile->world->first_edge_margin + number],
                  machines->outputs[FACET_MARGINS + number]);
}

static double band_of(double size)
{
    return size < INFINITY ? BAND * size + LEAST_BAND : 0;
}

void facets_measure_bands(Tile *tile)
{
    const Relief *relief = tile->world->scene->relief;
    Machine *sizes = &tile->facets->sizes;
    if (!sizes->program)
        *sizes = machine_create(tile->arena, relief->sizes, tile->capacity);
    machine_prepare(sizes, tile->columns, tile->count);
    for (int lane = 0; lane < tile->count; lane++) {
        for (int slot = 0; slot < relief->slot_count; slot++)
            tile->bands[MARGIN_SURFACES + relief_surface(relief, slot)][lane] +=
                band_of(sizes->outputs[0][lane]);
        for (int number = 0; number < relief->switch_count; number++)
            tile->bands[tile->world->first_edge_margin + number][lane] =
                band_of(sizes->outputs[1 + number][lane]);
    }
}
