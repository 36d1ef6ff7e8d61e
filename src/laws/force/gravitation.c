/* Newton's law of gravitation between bodies: a = G M / d^2 towards each source. */
#include "formula/parser.h"
#include "laws/force.h"

typedef struct {
    Node constant, min_distance, max_distance;
} Gravitation;

static const Key keys[] = {
    {KEY_OF(Gravitation, constant), .unit = "m^3/(kg s^2)", .fallback = "6.6743e-11",
     .help = "G. A negative one repels."},
    {KEY_OF(Gravitation, min_distance), .range = RANGE_NOT_NEGATIVE, .unit = "m", .fallback = "0",
     .help = "Nearer than this, the pull grows no stronger."},
    {KEY_OF(Gravitation, max_distance), .range = RANGE_POSITIVE, .unit = "m",
     .fallback = "unlimited", .help = "Farther than this, the pull grows no weaker."},
    {KEY_OF_SOURCES},
    {0},
};

static bool check(Scene *scene, Force *force, Error *error)
{
    FOR_EACH (value, force->values)
        if (interaction_reads(scene, *value, READS_DISTANCE) ||
            interaction_reads(scene, *value, READS_RATE))
            return FAIL_INPUT(error,
                              "%s: its values cannot depend on the distance; for another law, use "
                              "a \"pair\" force",
                              force->place);
    return true;
}

static Pairing pairing(Scene *scene, const Force *force)
{
    Graph *graph = scene->graph;
    Gravitation given = *FORCE_KEYS(force, Gravitation);
    Node d = pair_input(graph, PAIR_DISTANCE), mass = scene->body.mass;
    Node strength = node_multiply(graph, given.constant, pair_other(scene, mass));
    Node clamped = force_clamp_distance(graph, d, given.min_distance, given.max_distance);
    Node potential = force_inverse_square_potential(graph, strength, d, clamped);
    return (Pairing){FORMULA(graph, "strength / clamped^2", strength, clamped),
                     node_multiply(graph, mass, potential), .cutoff = NODE_ABSENT};
}

const ForceLaw law_of_gravitation = {
    {"gravitation", "An acceleration of constant * other.mass / distance^2 towards each source.",
     .keys = keys},
    .prepare = check,
    .pairing = pairing,
    .needs_gravity = true,
};
