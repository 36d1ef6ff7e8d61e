/* A body on its rail: it sets off, stalls, or leaves. */
#include "dynamics/railing.h"
#include "events/rules.h"
#include "laws/rail.h"

static double margin_of(Instant *instant, int margin)
{
    return probe_margin(instant->probe, instant->world->rail_margin + margin);
}

/* The rail takes up any velocity across it, and the ratchet any backwards. */
static bool keep_forward_velocity(Probe *probe, Vec3 direction)
{
    Vec3 velocity = probe_velocity(probe);
    Vec3 kept = vec3_scale(direction, greater(0, vec3_dot(velocity, direction)));
    if (vec3_largest(vec3_sub(velocity, kept)) <= NEAR_BANDS * BAND * vec3_largest(kept))
        return false;
    probe_set_vector(probe, FIELD_VELOCITY, vec3_add(kept, (Vec3){0})); /* No -0. */
    return true;
}

bool ratchet_update(Instant *instant)
{
    Probe *probe = instant->probe;
    const Scene *scene = instant->world->scene;
    if (!rail_holds(scene, probe->record))
        return false;
    if (keep_forward_velocity(probe, vec3_read(probe->record + scene->rail_field + RAIL_DIRECTION)))
        return true;
    int field = scene->rail_field + RAIL_STATE;
    double earlier = probe->record[field];
    bool moves = vec3_largest(probe_velocity(probe)) > 0;
    if (!moves) {
        probe_set(probe, field, RAIL_HELD);
        moves = margin_of(instant, RAIL_MARGIN_RATCHET) <= 0;
    }
    probe_set(probe, field, moves ? RAIL_MOVING : RAIL_HELD);
    return probe->record[field] != earlier;
}

bool ratchet_lets_go(Instant *instant)
{
    const Scene *scene = instant->world->scene;
    if (!rail_holds(scene, instant->probe->record) ||
        !(margin_of(instant, RAIL_MARGIN_TRAVEL) <= 0))
        return false;
    const double *before = instant_keep_before(instant);
    probe_set(instant->probe, scene->rail_field + RAIL_STATE, RAIL_OFF);
    instant->has_facets = false;
    instant->has_jumped |= instant_raise(instant, EVENT_RAIL_EXIT, 0, before);
    return true;
}
