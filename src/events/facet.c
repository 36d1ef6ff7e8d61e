#include "events/facet.h"

#include "base/tolerances.h"

#include <string.h>

/* Newton's method finds a straight edge in one round. */
enum { MOST_EDGE_ROUNDS = 8 };

static int survey_length(const Relief *relief)
{
    return SURVEY_SWITCHES + SWITCH_OUTPUT_COUNT * relief->switch_count;
}

Facet facet_create(Arena *arena, const Relief *relief)
{
    double *block = ARENA_NEW(arena, double, relief->switch_count + survey_length(relief));
    return (Facet){block, block + relief->switch_count};
}

void facet_copy(const Relief *relief, Facet *target, const Facet *source)
{
    memcpy(target->pieces, source->pieces,
           (relief->switch_count + survey_length(relief)) * sizeof(double));
}

static void survey_at(const Surveyor *surveyor, Facet *facet, Vec3 position)
{
    const Relief *relief = surveyor->relief;
    vec3_write(surveyor->record + FIELD_POSITION, position);
    memcpy(surveyor->record + relief->first_field + SLOT_PIECES, facet->pieces,
           relief->switch_count * sizeof(double));
    program_evaluate(relief->survey, surveyor->record, facet->survey);
}

void facet_survey(const Surveyor *surveyor, Facet *facet)
{
    survey_at(surveyor, facet, surveyor->position);
}

static const double *switch_of(const Facet *facet, int number)
{
    return facet->survey + SURVEY_SWITCHES + SWITCH_OUTPUT_COUNT * number;
}

/* A sign is 0 only where its argument stays 0. A switch with no value keeps its piece. */
static void take_true_piece(const Surveyor *surveyor, Facet *facet, int number, Vec3 position)
{
    const double *own = switch_of(facet, number);
    double piece = own[SWITCH_TRUE_PIECE];
    if (surveyor->relief->is_sign[number] && piece == 0)
        piece = vec3_largest(vec3_read(own + SWITCH_GRADIENT)) > 0;
    if (!islessgreater(piece, facet->pieces[number]))
        return;
    facet->pieces[number] = piece;
    survey_at(surveyor, facet, position);
}

void facet_find(const Surveyor *surveyor, Facet *facet)
{
    facet_survey(surveyor, facet);
    for (int number = 0; number < surveyor->relief->switch_count; number++)
        take_true_piece(surveyor, facet, number, surveyor->position);
}

FacetEdge facet_edge(const Facet *facet, int number, int side)
{
    const double *own = switch_of(facet, number);
    return (FacetEdge){number, side, own[SWITCH_INSIDE + side],
                       vec3_scale(vec3_read(own + SWITCH_GRADIENT), side == EDGE_BELOW ? 1 : -1),
                       own[SWITCH_SIZE] < INFINITY ? BAND * own[SWITCH_SIZE] : 0};
}

/* Surveys the near side at the nearest point of the edge, and returns that point. */
static Vec3 go_to_edge(Surveyor *surveyor, FacetEdge edge)
{
    Vec3 point = surveyor->position;
    for (int round = 0; round < MOST_EDGE_ROUNDS && fabs(edge.inside) > edge.band; round++) {
        Vec3 move = vec3_scale(edge.inwards, -edge.inside / vec3_dot(edge.inwards, edge.inwards));
        if (!vec3_is_finite(move))
            break;
        point = vec3_add(point, move);
        survey_at(surveyor, &surveyor->near_side, point);
        edge = facet_edge(&surveyor->near_side, edge.number, edge.side);
    }
    return point;
}

static void step_over(const Relief *relief, Facet *facet, FacetEdge edge)
{
    double direction = edge.side == EDGE_BELOW ? -1 : 1, *piece = &facet->pieces[edge.number];
    *piece = relief->is_sign[edge.number] ? direction : *piece + direction;
}

/* As those of x < 1 and 2 * x < 2 do. */
static bool coincide(FacetEdge edge, FacetEdge other)
{
    Vec3 difference = vec3_sub(vec3_unit(edge.inwards), vec3_unit(other.inwards));
    return fabs(other.inside) <= NEAR_BANDS * other.band &&
           vec3_largest(difference) < PARALLEL_ANGLE;
}

/* Whether crossing an edge has made a later switch's argument jump, or stop changing. */
static bool is_upset(const Surveyor *surveyor, int number)
{
    for (int side = 0; side < EDGE_COUNT; side++) {
        FacetEdge before = facet_edge(&surveyor->near_side, number, side);
        FacetEdge after = facet_edge(&surveyor->far_side, number, side);
        double slack = CREASE_BANDS * (before.band + after.band);
        if ((after.inside < -slack && !(fabs(after.inside - before.inside) <= slack)) ||
            (after.inside <= 0 && vec3_largest(after.inwards) == 0))
            return true;
    }
    return false;
}

static Joint judge_joint(const Surveyor *surveyor, FacetEdge edge)
{
    const double *near = surveyor->near_side.survey, *far = surveyor->far_side.survey;
    Vec3 near_slope = vec3_read(near + SURVEY_SLOPE), far_slope = vec3_read(far + SURVEY_SLOPE);
    double miss = (fabs(edge.inside) + NEAR_BANDS * edge.band) / vec3_length(edge.inwards);
    double allowed = 2 * miss * (vec3_length(near_slope) + vec3_length(far_slope)) +
                     CREASE_BANDS * BAND * (near[SURVEY_SIZE] + far[SURVEY_SIZE]);
    if (fabs(near[SURVEY_CLEARANCE] - far[SURVEY_CLEARANCE]) > allowed)
        return JOINT_JUMP;
    bool is_kink =
        vec3_length(vec3_sub(vec3_unit(near_slope), vec3_unit(far_slope))) > 2 * PARALLEL_ANGLE;
    return is_kink && vec3_dot(vec3_sub(far_slope, near_slope), edge.inwards) > 0
               ? JOINT_HOLLOW
               : JOINT_SMOOTH_OR_RIDGE;
}

Joint facet_cross(Surveyor *surveyor, const Facet *facet, FacetEdge edge, Facet *neighbour)
{
    const Relief *relief = surveyor->relief;
    Facet *near = &surveyor->near_side, *far = &surveyor->far_side;
    facet_copy(relief, near, facet);
    Vec3 point = go_to_edge(surveyor, edge);
    edge = facet_edge(near, edge.number, edge.side);
    facet_copy(relief, far, near);
    step_over(relief, far, edge);
    for (int number = 0; number < relief->switch_count; number++)
        for (int side = 0; number != edge.number && side < EDGE_COUNT; side++)
            if (coincide(edge, facet_edge(near, number, side)))
                step_over(relief, far, facet_edge(near, number, side));
    survey_at(surveyor, far, point);
    for (int number = edge.number + 1; number < relief->switch_count; number++)
        if (is_upset(surveyor, number))
            take_true_piece(surveyor, far, number, point);
    facet_copy(relief, neighbour, far);
    if (vec3_largest(vec3_sub(point, surveyor->position)) > 0)
        facet_survey(surveyor, neighbour);
    return judge_joint(surveyor, edge);
}
