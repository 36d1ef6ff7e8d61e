/* A gap is a polynomial g in the share s of the substep: n . p - offset for a plane, and
 * (|d|^2 - L^2) / 2L for the offset d of two spheres, or its negative for a rope. If g'' >= -K,
 * then
 *
 *     g(s + u) >= g(s) + g'(s) u - K u^2 / 2,
 *
 * so it is safe to go on to where that parabola falls to zero. This conservative advancement
 * (Mirtich, 1996) cannot pass a root, and converges on one as fast as Newton's method. */
#include "events/lookout.h"

enum { TERMS = DENSE_POSITION_TERMS, MOST_ADVANCES = 200 };

typedef struct {
    Vec3 terms[TERMS]; /* Of the position, or of the offset. */
    Vec3 normal;       /* Of a plane. */
    double size;       /* The plane's offset, or L. */
    double sense;      /* 1 outside a sphere, -1 inside one, and 0 for a plane. */
} Gap;

typedef struct {
    double value, slope, curvature;
} GapSample;

Lookout *lookout_create(Trial *trial)
{
    const Tile *tile = trial->stepper->tile;
    Lookout *lookout = ARENA_NEW(tile->arena, Lookout, 1);
    *lookout = (Lookout){trial, dense_create(tile), tile_new_column(tile),
                         ARENA_NEW(tile->arena, bool, tile->capacity)};
    return lookout;
}

static Vec3 term_of(const Lookout *lookout, int lane, int power)
{
    double *const *parts = lookout->dense.position[power];
    return (Vec3){parts[0][lane], parts[1][lane], parts[2][lane]};
}

static GapSample sample(const Gap *gap, double s)
{
    Vec3 d = gap->terms[TERMS - 1], rate = {0}, half_bend = {0};
    for (int power = TERMS - 2; power >= 0; power--) {
        half_bend = vec3_add_scaled(rate, half_bend, s);
        rate = vec3_add_scaled(d, rate, s);
        d = vec3_add_scaled(gap->terms[power], d, s);
    }
    if (gap->sense == 0)
        return (GapSample){vec3_dot(d, gap->normal) - gap->size, vec3_dot(rate, gap->normal),
                           2 * vec3_dot(half_bend, gap->normal)};
    double factor = gap->sense / gap->size;
    return (GapSample){factor * (vec3_dot(d, d) - gap->size * gap->size) / 2,
                       factor * vec3_dot(d, rate),
                       factor * (vec3_dot(rate, rate) + 2 * vec3_dot(d, half_bend))};
}

/* K, from the coefficients of g, for the shares up to `until`. */
static double greatest_fall(const Gap *gap, double until)
{
    double sum = 0;
    for (int power = gap->sense == 0 ? TERMS - 1 : 2 * TERMS - 2; power >= 2; power--) {
        double coefficient = gap->sense == 0 ? vec3_dot(gap->terms[power], gap->normal) : 0;
        for (int one = (int)greater_whole(0, power - TERMS + 1);
             gap->sense != 0 && one <= power && one < TERMS; one++)
            coefficient += vec3_dot(gap->terms[one], gap->terms[power - one]);
        coefficient *= gap->sense == 0 ? 1 : gap->sense / (2 * gap->size);
        sum = sum * until +
              power * (power - 1) * (power == 2 ? -coefficient : greater(-coefficient, 0));
    }
    return greater(sum, 0);
}

/* A contact that lies within its reach may drift a little. So what is sought is an overlap of a
 * quarter of the reach. A real blow is then followed back to where the gap was zero. */
static double back_to_zero(const Gap *gap, double deep, double reach)
{
    GapSample arrival = sample(gap, deep), here = arrival;
    double s = deep;
    if (!(arrival.slope < 0 &&
          arrival.slope * arrival.slope > 1.5 * fabs(arrival.curvature) * reach))
        return deep;
    for (int iteration = 0; iteration < 4; iteration++) {
        s = greater(s - here.value / here.slope, 0);
        here = sample(gap, s);
        if (!(here.slope < arrival.slope / 2))
            return deep;
    }
    return lesser(s, deep);
}

/* The first share at which the gap closes, or INFINITY if that is beyond `until`. */
static double first_closing(const Gap *gap, double reach, double until)
{
    double fall = greatest_fall(gap, until), s = 0;
    for (int advance = 0; advance < MOST_ADVANCES; advance++) {
        GapSample here = sample(gap, s);
        double height = here.value + reach / 4,
               root = sqrt(here.slope * here.slope + 2 * fall * height);
        if (height <= reach / 64)
            break;
        double step =
            here.slope < 0 ? 2 * height / (root - here.slope) : (here.slope + root) / fall;
        if (!(s + step <= until))
            return INFINITY;
        s += step;
    }
    return greater(back_to_zero(gap, s, reach), LOOKOUT_AT_ONCE);
}

static Gap gap_of(const Lookout *lookout, const Constraint *own)
{
    const Tile *tile = lookout->trial->stepper->tile;
    Gap gap = {.size = own->length, .sense = constraint_is_link(own) ? -1 : 1};
    for (int power = 0; power < TERMS; power++)
        gap.terms[power] = vec3_sub(term_of(lookout, own->b, power),
                                    own->a != ROW_WORLD ? term_of(lookout, own->a, power)
                                    : power             ? (Vec3){0}
                                                        : own->anchor);
    if (own->kind == CONSTRAINT_SURFACE) {
        gap.normal = vec3_load(tile_normals(tile, own->number), own->b);
        gap.size = tile_surface_root(tile, own->number, SURFACE_OFFSET)[own->b];
        gap.sense = 0;
    }
    return gap;
}

/* Lowers `*first` to where the contact closes. Spheres that pass through each other have such a
 * moment where they part. */
static void follow(Lookout *lookout, const Constraint *own, double *first)
{
    const Tile *tile = lookout->trial->stepper->tile;
    if (own->is_held)
        return;
    Gap gap = gap_of(lookout, own);
    if (own->kind == CONSTRAINT_SPHERES &&
        constraint_is_ignored(tile, own, vec3_length(gap.terms[0]) - own->length))
        gap.sense = -1;
    double share = first_closing(&gap, constraint_reach(tile, own),
                                 lesser(*first * (1 + LOOKOUT_TOGETHER), 1));
    if (share == INFINITY)
        return;
    *first = lesser(share, *first);
    lookout->is_met[own->b] = true;
    if (own->a != ROW_WORLD)
        lookout->is_met[own->a] = true;
}

/* Each sphere stays within a ball round the middle of its way. The mean motion is left out, as
 * it brings no two together. */
static void find_near(const Lookout *lookout, Heaps *heaps, Span island, double until)
{
    const Tile *tile = heaps->tile;
    Vec3 common[TERMS] = {0};
    for (int power = 1; power < TERMS; power++)
        FOR_SPAN (lane, island)
            common[power] = vec3_add_scaled(common[power], term_of(lookout, lane, power),
                                            1.0 / (island.end - island.first));
    balls_clear(&heaps->balls);
    FOR_SPAN (lane, island) {
        if (!constraint_collides(tile, lane))
            continue;
        Vec3 centre = term_of(lookout, lane, 0);
        double radius = tile->columns[FIELD_RADIUS][lane] + BAND * vec3_largest(centre), half = 0.5;
        for (int power = 1; power < TERMS; power++) {
            Vec3 way =
                vec3_scale(vec3_sub(term_of(lookout, lane, power), common[power]), half *= until);
            centre = vec3_add(centre, way);
            radius += vec3_length(way);
        }
        balls_add(&heaps->balls, tile->arena, lane, centre, radius);
    }
    balls_find_pairs(&heaps->balls, tile->arena);
}

static void follow_own(Lookout *lookout, Span island, int lane, double *first)
{
    const Tile *tile = lookout->trial->stepper->tile;
    const Scene *scene = tile->world->scene;
    const Roster *roster = tile->coupling->roster;
    int body = coupling_number(tile->coupling, lane);
    Constraint own;
    for (int end = body == INT_MAX ? 0 : roster->first_ends[body];
         body != INT_MAX && end < roster->first_ends[body + 1]; end++)
        if (constraint_of_piece(tile, island, lane, &roster->ends[end], &own))
            follow(lookout, &own, first);
    for (int surface = !scene->has_ground;
         tile_is_joined(tile, lane) && surface < scene->surfaces.count; surface++) {
        own = constraint_of_surface(tile, lane, surface);
        if (!scene->surfaces.items[surface].is_curved)
            follow(lookout, &own, first);
    }
}

static double look_along(Lookout *lookout, Span island)
{
    const Tile *tile = lookout->trial->stepper->tile;
    Heaps *heaps = tile->coupling->heaps;
    double first = INFINITY;
    FOR_SPAN (lane, island)
        dense_fit(&lookout->dense, lane, lookout->trial, lane);
    FOR_SPAN (lane, island)
        follow_own(lookout, island, lane, &first);
    find_near(lookout, heaps, island, lesser(first * (1 + LOOKOUT_TOGETHER), 1));
    FOR_EACH (pair, heaps->balls.pairs) {
        Constraint own = constraint_of_spheres(tile, pair->a, pair->b);
        if (constraint_can_meet(tile, pair->a, pair->b))
            follow(lookout, &own, &first);
    }
    return first;
}

bool lookout_run(Lookout *lookout)
{
    const Trial *trial = lookout->trial;
    const Tile *tile = trial->stepper->tile;
    bool any = false;
    memset(lookout->is_met, 0, tile->count * sizeof *lookout->is_met);
    FOR_ISLANDS (island, tile) {
        bool passes = trial->error[island.first] <= 1 && trial->h[island.first] > 0;
        double share = passes ? look_along(lookout, island) : INFINITY;
        FOR_SPAN (lane, island)
            lookout->shares[lane] = share;
        any |= share <= 1;
    }
    return any;
}
