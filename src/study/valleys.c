/* The search goes in passes. In each, starts that are spread over the box descend on an early stage
 * of the problem. Those that have not met or fallen far behind go on to the next stage, and so to
 * the whole. One pass is enough if all came to one convincing valley. Otherwise more follow, with
 * more starts, until one brings nothing better. */
#include "study/valleys.h"

#include "base/memory.h"
#include "base/order.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    int trials; /* In its first batch. A start takes one, and one more for each unknown. */
    int first_stage;
    int survivors; /* Of that stage. Each later one keeps half as many. */
    int ties;      /* How many of those may be equally deep. The higher aliases are slow to run. */
} Pass;

static const Pass passes[] = {{32, 0, 8, 2}, {192, 0, 16, 2}, {768, 0, 32, 4}, {1536, 1, 32, 8}};

enum { LEAST_STARTS = 8, LEAST_SURVIVORS = 4 };

/* These are in standard deviations of one value. Noise alone may favour one of two equal valleys,
 * such as an alias of an oscillation, by this much. */
static const double EQUAL = 3;

/* Two bottoms whose residuals are less far apart are of one valley. */
static const double SAME = 4;

/* A valley that is this much shallower than the best will not catch up in a later stage. */
static const double HOPELESS = 10;

typedef struct {
    const Landscape *landscape;
    Pass pass;
    LeastSquares problem; /* Of the present stage. */
    Tangent *tangents;    /* The best first. */
    int count;
    bool is_rugged; /* Not all starts have come to one valley. */
    int start_count;
    Valleys found;
} Searcher;

/* Residuals that differ by less than this may do so through the simulation's error, summed over a
 * long run. */
static double blur(const LeastSquares *problem)
{
    return lesser(1e4 * problem->noise, 1e-3) * problem->scale;
}

/* Whether the sum of squares is no greater by more than the square of so many deviations. */
static bool is_within(const LeastSquares *problem, const Tangent *own, const Tangent *best,
                      double deviations)
{
    double margin = deviations * tangent_deviation(problem, best) + blur(problem);
    return (own->norm - best->norm) * (own->norm + best->norm) <= margin * margin;
}

/* With few values the deviation is barely known, so the sum of squares may be only half as large
 * again. */
static bool is_as_deep(const LeastSquares *problem, const Tangent *own, const Tangent *best)
{
    return is_within(problem, own, best, lesser(EQUAL, sqrt(greater(0, problem->freedom) / 2)));
}

/* Whether the data cannot tell two bottoms apart. An unknown that has had no effect yet may have
 * one in a later stage. */
static bool is_same(const LeastSquares *problem, const Tangent *own, const Tangent *better)
{
    for (int unknown = 0; unknown < problem->unknown_count; unknown++)
        if (tangent_slope(better, unknown) == 0 &&
            fabs(own->place.u[unknown] - better->place.u[unknown]) > 0.02)
            return false;
    double margin = SAME * tangent_deviation(problem, better) + blur(problem);
    return tangent_distance(problem, better, &own->place) <= margin &&
           tangent_distance(problem, own, &better->place) <= margin;
}

static int order_by_norm(const void *a, const void *b)
{
    const Tangent *first = a, *second = b;
    int order = ORDER_OF(first->norm, second->norm);
    for (int unknown = 0; !order && unknown < MOST_UNKNOWNS; unknown++)
        order = ORDER_OF(first->place.u[unknown], second->place.u[unknown]);
    return order;
}

/* The first unknown decides in which the two differ by more than `doubts`. */
static bool is_lower(const Place *own, const Place *other, const double *doubts)
{
    for (int unknown = 0; unknown < MOST_UNKNOWNS; unknown++)
        if (fabs(own->u[unknown] - other->u[unknown]) > doubts[unknown])
            return own->u[unknown] < other->u[unknown];
    return false;
}

static void sort_by_place(const LeastSquares *problem, Tangent *tangents, int count)
{
    double doubts[MOST_UNKNOWNS] = {0};
    double margin = SAME * tangent_deviation(problem, tangents) + blur(problem);
    tangent_variations(problem, tangents, doubts);
    for (int unknown = 0; unknown < problem->unknown_count; unknown++)
        doubts[unknown] *= margin;
    for (int next = 1; next < count; next++) {
        Tangent moved = tangents[next];
        int index = next;
        for (; index && is_lower(&moved.place, &tangents[index - 1].place, doubts); index--)
            tangents[index] = tangents[index - 1];
        tangents[index] = moved;
    }
}

static bool has_idle_unknown(const LeastSquares *problem, const Tangent *tangent)
{
    bool found = false;
    for (int unknown = 0; unknown < problem->unknown_count; unknown++)
        found |= tangent_slope(tangent, unknown) == 0;
    return found;
}

/* Drops those without residuals, and returns whether any are left. If none would be, all stay. */
static bool sort_by_depth(Searcher *searcher)
{
    int count = 0;
    for (int index = 0; index < searcher->count; index++)
        if (isfinite(searcher->tangents[index].norm))
            searcher->tangents[count++] = searcher->tangents[index];
    searcher->is_rugged |= count < searcher->count;
    searcher->count = count ? count : searcher->count;
    qsort(searcher->tangents, count, sizeof(Tangent), order_by_norm);
    return count > 0;
}

/* Keeps one tangent of each valley that may yet be the deepest: first those as deep as the
 * best, in order of place, and then the others, in order of depth. */
static void sift(Searcher *searcher, int most)
{
    const LeastSquares *problem = &searcher->problem;
    Tangent *tangents = searcher->tangents;
    int kept = 0, tied = 0;
    if (!sort_by_depth(searcher))
        return;
    /* A model that does not quite fit leaves more than noise, so a ratio must be large too. */
    double hopeless = greater(HOPELESS, sqrt(greater(0, problem->freedom)));
    for (int index = 0; index < searcher->count; index++) {
        bool is_new = is_within(problem, &tangents[index], tangents, hopeless);
        searcher->is_rugged |= !is_new;
        for (int other = 0; is_new && other < kept; other++)
            is_new = !is_same(problem, &tangents[index], &tangents[other]);
        tied += is_new && is_as_deep(problem, &tangents[index], tangents);
        if (is_new)
            tangents[kept++] = tangents[index];
    }
    sort_by_place(problem, tangents, tied);
    int spare =
        has_idle_unknown(problem, tangents) ? 0 : (int)greater_whole(0, tied - searcher->pass.ties);
    memmove(tangents + tied - spare, tangents + tied, (kept - tied) * sizeof *tangents);
    searcher->count = (int)lesser_whole(kept - spare, most);
    searcher->is_rugged |= searcher->count < kept;
}

/* Roberts's sequence (2018), in n dimensions:
 *     u_i = frac(1/2 + k / g^i),  where g^(n+1) = g + 1. */
Place valleys_spread_point(int count, int k)
{
    double g = 2, step = 1;
    for (int round = 0; round < 16; round++) {
        double power = 1;
        for (int index = 0; index < count; index++)
            power *= g;
        g -= (power * g - g - 1) / ((count + 1) * power - 1);
    }
    Place place = {{0}};
    for (int unknown = 0; unknown < count; unknown++) {
        step /= g;
        place.u[unknown] = 0.5 + k * step - floor(0.5 + k * step);
    }
    return place;
}

/* After the first pass, a quarter of the starts are drawn in towards the best valley so far, where
 * a better one may lie close by. A quarter are drawn towards 0, as a value may be far less than its
 * bound. Both go by factors of up to a thousand. */
static Place choose_start(Searcher *searcher, int pass, int index)
{
    const Landscape *landscape = searcher->landscape;
    int count = searcher->problem.unknown_count, kind = pass ? index % 4 : 0;
    if (!pass && !index)
        return landscape->guess;
    Place place = valleys_spread_point(count, ++searcher->start_count);
    const Place *centre = kind == 3 ? &landscape->zero : &searcher->found.best.place;
    for (int unknown = 0; kind >= 2 && unknown < count; unknown++) {
        double middle = centre->u[unknown];
        int halvings = 1 + (index / 4 + (kind == 3) * unknown * (1 + index / 40)) % 10;
        if (!isnan(middle))
            place.u[unknown] = middle + ldexp(place.u[unknown] - middle, -halvings);
    }
    return place;
}

static Effort fine_effort(const LeastSquares *problem, bool is_sharp)
{
    return (Effort){100, 1e-4, 1e-13 * problem->scale, is_sharp};
}

/* A crowd goes a little way first, and only its better part goes on. */
static void descend_roughly(Searcher *searcher, int stage, int survivors)
{
    const Landscape *landscape = searcher->landscape;
    const LeastSquares *problem = &searcher->problem;
    searcher->problem = landscape->enter(landscape->context, stage, true);
    Effort effort = {3 + problem->unknown_count / 2, 0.5, blur(problem) / 4, false};
    if (searcher->count > 2 * survivors) {
        descend(problem, searcher->tangents, searcher->count, effort);
        if (sort_by_depth(searcher))
            searcher->count = (int)lesser_whole(searcher->count, 2 * survivors);
    }
    effort.most_tangents = 10 + 2 * problem->unknown_count;
    descend(problem, searcher->tangents, searcher->count, effort);
    sift(searcher, survivors);
}

/* Where the data's noise is greater than a rough run's, the valleys are already in order. */
static void descend_finely(Searcher *searcher)
{
    const Landscape *landscape = searcher->landscape;
    const LeastSquares *problem = &searcher->problem;
    bool is_ranked = EQUAL * tangent_deviation(problem, searcher->tangents) > blur(problem);
    searcher->problem = landscape->enter(landscape->context, landscape->stage_count - 1, false);
    descend(problem, searcher->tangents, is_ranked ? 1 : searcher->count,
            fine_effort(problem, false));
}

/* Returns whether the best valley has changed. */
static bool merge(Searcher *searcher)
{
    Valleys *found = &searcher->found;
    const LeastSquares *problem = &searcher->problem;
    Tangent earlier = found->best;
    if (!isnan(earlier.norm))
        searcher->tangents[searcher->count++] = earlier;
    sift(searcher, LEAST_SURVIVORS);
    found->best = searcher->tangents[0];
    searcher->is_rugged |= searcher->count > 1;
    bool has_changed = isnan(earlier.norm) || !is_same(problem, &earlier, &found->best);
    found->has_second &= !has_changed;
    if (searcher->count > 1 && !found->has_second) {
        found->second = searcher->tangents[1].place;
        found->has_second = is_as_deep(problem, &searcher->tangents[1], &found->best);
    }
    return has_changed;
}

static bool run_pass(Searcher *searcher, int number)
{
    const Landscape *landscape = searcher->landscape;
    Pass pass = searcher->pass = passes[number];
    int starts = pass.trials / (int)lesser_whole(searcher->problem.unknown_count + 1, 4);
    searcher->count = (int)greater_whole(LEAST_STARTS, starts);
    searcher->tangents = memory_allocate(searcher->count + 1, sizeof(Tangent));
    for (int index = 0; index < searcher->count; index++)
        searcher->tangents[index].place = choose_start(searcher, number, index);
    int first = (int)lesser_whole(pass.first_stage, landscape->stage_count - 1);
    for (int stage = first; stage < landscape->stage_count; stage++) {
        if (stage < landscape->stage_count - 1 || searcher->count > 1)
            descend_roughly(searcher, stage,
                            (int)greater_whole(LEAST_SURVIVORS, pass.survivors >> (stage - first)));
    }
    descend_finely(searcher);
    bool has_changed = merge(searcher);
    free(searcher->tangents);
    return has_changed;
}

static double least_distinctness(const LeastSquares *problem, const Tangent *tangent)
{
    double shares[MOST_UNKNOWNS], least = 1;
    tangent_distinctness(problem, tangent, shares);
    for (int unknown = 0; unknown < problem->unknown_count; unknown++)
        least = lesser(least, shares[unknown]);
    return least;
}

/* Differences to one side are too coarse for unknowns that nearly imitate one another. Nor do they
 * show what stopped a descent short of its bottom. */
static void sharpen(const LeastSquares *problem, Tangent *best)
{
    if (least_distinctness(problem, best) < 300 * sqrt(problem->noise) ||
        tangent_gain(problem, best) > 1e-2 * tangent_deviation(problem, best) + blur(problem))
        descend(problem, best, 1, fine_effort(problem, true));
}

/* Under a plain integrator, a bounce or a switch jumps from step to step, and so a valley's floor
 * has ripples without end. Two places share a valley if the slopes at one put no more between their
 * residuals than there can be: |r1 - r2| <= |r1| + |r2|. */
static bool shares_valley(const LeastSquares *problem, const Tangent *own, const Tangent *other)
{
    return greater(tangent_distance(problem, own, &other->place),
                   tangent_distance(problem, other, &own->place)) <= own->norm + other->norm;
}

Valleys valleys_search(const Landscape *landscape)
{
    Searcher searcher = {landscape, .problem = landscape->enter(landscape->context, 0, true),
                         .found.best = {landscape->guess, .norm = NAN}};
    Valleys *found = &searcher.found;
    for (int number = 0; number < COUNT_OF(passes); number++) {
        Tangent earlier = found->best;
        bool has_changed = run_pass(&searcher, number);
        found->whole = searcher.problem;
        if (isnan(found->best.norm))
            continue;
        sharpen(&found->whole, &found->best);
        /* All the places along a ridge are different valleys, but none is better. */
        if (least_distinctness(&found->whole, &found->best) <
            tangent_least_distinctness(&found->whole))
            has_changed = !is_as_deep(&found->whole, &earlier, &found->best);
        bool is_convincing = landscape->is_convincing(landscape->context, &found->best.place);
        found->is_unsettled =
            has_changed && !is_convincing &&
            (isnan(earlier.norm) || !shares_valley(&found->whole, &earlier, &found->best));
        if (number ? !has_changed && (is_convincing || !searcher.is_rugged)
                   : is_convincing && !searcher.is_rugged)
            break;
    }
    return *found;
}
