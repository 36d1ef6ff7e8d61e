#include "model/plan.h"

#include "base/number.h"
#include "base/order.h"
#include "model/crowd.h"

#include <float.h>
#include <stdlib.h>

static const double MOST_STEPS = 1e12;

/* The first convergent of dt's continued fraction that rounds to dt. */
static void find_fraction(Plan *plan)
{
    double rest = plan->dt, numerators[2] = {0, 1}, denominators[2] = {1, 0};
    plan->numerator = plan->dt;
    plan->denominator = 1;
    while (numerators[1] < 1e9 && denominators[1] < 1e15 && isfinite(rest)) {
        double whole = floor(rest);
        double numerator = whole * numerators[1] + numerators[0];
        double denominator = whole * denominators[1] + denominators[0];
        if (numerator / denominator == plan->dt) {
            plan->numerator = numerator;
            plan->denominator = denominator;
            return;
        }
        numerators[0] = numerators[1];
        numerators[1] = numerator;
        denominators[0] = denominators[1];
        denominators[1] = denominator;
        rest = 1 / (rest - whole);
    }
}

static bool is_whole(double steps)
{
    return fabs(steps - round(steps)) <= 1e-9 * steps;
}

static bool count_steps(const Model *model, const double *record, Plan *plan, Error *error)
{
    double steps, subdivision = (double)model->subdivision;
    double end = INFINITY;
    if (model->steps != NODE_ABSENT) {
        steps = scene_evaluate(&model->scene, model->steps, record) * subdivision;
    } else {
        double duration = scene_evaluate(&model->scene, model->duration, record);
        double exact = duration / (plan->dt * subdivision);
        steps = (is_whole(exact) ? round(exact) : ceil(exact)) * subdivision;
        if (model->integrator->is_continuous && !is_whole(exact)) {
            exact *= subdivision;
            steps = is_whole(exact) ? round(exact) : ceil(exact);
            end = duration;
        }
    }
    if (!(steps <= MOST_STEPS))
        return FAIL_INPUT(
            error, "%s: %s steps are more than the limit of 10^12; raise dt or shorten the run",
            model->steps == NODE_ABSENT ? "duration" : "steps", number_text(steps).text);
    plan->steps = (int64_t)steps;
    plan_end_on_a_whole_step(plan);
    plan->end = isfinite(end) ? end : plan->end;
    return isfinite(plan->end) || FAIL_INPUT(error, "dt: the run's last time is too large");
}

static int compare_bursts(const void *a, const void *b)
{
    return ORDER_OF(((const PlannedBurst *)a)->time, ((const PlannedBurst *)b)->time);
}

static PlannedEmitter plan_emitter(Arena *arena, const Scene *scene, const Emitter *emitter,
                                   const double *record)
{
    PlannedEmitter planned = {.from = scene_evaluate(scene, emitter->from, record),
                              .until = scene_evaluate(scene, emitter->until, record)};
    if (emitter->rate != NODE_ABSENT)
        planned.rate = scene_evaluate(scene, emitter->rate, record);
    FOR_EACH (burst, emitter->bursts) {
        PlannedBurst next = {scene_evaluate(scene, burst->time, record),
                             (int64_t)scene_evaluate(scene, burst->count, record)};
        if (next.count)
            LIST_PUSH(arena, planned.bursts, next);
    }
    if (planned.bursts.count)
        qsort(planned.bursts.items, planned.bursts.count, sizeof *planned.bursts.items,
              compare_bursts);
    return planned;
}

static bool count_bodies(Arena *arena, const Model *model, const double *record, Plan *plan,
                         Error *error)
{
    plan->counts = ARENA_NEW(arena, int64_t, model->groups.count);
    for (int index = 0; index < model->groups.count; index++) {
        const Group *group = &model->groups.items[index];
        if (group->emitter) {
            PlannedEmitter emitter = plan_emitter(arena, &model->scene, group->emitter, record);
            emitter.group = index;
            LIST_PUSH(arena, plan->emitters, emitter);
        } else {
            plan->counts[index] = (int64_t)scene_evaluate(&model->scene, group->count, record);
            if (plan->listed_count <= MOST_BODIES_ALIVE) /* The sum could overflow. */
                plan->listed_count += plan->counts[index];
        }
    }
    return plan->listed_count || plan->emitters.count ||
           FAIL_INPUT(error, "bodies: every count is 0, and a scenario needs at least one body");
}

bool plan_make(Arena *arena, const Model *model, Run run, Plan *plan, Error *error)
{
    const Scene *scene = &model->scene;
    double *record = ARENA_NEW(arena, double, model->field_count);
    model_bind(model, run, record);
    for (int index = 0; model->plan_varies && index < model->birth_checks.count; index++) {
        const Requirement *check = &model->birth_checks.items[index];
        if (!graph_reads(scene->graph, check->holds, ~(Traits)TRAIT_RUN) &&
            scene_evaluate(scene, check->holds, record) != 1)
            return scene_describe_breach(scene, check, record, error);
    }
    *plan = (Plan){.dt = scene_evaluate(scene, model->dt, record),
                   .tolerance = scene_evaluate(scene, model->tolerance, record),
                   .every = (int64_t)scene_evaluate(scene, model->every, record)};
    find_fraction(plan);
    return count_steps(model, record, plan, error) &&
           count_bodies(arena, model, record, plan, error) &&
           crowd_check(arena, model, plan, error);
}

double plan_snap(const Plan *plan, double time)
{
    double steps = round(time / plan->dt), rounding = 8 * DBL_EPSILON * time;
    if (isfinite(time) && fabs(plan->end - time) <= rounding)
        return plan->end;
    if (!(steps <= (double)plan->steps))
        return time;
    double row_time = plan_time(plan, (int64_t)steps);
    return fabs(row_time - time) <= rounding ? row_time : time;
}

int64_t plan_step_holding(const Plan *plan, double time)
{
    if (!(time <= plan->end))
        return plan->steps + 1;
    int64_t step = (int64_t)(time / plan->dt);
    while (plan_time(plan, step) < time)
        step++;
    return step;
}

void plan_abridge(Plan *plan, double time)
{
    int64_t steps = plan_step_holding(plan, time) + 2;
    if (steps >= plan->steps)
        return;
    plan->steps = steps;
    plan->is_abridged = true;
    plan_end_on_a_whole_step(plan);
}
