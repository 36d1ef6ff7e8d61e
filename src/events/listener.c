/* What an instant tells the outside: its events, and why a motion cannot be computed. */
#include "dynamics/dynamics.h"
#include "events/rules.h"

#include <string.h>

const double *instant_keep_before(Instant *instant)
{
    memcpy(instant->before, instant->probe->record, instant->world->field_count * sizeof(double));
    FOR_EACH (outcome, instant->world->scene->outcomes) {
        View view = probe_look(instant->probe);
        for (int part = 0; part < outcome_size(outcome->input); part++)
            instant->before[outcome->field + part] =
                view.tile->columns[outcome->field + part][view.lane];
    }
    world_weigh(instant->world, instant->before);
    return instant->before;
}

bool instant_raise(Instant *instant, EventKind kind, int detail, const double *before)
{
    if (instant->has_ended)
        return true;
    if (!before)
        before = instant_keep_before(instant);
    if (kind >= EVENT_IMPACT && kind <= EVENT_LIFT_OFF)
        detail = scene_public_surface(instant->world->scene, detail);
    Reply reply = instant->listener.hear(instant->listener.context, instant, kind, detail, before);
    if (reply != REPLY_NONE)
        probe_forget(instant->probe);
    instant->has_ended = reply == REPLY_ENDED;
    instant->has_note |= reply != REPLY_NONE;
    return reply > REPLY_NOTED;
}

void instant_book_impact(Instant *instant, Vec3 before)
{
    const Scene *scene = instant->world->scene;
    int field = scene->impact_work_field;
    if (!field)
        return;
    Probe *probe = instant->probe;
    Vec3 after = probe_velocity(probe);
    double gain = vec3_dot(vec3_sub(after, before), vec3_add(after, before)) / 2;
    probe_hold(probe, field, probe->record[field] + probe_root(probe, ROOT_MASS) * gain);
}

/* The force that accelerates the tile's first lane most, and by how much. Infinity stands for NaN
 * too. */
static const Force *largest_force(Tile *tile, double *largest)
{
    const Force *found = NULL;
    *largest = 0;
    FOR_EACH (own, tile->world->forces) {
        double parts[3];
        dynamics_isolate_force(tile, own, (Vec3s){parts, parts + 1, parts + 2});
        Vec3 acceleration = vec3_read(parts);
        double size = vec3_is_finite(acceleration) ? vec3_largest(acceleration) : INFINITY;
        if (size > *largest) {
            *largest = size;
            found = own->force;
        }
    }
    return found;
}

/* What is not finite in the tile's first lane, or NULL. */
static const char *culprit(Tile *tile)
{
    if (tile_is_scripted(tile, 0)) {
        bool is_finite = vec3_is_finite(vec3_load(tile_vectors(tile, FIELD_VELOCITY), 0)) &&
                         vec3_is_finite(vec3_load(tile_vectors(tile, FIELD_POSITION), 0));
        return is_finite ? NULL : "its path, or the path's velocity,";
    }
    if (!vec3_is_finite(vec3_load(tile_root_vectors(tile, ROOT_GRAVITY), 0)))
        return "gravity";
    if (!isfinite(tile_root(tile, ROOT_INVERSE_MASS)[0]))
        return "its mass, or one over it,";
    double size;
    const Force *force = largest_force(tile, &size);
    if (isinf(size))
        return force->place;
    return tile->has_grounded && !isfinite(tile->grip[0]) ? "the friction beneath it" : NULL;
}

void instant_explain_failure(Instant *instant, double reach, const char *cause)
{
    Point here = probe_point(instant->probe);
    for (int half = 0; half <= 2; half++) {
        Point ahead = half ? point_ahead(&here, half * reach / 2) : here;
        const char *name = culprit(probe_evaluate(instant->probe, &ahead, 1));
        if (name) {
            INSTANT_FAIL(instant, "%s is not a finite number", name);
            FOR_EACH (force, instant->world->kind.forces)
                FOR_EACH (value, (*force)->values)
                    if ((*force)->place == name && *value != NODE_ABSENT)
                        scene_explain_fences(instant->world->scene, *value, instant->probe->record,
                                             &instant->error);
            return;
        }
    }
    double size;
    const Force *force = largest_force(probe_evaluate(instant->probe, &here, 1), &size);
    INSTANT_FAIL(instant, "%s%s%s", cause, force ? "; the largest force is " : "",
                 force ? force->place : "");
}
