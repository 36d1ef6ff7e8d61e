#include "model/crowd.h"

#include "base/number.h"
#include "base/order.h"

#include <stdlib.h>

/* The bodies surely alive are piecewise linear in time: they jump, and their growth changes. */
typedef struct {
    double time, jump, growth;
    int group;
} Turn;

typedef struct {
    Arena *arena;
    bool may_stop_early;
    LIST(Turn) turns;
} Crowd;

static double sure_lifetime(const Crowd *crowd, const Group *group)
{
    return crowd->may_stop_early ? 0 : group->least_lifetime;
}

static void add_batch(Crowd *crowd, int group, double time, double count, double lifetime)
{
    double end = greater(time + lifetime, nextafter(time, INFINITY));
    LIST_PUSH(crowd->arena, crowd->turns, (Turn){time, count, 0, group});
    LIST_PUSH(crowd->arena, crowd->turns, (Turn){end, -count, 0, group});
}

static void add_stream(Crowd *crowd, const PlannedEmitter *emitter, double lifetime)
{
    const double times[] = {emitter->from, emitter->until, emitter->from + lifetime,
                            emitter->until + lifetime};
    static const double signs[] = {1, -1, -1, 1};
    for (int index = 0; index < 4 && emitter->from < emitter->until; index++)
        LIST_PUSH(crowd->arena, crowd->turns,
                  (Turn){times[index], 0, signs[index] * emitter->rate, emitter->group});
}

/* At one time, endings come before births. */
static int compare_turns(const void *left, const void *right)
{
    const Turn *a = left, *b = right;
    if (a->time != b->time)
        return ORDER_OF(a->time, b->time);
    return a->jump != b->jump ? ORDER_OF(a->jump, b->jump) : ORDER_OF(a->group, b->group);
}

static bool follow_turns(const Crowd *crowd, const Model *model, double end, Error *error)
{
    double time = 0, alive = 0, growth = 0;
    int culprit = 0, growing = 0;
    for (int index = 0; index <= crowd->turns.count && floor(alive) <= MOST_BODIES_ALIVE; index++) {
        bool is_last = index == crowd->turns.count || crowd->turns.items[index].time > end;
        Turn turn = is_last ? (Turn){.time = end} : crowd->turns.items[index];
        alive += growth * (turn.time - time);
        time = turn.time;
        culprit = growing;
        if (is_last || floor(alive) > MOST_BODIES_ALIVE)
            break;
        alive += turn.jump;
        growth += turn.growth;
        culprit = turn.group;
        growing = turn.growth > 0 ? turn.group : growing;
    }
    const Group *group = &model->groups.items[culprit];
    return !(floor(alive) > MOST_BODIES_ALIVE) ||
           FAIL_INPUT(error,
                      "\"%s\" would bring the bodies alive at once to %s, more than the limit of "
                      "20 million; %s",
                      group->name, number_text(floor(alive)).text,
                      group->emitter ? "lower its rate, bursts or lifetime" : "lower its count");
}

/* The bodies born in one step are held together, however soon they end. */
static bool check_births_in_a_step(const Model *model, const Plan *plan, Error *error)
{
    FOR_EACH (emitter, plan->emitters) {
        double span = lesser(plan->dt, lesser(emitter->until, plan->end) - emitter->from);
        double births = floor(emitter->rate * span);
        if (births > MOST_BODIES_ALIVE)
            return FAIL_INPUT(error,
                              "\"%s\" would emit %s bodies in one step, more than the limit of 20 "
                              "million; lower its rate or dt",
                              model->groups.items[emitter->group].name, number_text(births).text);
    }
    return true;
}

bool crowd_check(Arena *arena, const Model *model, const Plan *plan, Error *error)
{
    if (!plan->emitters.count && plan->listed_count <= MOST_BODIES_ALIVE)
        return true;
    Crowd crowd = {.arena = arena};
    const Group *groups = model->groups.items;
    FOR_EACH (trigger, model->triggers)
        crowd.may_stop_early |= trigger->stops;
    for (int group = 0; group < model->groups.count; group++)
        add_batch(&crowd, group, 0, (double)plan->counts[group],
                  sure_lifetime(&crowd, &groups[group]));
    FOR_EACH (emitter, plan->emitters) {
        double lifetime = sure_lifetime(&crowd, &groups[emitter->group]);
        add_stream(&crowd, emitter, lifetime);
        FOR_EACH (burst, emitter->bursts)
            add_batch(&crowd, emitter->group, burst->time, (double)burst->count, lifetime);
    }
    if (crowd.turns.count)
        qsort(crowd.turns.items, crowd.turns.count, sizeof(Turn), compare_turns);
    return follow_turns(&crowd, model, plan->end, error) &&
           check_births_in_a_step(model, plan, error);
}
