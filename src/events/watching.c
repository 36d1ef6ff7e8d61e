/* The watches in an instant: each change of their values may be an event. */
#include "events/rules.h"

/* An outcome of the forces means nothing until the supports have been chosen. */
static bool is_late(const Instant *instant, const Watch *watch)
{
    return graph_reads(instant->world->scene->graph, watch->value, TRAIT_OUTCOME);
}

static bool is_news(const Instant *instant, const Watch *watch, EventKind kind)
{
    if (kind == EVENT_NONE || instant->is_silent[is_late(instant, watch)])
        return watch->fires_at_start && kind == EVENT_OWN;
    /* A condition that turns true straight after birth still fires, and a body that starts on a
     * region's face enters it. */
    if (instant->occasion == OCCASION_BIRTH)
        return kind == EVENT_OWN || kind == EVENT_ENTER;
    return kind != EVENT_APEX || !(instant->has_jumped || instant->jolt.has_jumped);
}

/* Whether a body that has stopped rising starts to fall. One that creeps up to a balance has a
 * speed and an acceleration that are both no more than error. */
static bool starts_to_fall(Instant *instant)
{
    Point here = probe_point(instant->probe);
    View view = probe_look(instant->probe);
    Vec3 gravity = vec3_load(tile_root_vectors(view.tile, ROOT_GRAVITY), view.lane);
    if (instant->probe->record[FIELD_MODE] != MODE_FREE && vec3_largest(here.velocity) == 0 &&
        vec3_length(vec3_load(view.tile->load, view.lane)) <= view.tile->hold[view.lane])
        return false;
    return vec3_dot(here.acceleration, gravity) > GENTLEST_FALL * vec3_dot(gravity, gravity);
}

static bool report_breach(Instant *instant, const Watch *watch)
{
    const Scene *scene = instant->world->scene;
    scene_describe_breach(scene, &scene->requirements.items[watch->detail],
                          instant_keep_before(instant), &instant->error);
    instant->error.kind = instant->occasion == OCCASION_BIRTH ? ERROR_INPUT : ERROR_SIMULATION;
    return instant->has_ended = true;
}

static bool update_watch(Instant *instant, const Watch *watch, double value)
{
    double remembered = instant->probe->record[watch->field];
    if (watch->fall == EVENT_BREACH && value != 1)
        return report_breach(instant, watch);
    if (isnan(value) && watch->rise == EVENT_OWN) {
        INSTANT_FAIL(instant, "%s has no value", watch->place);
        return true;
    }
    if (value == remembered || isnan(value) || sliding_replaces(instant, watch))
        return false;
    EventKind kind = value != 0 ? watch->rise : watch->fall;
    bool is_told = is_news(instant, watch, kind);
    if (is_told && kind == EVENT_APEX && remembered == APEX_RISING && !starts_to_fall(instant)) {
        probe_set(instant->probe, watch->field, APEX_STALLED);
        return true;
    }
    probe_set(instant->probe, watch->field, value);
    if (is_told && instant_raise(instant, kind, watch->detail, NULL) && !instant->has_ended) {
        instant->may_turn = sliding_note_jump(instant);
        sliding_try_limits(instant, instant->last_fired = watch);
    }
    return true;
}

/* All are judged on one evaluation, so that one event's effect hides no other at this instant,
 * not even by stopping the body. */
bool watching_update(Instant *instant, bool late)
{
    const World *world = instant->world;
    bool changed = false, has_stopped = false;
    for (int index = 0; index < world->watches.count; index++)
        instant->watch_values[index] = probe_root(instant->probe, world->watches.items[index].root);
    for (int index = 0; index < world->watches.count && instant->error.kind == ERROR_NONE;
         index++) {
        const Watch *watch = world->watches.items[index].watch;
        double value = instant->watch_values[index];
        if (world->reads_outcomes && is_late(instant, watch) != late)
            continue;
        has_stopped |= instant->has_ended;
        instant->has_ended = false;
        if (!has_stopped || (watch->fall != EVENT_BREACH && !isnan(value)))
            changed |= update_watch(instant, watch, value);
    }
    instant->has_ended |= has_stopped;
    instant->is_silent[late] = false;
    return changed;
}

bool watching_raise_due(Instant *instant)
{
    const double *record = instant->probe->record;
    const Watch *first = NULL;
    FOR_EACH (own, instant->world->watches) {
        double due = own->watch->due_field ? record[own->watch->due_field] : 0;
        if (due != 0 && due <= record[FIELD_TIME] && (!first || due < record[first->due_field]))
            first = own->watch;
    }
    if (first && instant_raise(instant, EVENT_DUE, first->detail, NULL) && !instant->has_ended)
        instant->may_turn = sliding_note_jump(instant);
    return first != NULL;
}

static void update_watches(Instant *instant)
{
    watching_update(instant, false);
    if (instant->world->reads_outcomes && !instant->has_ended)
        watching_update(instant, true);
}

static void force_equalities(Instant *instant, double value)
{
    FOR_EACH (own, instant->world->equalities)
        probe_set(instant->probe, own->equality->field, value);
}

/* After a plain step, the equalities turn true in the order in which they held on the way. The
 * first `next` arrivals have had their turn. */
void watching_replay(Instant *instant, size_t next)
{
    Buffer found = arrivals_find(instant);
    const Arrival *arrivals = (const Arrival *)found.bytes;
    size_t count = found.size / sizeof(Arrival);
    bool is_true = false;
    FOR_EACH (own, instant->world->equalities)
        is_true |= instant->probe->record[own->equality->sign_field] == 0;
    for (; next < count && !instant->has_ended; is_true = true) {
        force_equalities(instant, -1);
        if (is_true)
            update_watches(instant);
        double moment = arrivals[next].share;
        while (next < count && arrivals[next].share <= moment + ARRIVAL_PROBE)
            probe_set(instant->probe, arrivals[next++].field, 1);
        if (!instant->has_ended)
            update_watches(instant);
    }
    force_equalities(instant, 0);
    buffer_free(&found);
}

/* A plain body's state is as it is. Only its age, t - birth, has rounding to allow for. */
void watching_reach_last_age(Instant *instant)
{
    double birth = instant->probe->record[FIELD_BIRTH], time = instant->probe->record[FIELD_TIME];
    if (birth == 0 || birth == time)
        return;
    Buffer done = arrivals_find(instant);
    probe_set(instant->probe, FIELD_BIRTH, birth - ROUNDING / 4 * time);
    watching_replay(instant, done.size / sizeof(Arrival));
    buffer_free(&done);
    update_watches(instant);
    probe_set(instant->probe, FIELD_BIRTH, birth);
}
