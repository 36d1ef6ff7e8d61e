#include "dynamics/constraint.h"

#include "dynamics/contact.h"
#include "laws/relief.h"

#include <stdlib.h>

/* A slot holds the other sphere's identity, or minus one more than a rope's piece. The slots in use
 * come first. Returns the first that has this key or is free, or NULL. */
static double *find_slot(const Tile *tile, int lane, double key)
{
    for (int slot = 0; slot < tile->world->scene->interactions->slot_count; slot++) {
        double *found = &constraint_field(tile, CONTACT_SLOTS + slot)[lane];
        if (*found == key || *found == 0)
            return found;
    }
    return NULL;
}

static bool has_slot(const Tile *tile, int lane, double key)
{
    const double *slot = find_slot(tile, lane, key);
    return slot && *slot == key;
}

Constraint constraint_of_surface(const Tile *tile, int lane, int surface)
{
    Trio supports =
        contact_supports(tile->columns[FIELD_MODE][lane], tile->columns[FIELD_WALLS][lane]);
    int field = tile->world->scene->solidity_field;
    bool is_solid = field && tile->columns[field][lane] != SOLID_TO_NOTHING;
    return (Constraint){CONSTRAINT_SURFACE,
                        ROW_WORLD,
                        lane,
                        surface,
                        .is_held = trio_has(supports, surface),
                        .length = is_solid ? tile->columns[FIELD_RADIUS][lane] : 0};
}

Constraint constraint_of_spheres(const Tile *tile, int a, int b)
{
    const double *radii = tile->columns[FIELD_RADIUS];
    bool is_held = has_slot(tile, a, constraint_identity(tile, b)) ||
                   has_slot(tile, b, constraint_identity(tile, a));
    return (Constraint){CONSTRAINT_SPHERES, a, b, .is_held = is_held,
                        .length = radii[a] + radii[b]};
}

bool constraint_of_piece(const Tile *tile, Span island, int lane, const LinkEnd *end,
                         Constraint *constraint)
{
    const Link *link = &tile->world->scene->interactions->links.items[end->link];
    if (!end->is_later || !link_is_rigid(link) || coupling_is_cut(tile, link, lane))
        return false;
    int earlier = end->other < 0 ? ROW_WORLD : coupling_find(tile->coupling, island, end->other);
    const Roster *roster = tile->coupling->roster;
    const LinkValues *values =
        &roster->pieces[(size_t)tile->columns[FIELD_RUN][lane] * roster->piece_count + end->piece];
    bool is_rod = link->type == LINK_ROD;
    *constraint = (Constraint){is_rod ? CONSTRAINT_ROD : CONSTRAINT_ROPE,
                               earlier,
                               lane,
                               end->piece,
                               end->link,
                               .is_held = is_rod || has_slot(tile, lane, -1 - end->piece),
                               .length = values->length,
                               .anchor = vec3_read(values->anchor)};
    return earlier >= 0 || end->other < 0;
}

/* With d the offset, n = d / |d| and u the relative velocity, |d|'' = n . d'' + |u - n (n . u)|^2 /
 * |d|. A link is two spheres turned inside out. */
void constraint_measure(const Tile *tile, Constraint *own)
{
    Vec3s positions = tile_vectors(tile, FIELD_POSITION),
          velocities = tile_vectors(tile, FIELD_VELOCITY);
    Vec3 velocity = vec3_load(velocities, own->b);
    if (own->kind == CONSTRAINT_SURFACE) {
        own->normal = vec3_load(tile_normals(tile, own->number), own->b);
        own->gap = tile_gap(tile, own->b, own->number, vec3_load(positions, own->b));
        own->bend = tile_surface_root(tile, own->number, SURFACE_BEND)[own->b];
    } else {
        Vec3 offset = constraint_offset(own, positions);
        double distance = vec3_length(offset), sense = constraint_is_link(own) ? -1 : 1;
        double divisor = distance == 0 ? 1 : sense * distance;
        if (own->a != ROW_WORLD)
            velocity = vec3_sub(velocity, vec3_load(velocities, own->a));
        own->normal = (Vec3){offset.x / divisor, offset.y / divisor, offset.z / divisor};
        own->gap = sense * (distance - own->length);
        Vec3 across = vec3_reject(velocity, own->normal);
        own->bend = vec3_dot(across, across) / divisor;
    }
    own->rate = vec3_dot(own->normal, velocity);
}

double constraint_rounding(const Tile *tile, const Constraint *own)
{
    double size = own->length + vec3_largest(vec3_load(tile_vectors(tile, FIELD_POSITION), own->b));
    if (own->length == 0) { /* A point at the origin takes its scale from a step. */
        double dt = tile->resolution.dt,
               g = vec3_largest(vec3_load(tile_root_vectors(tile, ROOT_GRAVITY), own->b));
        size += dt * (tile->columns[FIELD_PEAK_SPEED][own->b] + dt * g);
    }
    const Scene *scene = tile->world->scene;
    if (own->kind == CONSTRAINT_SURFACE && scene->surfaces.items[own->number].is_curved)
        size += tile->columns[scene->relief->size_field][own->b];
    return ROUNDING * size + LEAST_BAND;
}

double constraint_reach(const Tile *tile, const Constraint *own)
{
    return greater(tile->resolution.tolerance * own->length,
                   NEAR_BANDS * constraint_rounding(tile, own));
}

bool constraint_is_sound(const Tile *tile, const Constraint *own)
{
    if (own->kind != CONSTRAINT_SURFACE)
        return true;
    double restitution = tile_surface_root(tile, own->number, SURFACE_RESTITUTION)[own->b];
    double friction = tile_surface_root(tile, own->number, SURFACE_FRICTION)[own->b];
    return isfinite(restitution + friction) &&
           lesser(restitution, friction) >= -COEFFICIENT_ROUNDING;
}

bool constraint_is_ignored(const Tile *tile, const Constraint *own, double gap)
{
    const double *overlaps = constraint_field(tile, CONTACT_OVERLAP);
    bool is_new = overlaps[own->a] == OVERLAP_UNKNOWN || overlaps[own->b] == OVERLAP_UNKNOWN;
    bool goes_on =
        !own->is_held && (overlaps[own->a] == OVERLAP_SOME || overlaps[own->b] == OVERLAP_SOME);
    return (is_new || goes_on) && gap < -constraint_reach(tile, own);
}

void constraint_forget(Tile *tile, int lane)
{
    for (int slot = 0; slot < tile->world->scene->interactions->slot_count; slot++) {
        double *key = &constraint_field(tile, CONTACT_SLOTS + slot)[lane];
        if (*key == 0)
            return;
        *key = 0;
    }
}

/* The smaller sphere has the slot, as no more than twelve that are as large can touch it. */
bool constraint_remember(Tile *tile, const Constraint *own)
{
    const double *radii = tile->columns[FIELD_RADIUS];
    bool is_rope = own->kind == CONSTRAINT_ROPE;
    int owner = !is_rope && radii[own->a] < radii[own->b] ? own->a : own->b;
    double key = is_rope ? -1 - own->number : constraint_identity(tile, own->a + own->b - owner);
    double *slot = find_slot(tile, owner, key);
    if (slot)
        *slot = key;
    return slot != NULL;
}

/* Within a heap, rows go by their later body. That keeps the envelope of the matrix narrow. */
static int compare_constraints(const void *left, const void *right)
{
    const Constraint *one = left, *other = right;
    const int64_t differences[] = {
        one->heap - other->heap, greater_whole(one->a, one->b) - greater_whole(other->a, other->b),
        (int)one->kind - (int)other->kind, one->a - other->a, one->number - other->number};
    for (size_t index = 0; index < sizeof differences / sizeof *differences; index++)
        if (differences[index])
            return ORDER_OF(differences[index], 0);
    return 0;
}

void constraints_sort(Constraint *constraints, int count)
{
    if (count > 1)
        qsort(constraints, count, sizeof *constraints, compare_constraints);
}
