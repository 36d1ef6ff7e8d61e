#include "integrate/settle.h"

#include "dynamics/path.h"
#include "integrate/arrivals.h"
#include "integrate/collision.h"
#include "integrate/failure.h"
#include "integrate/pieces.h"

#include <float.h>
#include <stdlib.h>

enum { MOST_ROUNDS = 1000 };

typedef struct {
    Solo *solo;
    Occasion occasion;
    Margins guards;
    Mode announced;  /* The mode that the listener knows of. */
    bool is_silent;  /* The watches are taking their first values. */
    bool has_jumped; /* An impact or an event has set the velocity. */
    bool may_turn;   /* An event has just changed the body. */
    bool was_behind; /* The step ended behind a surface. */
} Settling;

/* Always true. */
static bool note_jump(Settling *settling)
{
    pieces_unpin(settling->solo);
    return settling->has_jumped = true;
}

static bool is_news(const Settling *settling, const Watch *watch, EventKind kind)
{
    if (kind == EVENT_NONE || settling->is_silent)
        return watch->fires_at_start && kind == EVENT_OWN;
    /* A condition that turns true straight after birth still fires, and a body that starts on a
     * region's face enters it. */
    if (settling->occasion == SETTLE_BIRTH)
        return kind == EVENT_OWN || kind == EVENT_ENTER;
    return kind != EVENT_APEX || !settling->has_jumped;
}

/* Whether a body that has stopped rising starts to fall. One that creeps up to a balance has a
 * speed and an acceleration that are both no more than error. */
static bool starts_to_fall(Solo *solo)
{
    const Tile *tile = solo->tile;
    Point here = solo_look(solo);
    Vec3 gravity = vec3_load(tile_root_vectors(tile, ROOT_GRAVITY), 0), down = vec3_unit(gravity);
    if (tile->has_grounded && vec3_largest(here.velocity) == 0 &&
        vec3_length(vec3_load(tile->load, 0)) <= tile->hold[0])
        return false;
    return vec3_dot(here.velocity, down) > SLOWEST_CLIMB ||
           vec3_dot(here.acceleration, down) > 1e-7 * vec3_length(gravity);
}

static bool update_watch(Settling *settling, const Watch *watch, double value)
{
    Solo *solo = settling->solo;
    const Scene *scene = solo->world->scene;
    double remembered = solo->record[watch->field];
    if (watch->fall == EVENT_BREACH && value != 1) {
        scene_describe_breach(scene, &scene->requirements.items[watch->detail], solo->record,
                              &solo->error);
        solo->error.kind = settling->occasion == SETTLE_BIRTH ? ERROR_INPUT : ERROR_SIMULATION;
        return solo->has_ended = true;
    }
    if (isnan(value) && watch->rise == EVENT_OWN) {
        SOLO_FAIL(solo, "%s has no value", watch->place);
        return true;
    }
    if (value == remembered || isnan(value))
        return false;
    EventKind kind = value != 0 ? watch->rise : watch->fall;
    bool is_told = is_news(settling, watch, kind);
    if (is_told && kind == EVENT_APEX && remembered == APEX_RISING && !starts_to_fall(solo)) {
        solo_set(solo, watch->field, APEX_STALLED);
        return true;
    }
    solo_set(solo, watch->field, value);
    if (is_told && solo_raise(solo, kind, watch->detail, NULL))
        settling->may_turn = note_jump(settling);
    return true;
}

/* All are judged on one evaluation, so that one event's effect hides no other at this instant,
 * not even by stopping the body. */
static bool update_watches(Settling *settling)
{
    Solo *solo = settling->solo;
    const Scene *scene = solo->world->scene;
    bool changed = false, has_stopped = false;
    if (scene->watches.count)
        solo_look(solo);
    for (int index = 0; index < scene->watches.count; index++)
        solo->watch_values[index] = tile_root(solo->tile, solo->world->watch_roots[index])[0];
    for (int index = 0; index < scene->watches.count && solo->error.kind == ERROR_NONE; index++) {
        const Watch *watch = &scene->watches.items[index];
        double value = solo->watch_values[index];
        has_stopped |= solo->has_ended;
        solo->has_ended = false;
        if (!has_stopped || (watch->fall != EVENT_BREACH && !isnan(value)))
            changed |= update_watch(settling, watch, value);
    }
    solo->has_ended |= has_stopped;
    settling->is_silent = false;
    return changed;
}

/* The arrivals of the plain step, in order. Release with buffer_free(). */
static Buffer find_arrivals(Solo *solo)
{
    Buffer found = {0};
    double start[FIELD_MASS] = {[FIELD_TIME] = solo->step_start.time};
    vec3_write(start + FIELD_POSITION, solo->step_start.position);
    vec3_write(start + FIELD_VELOCITY, solo->step_start.velocity);
    FOR_EACH (equality, solo->world->scene->equalities)
        if (!arrivals_find(equality, start, solo->record, solo->world->field_count, &found))
            SOLO_FAIL(solo, "%s changes too often in one step; try a smaller dt", equality->place);
    if (found.size)
        qsort(found.bytes, found.size / sizeof(Arrival), sizeof(Arrival), order_of_doubles);
    return found;
}

static void force_equalities(Solo *solo, double value)
{
    FOR_EACH (equality, solo->world->scene->equalities)
        solo_set(solo, equality->field, value);
}

/* After a plain step, the equalities turn true in the order in which they held on the way. The
 * first `skipped` arrivals have had their turn. */
static void replay_arrivals(Settling *settling, size_t skipped)
{
    Solo *solo = settling->solo;
    Buffer found = find_arrivals(solo);
    const Arrival *arrivals = (const Arrival *)found.bytes;
    bool is_true = false;
    FOR_EACH (equality, solo->world->scene->equalities)
        is_true |= solo->record[equality->sign_field] == 0;
    for (size_t next = skipped, count = found.size / sizeof(Arrival);
         next < count && !solo->has_ended; is_true = true) {
        force_equalities(solo, -1);
        if (is_true)
            update_watches(settling);
        double moment = arrivals[next].share;
        while (next < count && arrivals[next].share <= moment + ARRIVAL_PROBE)
            solo_set(solo, arrivals[next++].field, 1);
        if (!solo->has_ended)
            update_watches(settling);
    }
    force_equalities(solo, 0);
    buffer_free(&found);
}

static bool announce_mode(Settling *settling)
{
    Mode old = settling->announced, now = (Mode)settling->solo->record[FIELD_MODE];
    settling->announced = now;
    if (now == old || settling->occasion == SETTLE_BIRTH ||
        (now == MODE_SLIDING && old == MODE_FREE))
        return false;
    static const EventKind on_entering[] = {
        [MODE_FREE] = EVENT_LIFT_OFF, [MODE_SLIDING] = EVENT_SLIP, [MODE_STUCK] = EVENT_STICK};
    return solo_raise(settling->solo, on_entering[now], GROUND, NULL) && note_jump(settling);
}

/* A path is moved onto the ground while it is behind it. */
static bool clamp_path(Settling *settling)
{
    Solo *solo = settling->solo;
    int field = solo->world->scene->path_field + PATH_CLAMPED;
    Point points[2] = {solo_look(solo)};
    points[1] = point_ahead(points, 1e-7);
    solo_evaluate(solo, points, 2);
    const double *margins = solo->tile->margins[MARGIN_SURFACES + GROUND];
    if (!(margins[0] < 0 || (margins[0] == 0 && margins[1] < 0)))
        return false;
    bool lands = solo->record[field] == 0;
    const double *before = solo_keep_before(solo);
    solo_set(solo, field, lands);
    solo_look(solo);
    if (settling->occasion != SETTLE_BIRTH)
        solo_raise(solo, lands ? EVENT_IMPACT : EVENT_LIFT_OFF, GROUND, before);
    return note_jump(settling);
}

static bool has_surfaces(const Solo *solo)
{
    return solo->world->active.first < solo->world->first_guard_margin;
}

static bool meet_surfaces(Settling *settling)
{
    Solo *solo = settling->solo;
    if (!has_surfaces(solo))
        return false;
    if (path_is_followed(solo->world->scene, solo->record))
        return clamp_path(settling);
    /* A plain step that ends exactly on a surface has not struck it yet. */
    bool may_strike = solo_is_continuous(solo) || settling->was_behind;
    if (settling->occasion != SETTLE_BIRTH && may_strike && collision_rebound(solo))
        return note_jump(settling);
    return collision_choose_supports(solo);
}

/* Makes the first change that is due. Each can call for any of the others. */
static bool change_something(Settling *settling)
{
    Solo *solo = settling->solo;
    bool is_active = settling->occasion == SETTLE_BIRTH || settling->occasion == SETTLE_ALL;
    bool has_guards = settling->guards.first < settling->guards.end;
    if (has_guards && (pieces_follow(solo, settling->guards) ||
                       pieces_land(solo, settling->guards) || (is_active && pieces_pin(solo))))
        return true;
    bool may_turn = settling->may_turn;
    settling->may_turn = false;
    if (has_guards && may_turn && pieces_turn_back(solo, settling->guards))
        return true;
    if (update_watches(settling) || pieces_depart(solo, settling->guards) ||
        (is_active && meet_surfaces(settling)))
        return true;
    return (has_guards && pieces_anticipate(solo, settling->guards)) || announce_mode(settling);
}

static void stop_spent_slide(Solo *solo)
{
    if (!solo_is_continuous(solo) || solo->record[FIELD_MODE] != MODE_SLIDING)
        return;
    double speed = vec3_length(solo_look(solo).velocity);
    if (solo_has_crossed(solo, MARGIN_FRICTION, 0) && speed <= 4 * solo->world->stop_speed)
        solo_set_vector(solo, FIELD_VELOCITY, (Vec3){0});
}

static void change_all(Settling *settling)
{
    Solo *solo = settling->solo;
    for (int round = 0; !solo->has_ended && change_something(settling); round++)
        if (round == MOST_ROUNDS)
            failure_explain(solo, 0, "it chatters: its events set one another off without end");
}

static void settle_last(Settling *settling)
{
    Solo *solo = settling->solo;
    if (solo_is_continuous(solo)) {
        solo_survey(solo, settling->guards);
        bool has_arrived = pieces_arrive(solo, settling->guards);
        if (pieces_reach(solo, settling->guards) || has_arrived)
            change_all(settling);
        return;
    }
    /* A plain body's state is as it is. Only its age, t - birth, has rounding to allow for. */
    double birth = solo->record[FIELD_BIRTH];
    if (birth == 0 || birth == solo->record[FIELD_TIME])
        return;
    Buffer done = find_arrivals(solo);
    solo_set(solo, FIELD_BIRTH, birth - 4 * DBL_EPSILON * solo->record[FIELD_TIME]);
    replay_arrivals(settling, done.size / sizeof(Arrival));
    buffer_free(&done);
    update_watches(settling);
    solo_set(solo, FIELD_BIRTH, birth);
}

void settle(Solo *solo, Occasion occasion)
{
    const World *world = solo->world;
    Settling settling = {solo, occasion, world->passive, (Mode)solo->record[FIELD_MODE],
                         .is_silent = occasion == SETTLE_BIRTH};
    if (occasion != SETTLE_PASSIVE)
        settling.guards.first = world->first_guard_margin;
    if (occasion == SETTLE_LAST) {
        settle_last(&settling);
        return;
    }
    if (occasion != SETTLE_PASSIVE) {
        stop_spent_slide(solo);
        solo_aim(solo, (Vec3){0});
        if (path_is_followed(world->scene, solo->record))
            solo_look(solo); /* That puts a new body on its path. */
        else if (has_surfaces(solo))
            settling.was_behind = collision_place(solo);
        if (occasion == SETTLE_BIRTH && world->guards.all.count)
            solo_survey(solo, settling.guards);
        pieces_remember(solo);
    }
    pieces_arrive(solo, settling.guards);
    if (occasion == SETTLE_ALL)
        replay_arrivals(&settling, 0);
    change_all(&settling);
}
