/* The instant of an island's contacts: find what touches, take out any overlap, strike, and choose
 * what rests. A body that touches no other is left to the rules of a lone one. */
#include "dynamics/contact.h"
#include "dynamics/dynamics.h"
#include "events/collisions.h"

static bool is_resized(const Tile *tile, int lane)
{
    return lane != ROW_WORLD && constraint_field(tile, CONTACT_OVERLAP)[lane] == OVERLAP_UNKNOWN;
}

static bool has_moved_body(const Tile *tile, const Constraint *own)
{
    const double *moves = constraint_field(tile, CONTACT_WAS_MOVED);
    return moves[own->b] != 0 || (own->a != ROW_WORLD && moves[own->a] != 0);
}

/* Whether an event has moved an end of the link by more than its drift and a typed position's
 * rounding. */
static bool is_torn(const Tile *tile, const Constraint *own, bool is_bilateral)
{
    double allowed = 4 * constraint_reach(tile, own) + TYPED_POSITION * own->length;
    return constraint_is_link(own) && has_moved_body(tile, own) &&
           (is_bilateral ? fabs(own->gap) : -own->gap) > allowed;
}

/* One that is held touches whatever its drift, unless an event has just resized or moved a body. */
static bool touches(const Tile *tile, const Constraint *measured)
{
    bool stays = measured->is_held &&
                 (constraint_is_link(measured)
                      ? measured->kind == CONSTRAINT_ROD || !has_moved_body(tile, measured)
                      : !(is_resized(tile, measured->a) || is_resized(tile, measured->b)));
    return stays || measured->gap <= constraint_reach(tile, measured);
}

/* Marks the bodies that were put into another, and are still in it. */
static void add_spheres(Collisions *own, bool *is_within)
{
    Heaps *heaps = own->heaps;
    const Tile *tile = heaps->tile;
    const double *overlaps = constraint_field(tile, CONTACT_OVERLAP);
    heaps_find_near(heaps, 0);
    FOR_EACH (pair, heaps->balls.pairs) {
        if (!constraint_can_meet(tile, pair->a, pair->b))
            continue;
        Constraint found = constraint_of_spheres(tile, pair->a, pair->b);
        constraint_measure(tile, &found);
        if (constraint_is_ignored(tile, &found, found.gap)) {
            is_within[pair->a] |= overlaps[pair->a] != OVERLAP_NONE;
            is_within[pair->b] |= overlaps[pair->b] != OVERLAP_NONE;
            if (own->overlap.a == own->overlap.b &&
                (is_resized(tile, pair->a) || is_resized(tile, pair->b)))
                own->overlap = *pair;
        } else if (tile->world->scene->is_continuous && touches(tile, &found)) {
            ROOM_PUSH(tile->arena, heaps->constraints, found);
        }
    }
}

static void add_links(Heaps *heaps)
{
    int count = 0;
    heaps_add_links(heaps, (Span){0, heaps->tile->count});
    FOR_EACH (link, heaps->constraints) {
        constraint_measure(heaps->tile, link);
        if (touches(heaps->tile, link))
            heaps->constraints.items[count++] = *link;
    }
    heaps->constraints.count = count;
}

static void add_surfaces(Heaps *heaps, int lane)
{
    const Tile *tile = heaps->tile;
    const Scene *scene = tile->world->scene;
    for (int surface = !scene->has_ground; surface < scene->surfaces.count; surface++) {
        Constraint found = constraint_of_surface(tile, lane, surface);
        constraint_measure(tile, &found);
        if (touches(tile, &found))
            ROOM_PUSH(tile->arena, heaps->constraints, found);
    }
}

/* A lone body lies exactly on its supports, and not just within reach of them. */
static void leave_heap(Tile *tile, int lane)
{
    Vec3s positions = tile_vectors(tile, FIELD_POSITION),
          velocities = tile_vectors(tile, FIELD_VELOCITY);
    Corner corner = contact_corner(tile, lane);
    if (!corner.surfaces.count || is_resized(tile, lane))
        return;
    vec3_store(positions, lane, contact_place(tile, lane, &corner, vec3_load(positions, lane)));
    Vec3 velocity = vec3_load(velocities, lane), along = corner_free_part(&corner, velocity);
    if (vec3_largest(vec3_sub(velocity, along)) <=
        tile->resolution.tolerance * tile->columns[FIELD_PEAK_SPEED][lane])
        vec3_store(velocities, lane, along);
}

/* A pin blends the forces of one body alone, so a joined body has none. */
static void join_heap(Tile *tile, int lane)
{
    Trio pins = trio_unpack(tile->columns[FIELD_PINS][lane]);
    for (int index = 0; index < pins.count; index++)
        tile->columns[tile->world->guards.items[pins.items[index]].input][lane] = NAN;
    tile->columns[FIELD_PINS][lane] = 0;
}

static void find_touching(Collisions *own)
{
    Heaps *heaps = own->heaps;
    Tile *tile = heaps->tile;
    bool *is_within = memset(ROOM_RESERVE(tile->arena, own->marks, 2 * tile->count), 0,
                             2 * tile->count * sizeof(bool));
    bool *is_joined = is_within + tile->count;
    heaps_clear(heaps);
    add_links(heaps);
    add_spheres(own, is_within);
    FOR_EACH (found, heaps->constraints) {
        is_joined[found->b] = true;
        if (found->a != ROW_WORLD)
            is_joined[found->a] = true;
    }
    for (int lane = 0; lane < tile->count; lane++) {
        is_joined[lane] &= !tile_is_scripted(tile, lane);
        if (is_joined[lane]) {
            join_heap(tile, lane);
            add_surfaces(heaps, lane);
        } else if (tile_is_joined(tile, lane)) {
            leave_heap(tile, lane);
        }
        constraint_field(tile, CONTACT_IS_JOINED)[lane] = is_joined[lane];
        constraint_field(tile, CONTACT_OVERLAP)[lane] =
            is_within[lane] ? OVERLAP_SOME : OVERLAP_NONE;
    }
    heaps_sort(heaps);
}

/* Makes the least move that takes every overlap out. Returns false if none does. */
static bool place(Heaps *heaps)
{
    double slack = INFINITY, largest_reach = 0;
    bool is_due = false;
    FOR_EACH (row, heaps->solver.rows) {
        const Constraint *own = heap_constraint(heaps, row);
        double reach = constraint_reach(heaps->tile, own);
        bool is_wrong = (row->is_bilateral ? -fabs(own->gap) : own->gap) < -reach / 6;
        row->bias = is_wrong ? own->gap : row->is_bilateral ? 0 : greater(own->gap, 0);
        row->is_active = row->is_bilateral;
        is_due |= is_wrong;
        slack = lesser(reach / 64, slack);
        largest_reach = greater(reach, largest_reach);
    }
    if (!is_due)
        return true;
    solver_factor(&heaps->solver);
    bool fits = solver_complement(&heaps->solver, slack) <= largest_reach / 16;
    if (fits)
        heap_move(heaps);
    return fits;
}

static Jam strike_heap(Collisions *own, Span heap, bool has_birth)
{
    Heaps *heaps = own->heaps;
    int contact_count = 0;
    heap_load(heaps, heap);
    FOR_EACH (row, heaps->solver.rows) {
        contact_count += !row->is_bilateral;
        if (is_torn(heaps->tile, heap_constraint(heaps, row), row->is_bilateral))
            return JAM_TORN;
    }
    if (contact_count > MOST_CONTACTS && heaps->tile->world->scene->is_continuous)
        return JAM_TOO_LARGE;
    if (heap.end - heap.first > own->busiest.end - own->busiest.first)
        own->busiest = heap;
    if (!place(heaps))
        return JAM_NO_FORCE;
    heap_load(heaps, heap);
    heap_take_forces(heaps, heaps->tile->acceleration);
    return rounds_strike(own, has_birth);
}

Jam collisions_resolve(Collisions *own, Tile *tile, bool has_birth)
{
    const Scene *scene = tile->world->scene;
    Heaps *heaps = own->heaps = tile->coupling->heaps;
    Jam jam = JAM_NONE;
    own->blows.count = 0;
    own->busiest = (Span){0};
    own->overlap = (BallPair){0};
    dynamics_apply_forces(tile);
    find_touching(own);
    if (!scene->is_continuous && !scene->interactions->has_rigid_links)
        return JAM_NONE;
    FOR_EACH (heap, heaps->spans)
        if ((jam = strike_heap(own, *heap, has_birth)))
            return jam;
    tile_fill(tile, constraint_field(tile, CONTACT_WAS_MOVED), 0);
    for (int lane = 0; lane < tile->count; lane++)
        constraint_forget(tile, lane);
    dynamics_prepare(tile);
    dynamics_apply_forces(tile);
    FOR_EACH (heap, heaps->spans) {
        heap_load(heaps, *heap);
        if ((jam = resting_choose(own, has_birth)))
            return jam;
    }
    return JAM_NONE;
}

/* Hundreds of balls would take hours of ever smaller bounces before they all touched. At rest they
 * would need three contacts each, and a bed that is on its way there has as many near neighbours.
 */
bool collisions_are_crowded(Collisions *own)
{
    static const double NEARLY = 0.5;
    Heaps *heaps = own->heaps;
    const Tile *tile = heaps->tile;
    heaps_clear(heaps);
    heaps_find_near(heaps, NEARLY);
    FOR_EACH (pair, heaps->balls.pairs) {
        Constraint found = constraint_of_spheres(tile, pair->a, pair->b);
        constraint_measure(tile, &found);
        if (constraint_can_meet(tile, pair->a, pair->b) &&
            !constraint_is_ignored(tile, &found, found.gap))
            ROOM_PUSH(tile->arena, heaps->constraints, found);
    }
    heaps_sort(heaps);
    FOR_EACH (heap, heaps->spans) {
        heap_load(heaps, *heap);
        int needed = 3 * heaps->bodies.count;
        if (needed > MOST_CONTACTS && heap->end - heap->first >= needed)
            return true;
    }
    return false;
}
