#include "dynamics/tile.h"

#include <string.h>

double *tile_new_column(const Tile *tile)
{
    return ARENA_NEW(tile->arena, double, tile->capacity);
}

Vec3s tile_new_vectors(const Tile *tile)
{
    double *block = ARENA_NEW(tile->arena, double, 3 * tile->capacity);
    return (Vec3s){block, block + tile->capacity, block + 2 * tile->capacity};
}

double **tile_new_margins(const Tile *tile)
{
    double **columns = ARENA_NEW(tile->arena, double *, tile->world->passive.end);
    for (int margin = 0; margin < tile->world->passive.end; margin++)
        columns[margin] = tile_new_column(tile);
    return columns;
}

static void create_margins(Tile *tile)
{
    const World *world = tile->world;
    tile->margins = ARENA_NEW(tile->arena, double *, world->passive.end);
    for (int margin = 0; margin < world->first_guard_margin; margin++)
        tile->margins[margin] = tile_new_column(tile);
    for (int guard = 0; guard < world->guards.count; guard++)
        tile->margins[world->first_guard_margin + guard] =
            tile_root(tile, world->guard_roots + 2 * guard + 1);
}

Tile *tile_create(Arena *arena, const World *world, const Program *program, Resolution resolution,
                  int capacity)
{
    Tile *tile = ARENA_NEW(arena, Tile, 1);
    *tile = (Tile){world, arena, resolution, .capacity = capacity, .damping_limit = INFINITY};
    tile->columns = ARENA_NEW(arena, double *, world->field_count);
    for (int field = 0; field < world->field_count; field++)
        tile->columns[field] = tile_new_column(tile);
    tile->is_joined =
        world->kind.has_heaps
            ? tile->columns[world->scene->interactions->contact_field + CONTACT_IS_JOINED]
            : tile_new_column(tile);
    tile->record =
        ARENA_NEW(arena, double, world->field_count - OUTCOME_ACCELERATION) - OUTCOME_ACCELERATION;
    tile->machine = machine_create(arena, program, capacity);
    create_margins(tile);
    tile->acceleration = tile_new_vectors(tile);
    tile->damping = tile_new_column(tile);
    tile->direction = tile_new_vectors(tile);
    tile->load = tile_new_vectors(tile);
    tile->heading = tile_new_vectors(tile);
    tile->normal_force = tile_new_column(tile);
    tile->support = tile_new_column(tile);
    tile->grip = tile_new_column(tile);
    tile->hold = tile_new_column(tile);
    return tile;
}

void tile_read(const Tile *tile, int lane, double *record)
{
    for (int field = 0; field < tile->world->field_count; field++)
        record[field] = tile->columns[field][lane];
}

void tile_write(Tile *tile, int lane, const double *record)
{
    for (int field = 0; field < tile->world->field_count; field++)
        tile->columns[field][lane] = record[field];
}

void tile_copy(const Tile *tile, double *target, const double *source)
{
    memcpy(target, source, tile->count * sizeof *target);
}

VECTORISED static void tile_fill_lanes(double *target, double value, int count)
{
    FOR_LANES (lane, count)
        target[lane] = value;
}

void tile_fill(const Tile *tile, double *target, double value)
{
    tile_fill_lanes(target, value, tile->count);
}

void tile_copy_vectors(const Tile *tile, Vec3s target, Vec3s source)
{
    tile_copy(tile, target.x, source.x);
    tile_copy(tile, target.y, source.y);
    tile_copy(tile, target.z, source.z);
}

void tile_clear_vectors(const Tile *tile, Vec3s target)
{
    tile_fill(tile, target.x, 0);
    tile_fill(tile, target.y, 0);
    tile_fill(tile, target.z, 0);
}

void tile_set_time(Tile *tile, double time)
{
    if (tile->world->reads_time)
        tile_fill(tile, tile->columns[FIELD_TIME], time);
}

static void share(const Tile *tile, double *values, double sign)
{
    if (!tile->world->kind.is_coupled)
        return;
    FOR_ISLANDS (island, tile) {
        double best = sign * values[island.first];
        FOR_SPAN (lane, island)
            best = greater(sign * values[lane], best);
        FOR_SPAN (lane, island)
            values[lane] = sign * best;
    }
}

void tile_share_least(const Tile *tile, double *values)
{
    share(tile, values, -1);
}

void tile_share_greatest(const Tile *tile, double *values)
{
    share(tile, values, 1);
}
