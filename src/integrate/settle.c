#include "integrate/settle.h"

#include "integrate/collision.h"
#include "integrate/failure.h"
#include "integrate/pieces.h"
#include "physics/path.h"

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

static bool is_news(const Settling *settling, EventKind kind)
{
    if (kind == EVENT_NONE || settling->is_silent)
        return false;
    /* A condition that turns true straight after birth still fires. */
    if (settling->occasion == SETTLE_BIRTH)
        return kind == EVENT_OWN;
    return kind != EVENT_APEX || !settling->has_jumped;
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
    solo_set(solo, watch->field, value);
    EventKind kind = value != 0 ? watch->rise : watch->fall;
    if (is_news(settling, kind) && solo_raise(solo, kind, watch->detail, NULL))
        settling->may_turn = note_jump(settling);
    return true;
}

/* All are judged on one evaluation, so that one event's effect hides no other at this instant. */
static bool update_watches(Settling *settling)
{
    Solo *solo = settling->solo;
    const Scene *scene = solo->world->scene;
    bool changed = false;
    if (scene->watches.count)
        solo_look(solo);
    for (int index = 0; index < scene->watches.count && !solo->has_ended; index++)
        changed |= update_watch(settling, &scene->watches.items[index],
                                tile_root(solo->tile, solo->world->watch_roots[index])[0]);
    settling->is_silent = false;
    return changed;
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
    bool is_active = settling->occasion != SETTLE_PASSIVE;
    bool has_guards = settling->guards.first < settling->guards.end;
    if (has_guards && (pieces_follow(solo, settling->guards) || (is_active && pieces_pin(solo))))
        return true;
    bool may_turn = settling->may_turn;
    settling->may_turn = false;
    if (has_guards && may_turn && pieces_turn_back(solo, settling->guards))
        return true;
    if (update_watches(settling) || (is_active && meet_surfaces(settling)))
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

void settle(Solo *solo, Occasion occasion)
{
    const World *world = solo->world;
    Settling settling = {solo, occasion, world->passive, (Mode)solo->record[FIELD_MODE],
                         .is_silent = occasion == SETTLE_BIRTH};
    if (occasion != SETTLE_PASSIVE) {
        settling.guards.first = world->first_guard_margin;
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
    for (int round = 0; !solo->has_ended && change_something(&settling); round++)
        if (round == MOST_ROUNDS)
            failure_explain(solo, 0, "it chatters: its events set one another off without end");
}
