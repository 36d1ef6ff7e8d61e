#include "dynamics/heaps.h"

#include "base/partition.h"
#include "dynamics/contact.h"

#include <stdlib.h>

Heaps *heaps_create(Tile *tile)
{
    Arena *arena = tile->arena;
    Heaps *heaps = ARENA_NEW(arena, Heaps, 1);
    *heaps = (Heaps){tile,
                     tile->world->scene->is_continuous,
                     .solver = {.arena = arena},
                     .scales = tile_new_column(tile),
                     .excess = tile_new_column(tile),
                     .is_torn = ARENA_NEW(arena, bool, tile->capacity),
                     .seats = ARENA_NEW(arena, int, tile->capacity),
                     .parents = ARENA_NEW(arena, int, tile->capacity)};
    return heaps;
}

void heaps_add_links(Heaps *heaps, Span island)
{
    const Tile *tile = heaps->tile;
    const Roster *roster = tile->coupling->roster;
    for (int lane = island.first;
         tile->world->scene->interactions->has_rigid_links && lane < island.end; lane++) {
        int body = coupling_number(tile->coupling, lane);
        if (body == INT_MAX)
            return;
        Constraint found;
        for (int end = roster->first_ends[body]; end < roster->first_ends[body + 1]; end++)
            if (constraint_of_piece(tile, island, lane, &roster->ends[end], &found))
                ROOM_PUSH(tile->arena, heaps->constraints, found);
    }
}

void heaps_find_near(Heaps *heaps, double swelling)
{
    const Tile *tile = heaps->tile;
    balls_clear(&heaps->balls);
    for (int lane = 0; lane < tile->count; lane++) {
        if (!constraint_collides(tile, lane))
            continue;
        Vec3 position = vec3_load(tile_vectors(tile, FIELD_POSITION), lane);
        double radius = tile->columns[FIELD_RADIUS][lane];
        /* A sphere that is held may have drifted, within the tolerance of its position. */
        double skin =
            NEAR_BANDS * (tile->resolution.tolerance + BAND) * (radius + vec3_largest(position));
        balls_add(&heaps->balls, tile->arena, lane, position,
                  radius * (1 + swelling) + lesser(skin, radius));
    }
    balls_find_pairs(&heaps->balls, tile->arena);
}

static bool gives_way(const Tile *tile, int lane)
{
    return lane != ROW_WORLD && !tile_is_scripted(tile, lane);
}

void heaps_sort(Heaps *heaps)
{
    const Tile *tile = heaps->tile;
    int *parents = heaps->parents, count = heaps->constraints.count;
    FOR_EACH (own, heaps->constraints) {
        parents[own->b] = own->b;
        if (own->a != ROW_WORLD)
            parents[own->a] = own->a;
    }
    FOR_EACH (own, heaps->constraints)
        if (gives_way(tile, own->a) && gives_way(tile, own->b))
            partition_join(parents, own->a, own->b);
    FOR_EACH (own, heaps->constraints)
        own->heap = partition_find(parents, gives_way(tile, own->a) ? own->a : own->b);
    constraints_sort(heaps->constraints.items, count);
    heaps->spans.count = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               heaps->constraints.items[end].heap == heaps->constraints.items[first].heap)
            end++;
        ROOM_PUSH(tile->arena, heaps->spans, (Span){first, end});
    }
}

/* The lane of the body that a slot names, or -1 if it has ended. */
static int find_named(Heaps *heaps, Span island, double identity)
{
    const Tile *tile = heaps->tile;
    if (heaps->names.count != tile->count) {
        NamedLane *names = ROOM_RESERVE(tile->arena, heaps->names, tile->count);
        for (int lane = 0; lane < tile->count; lane++)
            names[lane] = (NamedLane){constraint_identity(tile, lane), lane};
        FOR_ISLANDS (each, tile)
            qsort(names + each.first, each.end - each.first, sizeof *names, order_of_doubles);
    }
    const NamedLane *found = bsearch(&identity, heaps->names.items + island.first,
                                     island.end - island.first, sizeof *found, order_of_doubles);
    return found ? found->lane : -1;
}

static void add_held_spheres(Heaps *heaps, Span island, int lane)
{
    const Tile *tile = heaps->tile;
    for (int slot = 0; slot < tile->world->scene->interactions->slot_count; slot++) {
        double key = constraint_field(tile, CONTACT_SLOTS + slot)[lane];
        if (key == 0)
            return;
        int other = key > 0 ? find_named(heaps, island, key) : -1;
        if (other >= 0)
            ROOM_PUSH(tile->arena, heaps->constraints,
                      constraint_of_spheres(tile, (int)lesser_whole(lane, other),
                                            (int)greater_whole(lane, other)));
    }
}

static void add_supports(Heaps *heaps, int lane)
{
    const Tile *tile = heaps->tile;
    Trio supports =
        contact_supports(tile->columns[FIELD_MODE][lane], tile->columns[FIELD_WALLS][lane]);
    for (int index = 0; index < supports.count; index++)
        ROOM_PUSH(tile->arena, heaps->constraints,
                  constraint_of_surface(tile, lane, supports.items[index]));
}

void heaps_find_held(Heaps *heaps)
{
    const Tile *tile = heaps->tile;
    if (heaps->are_held)
        return;
    heaps_clear(heaps);
    FOR_ISLANDS (island, tile) {
        heaps_add_links(heaps, island);
        for (int lane = island.first; tile->world->scene->is_continuous && lane < island.end;
             lane++) {
            add_held_spheres(heaps, island, lane);
            if (tile_is_joined(tile, lane))
                add_supports(heaps, lane);
        }
    }
    int count = 0;
    FOR_EACH (own, heaps->constraints)
        if (own->is_held)
            heaps->constraints.items[count++] = *own;
    heaps->constraints.count = count;
    heaps_sort(heaps);
    heaps->are_held = true;
}

static int seat_of(Heaps *heaps, int lane)
{
    if (lane == ROW_WORLD)
        return ROW_WORLD;
    const Tile *tile = heaps->tile;
    int seat = heaps->seats[lane];
    if (seat < heaps->bodies.count && heaps->bodies.items[seat].lane == lane)
        return seat;
    double inverse_mass = constraint_inverse_mass(tile, lane);
    ROOM_PUSH(tile->arena, heaps->bodies, (HeapBody){lane, .inverse_mass = inverse_mass});
    ROOM_PUSH(tile->arena, heaps->solver.bodies, (RowBody){.inverse_mass = inverse_mass});
    return heaps->seats[lane] = heaps->bodies.count - 1;
}

void heap_load(Heaps *heaps, Span heap)
{
    ConstraintRow *rows =
        ROOM_RESERVE(heaps->tile->arena, heaps->solver.rows, heap.end - heap.first);
    heaps->first = heaps->constraints.items + heap.first;
    heaps->bodies.count = heaps->solver.bodies.count = 0;
    for (int index = 0; index < heap.end - heap.first; index++) {
        Constraint *own = &heaps->first[index];
        constraint_measure(heaps->tile, own);
        int a = seat_of(heaps, own->a), b = seat_of(heaps, own->b);
        rows[index] = (ConstraintRow){a,
                                      b,
                                      own->normal,
                                      own->normal,
                                      .is_bilateral = own->kind == CONSTRAINT_ROD,
                                      .is_active = own->is_held};
    }
}

/* The scale is a mean by mass, so that a great force on a light body does not blur the friction of
 * a heavy one. Forces that cancel still leave their rounding, and gravity is the usual one. */
void heap_take_forces(Heaps *heaps, Vec3s applied)
{
    enum { LARGEST_OVER_SCALE = 100 };
    const Tile *tile = heaps->tile;
    double scale = vec3_largest(vec3_load(tile_root_vectors(tile, ROOT_GRAVITY), heaps->first->b)) +
                   LEAST_SPEED;
    double force = 0, mass = 0;
    for (int seat = 0; seat < heaps->bodies.count; seat++) {
        HeapBody *body = &heaps->bodies.items[seat];
        bool is_scripted = body->inverse_mass == 0;
        body->applied =
            vec3_load(is_scripted ? tile_root_vectors(tile, tile->world->path_roots + 6) : applied,
                      body->lane);
        heaps->solver.bodies.items[seat].free = body->applied;
        double size = vec3_largest(body->applied),
               inertia = is_scripted ? 0 : tile_root(tile, ROOT_INERTIA)[body->lane];
        scale = greater(is_scripted ? size : size / LARGEST_OVER_SCALE, scale);
        force += size * inertia;
        mass += inertia;
    }
    FOR_EACH (row, heaps->solver.rows) {
        row->bias = heap_constraint(heaps, row)->bend;
        scale = greater(fabs(row->bias), scale);
    }
    heaps->scale = greater(force / mass, scale);
}

void heap_take_velocities(Heaps *heaps)
{
    for (int seat = 0; seat < heaps->bodies.count; seat++) {
        RowBody *body = &heaps->solver.bodies.items[seat];
        body->value = body->free =
            vec3_load(tile_vectors(heaps->tile, FIELD_VELOCITY), heaps->bodies.items[seat].lane);
    }
    FOR_EACH (row, heaps->solver.rows)
        row->bias = 0;
}

void heap_store_velocities(Heaps *heaps)
{
    for (int seat = 0; seat < heaps->bodies.count; seat++)
        vec3_store(tile_vectors(heaps->tile, FIELD_VELOCITY), heaps->bodies.items[seat].lane,
                   heaps->solver.bodies.items[seat].value);
}

void heap_move(Heaps *heaps)
{
    Vec3s positions = tile_vectors(heaps->tile, FIELD_POSITION);
    for (int seat = 0; seat < heaps->bodies.count; seat++) {
        int lane = heaps->bodies.items[seat].lane;
        vec3_store(positions, lane,
                   vec3_add(vec3_load(positions, lane), heaps->solver.bodies.items[seat].value));
    }
}
