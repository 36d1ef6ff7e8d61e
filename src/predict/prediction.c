#include "predict/prediction.h"

#include "laws/interaction.h"
#include "predict/leg.h"

static bool require_plain_bodies(const Model *model, Error *error)
{
    if (model->scene.earth)
        return FAIL_INPUT(error, "motion over a round \"earth\" has no closed form");
    if (model->scene.interactions->bonds.count)
        return FAIL_INPUT(
            error,
            "links, and bodies that act on one another or read one another, have no closed form");
    FOR_EACH (group, model->groups) {
        if (group->emitter)
            return FAIL_INPUT(error, "the emitter \"%s\" has no closed form", group->name);
        if (group->is_fixed)
            return FAIL_INPUT(error, "the fixed body \"%s\" is not predicted", group->name);
        if (group->is_scripted)
            return FAIL_INPUT(error, "the path of \"%s\" has no closed form", group->name);
        if (group->laws.of[MEASURE_RADIUS] || group->laws.of[MEASURE_AREA] ||
            group->laws.of[MEASURE_VOLUME])
            return FAIL_INPUT(error,
                              "the varying radius, area or volume of \"%s\" is not predicted",
                              group->name);
        if (group->has_rail)
            return FAIL_INPUT(error, "the rail of \"%s\" is not predicted", group->name);
        if (group->is_solid)
            return FAIL_INPUT(error, "the solid body \"%s\" is not predicted", group->name);
    }
    if (model->scene.relief)
        return FAIL_INPUT(error, "motion over a curved ground.height has no closed form");
    FOR_EACH (surface, model->scene.surfaces)
        if (surface >= model->scene.surfaces.items + FIRST_WALL && surface_is_rough(surface))
            return FAIL_INPUT(error, "the friction of the wall \"%s\" is not predicted",
                              surface->name);
    FOR_EACH (trigger, model->triggers)
        if (trigger_acts(trigger))
            return FAIL_INPUT(error, "the event \"%s\" has no closed form, as it has \"%s\"",
                              trigger->name, trigger->stops ? "stop" : "set");
    return true;
}

static Terrain read_terrain(Arena *arena, const Model *model)
{
    const Scene *scene = &model->scene;
    double *record = ARENA_NEW(arena, double, model->field_count);
    model_bind(model, (Run){0}, record);
    Terrain terrain = {0};
    for (int index = !scene->has_ground; index < scene->surfaces.count; index++) {
        const Surface *surface = &scene->surfaces.items[index];
        double normal[3];
        FOR_AXES (axis)
            normal[axis] = scene_evaluate(scene, surface->plane.normal.axes[axis], record);
        LIST_PUSH(arena, terrain.barriers,
                  (Barrier){surface->name, vec3_read(normal),
                            scene_evaluate(scene, surface->offset, record)});
    }
    terrain.ground = scene->has_ground ? terrain.barriers.items : NULL;
    return terrain;
}

static bool start_recurrence(const Prediction *prediction, PredictedBody *body, const Loads *loads,
                             Kinematics start, Error *error)
{
    body->motion.loads = *loads;
    Leg *leg = &body->motion.leg;
    *leg = (Leg){.start = start, .push = loads->push, .damping = loads->damping};
    FOR_EACH (barrier, prediction->terrain.barriers) {
        for (int64_t step = 1; step <= body->last_step; step++) {
            Vec3 position = recurrence_state(leg, prediction->plan.dt, step).position;
            if (barrier_gap(barrier, position) <= 0)
                return FAIL_INPUT(error, "contact with \"%s\" has no discrete closed form",
                                  barrier->name);
        }
    }
    return true;
}

static bool start_body(const Prediction *prediction, LoadReader *reader, PredictedBody *body,
                       Error *error)
{
    const Model *model = prediction->model;
    const Plan *plan = &prediction->plan;
    double *record = body->record;
    Loads loads;
    model_bind(model, (Run){0}, record);
    record[FIELD_GROUP] = body->group;
    record[FIELD_INDEX] = (double)body->index;
    if (!model_start_body(model, record, error) || !loads_read(reader, record, &loads, error))
        return false;
    double end = lesser(plan_snap(plan, record[FIELD_END]), plan->end);
    body->last_step = plan_step_holding(plan, end);
    /* A plain integrator ends a lifetime on a row. */
    bool ends_exactly = model->integrator->is_continuous && !prediction->is_discrete;
    body->end_time = ends_exactly ? end : plan_time(plan, body->last_step);
    Kinematics start = {vec3_read(record + FIELD_POSITION), vec3_read(record + FIELD_VELOCITY)};
    return prediction->is_discrete ? start_recurrence(prediction, body, &loads, start, error)
                                   : motion_start(&body->motion, &prediction->terrain, &loads,
                                                  start, body->end_time, error);
}

static bool start_bodies(Arena *arena, Prediction *prediction, LoadReader *reader, Error *error)
{
    const Model *model = prediction->model;
    int record_size = model->field_count - OUTCOME_ACCELERATION;
    PredictedBody *body = prediction->bodies =
        ARENA_NEW(arena, PredictedBody, prediction->plan.listed_count);
    prediction->first_bodies = ARENA_NEW(arena, int64_t, model->groups.count);
    for (int group = 0; group < model->groups.count; group++) {
        prediction->first_bodies[group] = body - prediction->bodies;
        for (int64_t index = 0; index < prediction->plan.counts[group]; index++, body++) {
            *body = (PredictedBody){.group = group, .index = index};
            body->record = ARENA_NEW(arena, double, record_size) - OUTCOME_ACCELERATION;
            if (!start_body(prediction, reader, body, error))
                return prediction_blame(prediction, body, error);
        }
    }
    return true;
}

bool prediction_blame(const Prediction *prediction, const PredictedBody *body, Error *error)
{
    Buffer name = {0};
    const Group *group = &prediction->model->groups.items[body->group];
    error_prefix(error, "body \"%.200s\"", group_body_name(group, body->index, &name));
    buffer_free(&name);
    return false;
}

Prediction *prediction_create(Arena *arena, const Model *model, bool is_discrete, Error *error)
{
    Prediction *prediction = ARENA_NEW(arena, Prediction, 1);
    *prediction = (Prediction){
        .model = model, .is_discrete = is_discrete, .terrain = read_terrain(arena, model)};
    if (!require_plain_bodies(model, error) ||
        !plan_make(arena, model, (Run){0}, &prediction->plan, error))
        return NULL;
    if (is_discrete)
        plan_end_on_a_whole_step(&prediction->plan);
    LoadReader *reader = loads_reader_create(arena, model, is_discrete, error);
    return reader && start_bodies(arena, prediction, reader, error) ? prediction : NULL;
}

Kinematics prediction_state(const Prediction *prediction, PredictedBody *body, int64_t step)
{
    Motion *motion = &body->motion;
    double *record = body->record;
    double time = lesser(plan_time(&prediction->plan, step), body->end_time);
    Kinematics state = prediction->is_discrete
                           ? recurrence_state(&motion->leg, prediction->plan.dt, step)
                           : motion_state(motion, time);
    record[FIELD_TIME] = time;
    vec3_write(record + FIELD_POSITION, state.position);
    vec3_write(record + FIELD_VELOCITY, state.velocity);
    vec3_write(record + OUTCOME_ACCELERATION, leg_acceleration(&motion->leg, state));
    record[OUTCOME_STEP] = (double)step;
    record[OUTCOME_NORMAL_FORCE] = motion->normal_force;
    record[OUTCOME_FRICTION_FORCE] = motion->friction_force;
    return state;
}

const Program *prediction_columns(Arena *arena, const Model *model, Error *error)
{
    NodeList nodes = {0};
    FOR_EACH (column, model->columns) {
        if (graph_reads(model->scene.graph, column->node, TRAIT_HISTORY)) {
            error_set(error, ERROR_INPUT,
                      "the column \"%s\" reads a work, highest(), lowest() or integral(), which "
                      "predict does not follow; choose others with --columns",
                      column->label);
            return NULL;
        }
        const Program *own = program_compile(arena, model->scene.graph, &column->node, 1, 0);
        for (int index = 0; index < own->input_count; index++) {
            if (own->inputs[index] >= OUTCOME_ACCELERATION)
                continue;
            error_set(error, ERROR_INPUT,
                      "the column \"%s\" reads a single force or other bodies, which predict does "
                      "not write; "
                      "choose others with --columns",
                      column->label);
            return NULL;
        }
        LIST_PUSH(arena, nodes, column->node);
    }
    return program_compile(arena, model->scene.graph, nodes.items, nodes.count, 0);
}
