/* What a force is. To add one, write a file in force/ and add its row to forces.c. */
#pragma once

#include "base/keys.h"
#include "base/vec3.h"
#include "formula/scope.h"
#include "laws/interaction.h"

#include <assert.h>
#include <stddef.h>
#include <string.h>

/* What a law sees of a body. */
typedef struct {
    Vec3 position, velocity;
    double inverse_mass;
} Body;

typedef struct {
    Vec3 acceleration;
    double damping; /* For a drag, the rate at which it takes speed away (1/s). */
} Effect;

/* One force over one tile: after = before + weight * the law's acceleration. */
typedef struct ForcePass {
    int count;
    double *const *values;
    const double *weight; /* NULL for 1 in every lane. `damping` is then left unset. */
    const double *inverse_mass;
    Vec3s position, velocity, before, after;
    double *damping;
    double damping_limit;
} ForcePass;

typedef struct ForceLaw {
    KeyTable about;
    ForceKernel *kernel;
    bool reads_position;

    /* The rest is optional. `define` adds names for the keys with `is_late` to see. */
    bool (*define)(Scene *scene, Force *force, Scope *names, Error *error);
    /* Turns the values of the keys into those of the kernel. It runs once all forces are read,
     * in order of precedence: those with a region before those without, and the last first. */
    bool (*prepare)(Scene *scene, Force *force, Error *error);
    /* A law between bodies has this in place of a kernel. Its keys see the pair. */
    Pairing (*pairing)(Scene *scene, const Force *force);
    bool needs_gravity; /* The scenario must state its `gravity`: the default is rarely meant. */
} ForceLaw;

/* A law declares its values as a struct: of doubles and Vec3s if they go straight to its kernel, or
 * of Nodes and NodeVectors if they go to `prepare`. A force holds one node for each scalar of that
 * struct, and a slot is such a node's index. KEY_OF starts the row of the key that has a member's
 * name and fills it, so neither the order of the keys nor that of the members matters. */
#define KEY_OF(Values, member) KEY_AS(Values, member, KIND_OF(MEMBER(Values, member)))

/* The same for a flag or a choice. */
#define KEY_AS(Values, member, key_kind)                                                           \
    .name = #member, .kind = (key_kind), .slot = SLOT(Values, member),                             \
    .slot_count = sizeof(Values) / SLOT_SIZE(MEMBER(Values, member))

/* The last key of every law between bodies. */
#define KEY_OF_SOURCES                                                                             \
    .name = "sources", .kind = KEY_TEXTS,                                                          \
    .help = "The bodies that exert it. Left out, those that feel it."

#define MEMBER(Values, member) (((Values *)NULL)->member)
#define SLOT(Values, member) (offsetof(Values, member) / SLOT_SIZE(MEMBER(Values, member)))

/* For `define` and `prepare`: the force's values, as the struct of nodes that its keys fill. */
#define FORCE_KEYS(force, Values)                                                                  \
    (assert((force)->values.count * sizeof(Node) == sizeof(Values)),                               \
     (Values *)(force)->values.items)

/* For `prepare`: the Node or NodeVector from which a member of the kernel's struct is computed. */
#define FORCE_VALUE(force, Values, member)                                                         \
    (*AS_NODES(MEMBER(Values, member), (force)->values.items + SLOT(Values, member)))

/* clang-format off */
#define KIND_OF(value) \
    _Generic(value, Vec3: KEY_VECTOR, NodeVector: KEY_VECTOR, default: KEY_SCALAR)
#define SLOT_SIZE(value) \
    sizeof _Generic(value, double: 0.0, Vec3: 0.0, Node: (Node)0, NodeVector: (Node)0)
#define AS_NODES(value, nodes) _Generic(value, double: (nodes), Vec3: (NodeVector *)(nodes))
/* clang-format on */

/* The slot of a key that the law has. A law with `prepare` has replaced those values by others. */
int force_slot(const ForceLaw *law, const char *name);

/* Its kernel's one value is the planet's spin. An Earth brings this force with it. */
extern const ForceLaw law_of_coriolis;

/* NULL past the last. */
const ForceLaw *force_law(int index);

/* For KEY_CHOICE. */
const KeyTable *force_choice(int index);

/* The kernels of a law whose first three values are the acceleration itself, or the force. */
ForceKernel force_add_acceleration, force_add_force;

/* For an inverse-square law: the distance `d` held to its limits, and the potential of the
 * acceleration strength / clamped^2. */
Node force_clamp_distance(Graph *graph, Node d, Node min_distance, Node max_distance);
Node force_inverse_square_potential(Graph *graph, Node strength, Node d, Node clamped);

/* For `prepare`: replaces the force's values by one vector. */
static inline void force_set_vector(Graph *graph, Force *force, NodeVector vector)
{
    force->values = (NodeList){arena_copy(graph->arena, vector.axes, 3, sizeof(Node)), 3};
}

/* `count` values, all NODE_ABSENT. */
static inline NodeList force_blank_values(Graph *graph, int count)
{
    NodeList values = {ARENA_NEW(graph->arena, Node, count), count};
    FOR_EACH (value, values)
        *value = NODE_ABSENT;
    return values;
}

/* Defines the kernel `name` from `Effect law(Values, Body)`. `Values` is a struct of doubles and
 * Vec3s. Whether each is a constant, differs between bodies or is a formula, it arrives as a
 * column. Where the weight is 0 the law may give anything. */
#define FORCE_KERNEL(name, Values, law)                                                            \
    LANE_INLINE bool name##_loop(const ForcePass *shared, bool is_weighted)                        \
    {                                                                                              \
        enum { VALUE_COUNT = sizeof(Values) / sizeof(double) };                                    \
        const ForcePass pass = *shared;                                                            \
        const double *columns[VALUE_COUNT];                                                        \
        memcpy((void *)columns, pass.values, sizeof columns);                                      \
        LaneFlag overshoots = 0;                                                                   \
        FOR_LANES (lane, pass.count) {                                                             \
            union {                                                                                \
                double numbers[VALUE_COUNT];                                                       \
                Values values;                                                                     \
            } loaded;                                                                              \
            _Pragma("GCC unroll 16") for (int index = 0; index < VALUE_COUNT; index++)             \
                loaded.numbers[index] = columns[index][lane];                                      \
            Effect found = law(loaded.values, force_body(&pass, lane));                            \
            overshoots |= force_add(&pass, lane, found, is_weighted);                              \
        }                                                                                          \
        return overshoots;                                                                         \
    }                                                                                              \
    VECTORISED static bool name##_lanes(const ForcePass *pass)                                     \
    {                                                                                              \
        return pass->weight ? name##_loop(pass, true) : name##_loop(pass, false);                  \
    }                                                                                              \
    static bool name(const ForcePass *pass)                                                        \
    {                                                                                              \
        return name##_lanes(pass);                                                                 \
    }

LANE_INLINE Body force_body(const ForcePass *pass, int64_t lane)
{
    return (Body){vec3_load(pass->position, lane), vec3_load(pass->velocity, lane),
                  pass->inverse_mass[lane]};
}

LANE_INLINE LaneFlag force_add(const ForcePass *pass, int64_t lane, Effect effect, bool is_weighted)
{
    double weight = is_weighted ? pass->weight[lane] : 1, damping = effect.damping * weight;
    Vec3 before = vec3_load(pass->before, lane);
    Vec3 after = vec3_add_scaled(before, effect.acceleration, weight);
    vec3_store(pass->after, lane, vec3_select(weight != 0, after, before));
    if (is_weighted)
        pass->damping[lane] = damping;
    return damping >= pass->damping_limit;
}
