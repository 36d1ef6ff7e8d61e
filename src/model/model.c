#include "model/model.h"

#include "base/memory.h"
#include "laws/path.h"
#include "laws/rail.h"

#include <stdlib.h>
#include <string.h>

void model_bind(const Model *model, Run run, double *record)
{
    memset(record, 0, model->field_count * sizeof *record);
    record[FIELD_DRAW] = (double)run.draw;
    for (int index = 0; index < model->varied_count; index++)
        record[model->first_varied_field + index] = run.values[index];
    FOR_EACH (drawn, model->drawn)
        program_evaluate(drawn->program, record, &record[drawn->field]);
}

void model_parameter_values(const Model *model, Run run, double *values)
{
    double *record = memory_allocate(model->field_count, sizeof *record);
    model_bind(model, run, record);
    program_evaluate(model->parameter_values, record, values);
    free(record);
}

static void start_histories(const Model *model, double *record)
{
    FOR_EACH (own, model->histories.records) {
        record[own->field + RECORD_VALUE] = own->kind == RECORD_HIGHEST  ? -INFINITY
                                            : own->kind == RECORD_LOWEST ? INFINITY
                                                                         : 0;
        record[own->field + RECORD_TIME] = record[FIELD_BIRTH];
    }
}

static bool take_starting_values(const Model *model, const Group *group, const double *values,
                                 double *record, Error *error)
{
    memcpy(record + FIELD_POSITION, values, START_FIELD_COUNT * sizeof *values);
    values += START_FIELD_COUNT;
    record[FIELD_END] += record[FIELD_BIRTH];
    for (int index = 0; index < model->properties.count; index++)
        record[model->first_property_field + index] = NAN;
    FOR_EACH (field, group->property_fields)
        record[*field] = *values++;
    for (int index = 0; group->has_rail && index < RAIL_FIELD_COUNT; index++)
        record[model->scene.rail_field + index] = *values++;
    FOR_EACH (demand, group->demands) {
        if (values[0] != 1)
            return requirement_refuse(demand, values[1], error);
        values += 2;
    }
    FOR_EACH (guard, model->worlds.items[group->kind].guards)
        record[guard->input] = NAN;
    start_histories(model, record);
    record[FIELD_CREEP] = LEAST_SPEED;
    record[FIELD_HELD_TIME] = record[FIELD_BIRTH];
    double collides = 0;
    if (model->collides)
        program_evaluate(model->collides, record, &collides);
    if (group->is_solid || collides != 0)
        record[model->scene.solidity_field] = collides != 0 ? SOLID_TO_ALL : SOLID_TO_SURFACES;
    if (group->laws.of[MEASURE_RADIUS] || group->laws.of[MEASURE_AREA])
        record[model->scene.swelling_field] = 1;
    if (group->path)
        path_start(&model->scene, record);
    return true;
}

bool model_start_body(const Model *model, double *record, Error *error)
{
    const Group *group = &model->groups.items[(int)record[FIELD_GROUP]];
    double *computed = NULL;
    record[FIELD_TIME] = record[FIELD_BIRTH];
    if (!group->constants) {
        computed = memory_resize(NULL, group->program->output_count, sizeof *computed);
        program_evaluate(group->program, record, computed);
    }
    bool is_valid =
        take_starting_values(model, group, computed ? computed : group->constants, record, error);
    free(computed);
    return is_valid && model_check_body(model, record, error);
}

bool model_check_body(const Model *model, const double *record, Error *error)
{
    const World *world = &model->worlds.items[model->groups.items[(int)record[FIELD_GROUP]].kind];
    double all_hold;
    program_evaluate(world->birth_check, record, &all_hold);
    if (all_hold == 1)
        return true;
    FOR_EACH (check, world->kind.birth_checks)
        if (scene_evaluate(&model->scene, (*check)->holds, record) != 1)
            return scene_describe_breach(&model->scene, *check, record, error);
    return true;
}

void model_free(Model *model)
{
    if (model)
        arena_free(&model->arena);
    free(model);
}
