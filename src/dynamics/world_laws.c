/* Keeps a record's varying mass and sizes up to date. */
#include "dynamics/world.h"

void world_weigh(const World *world, double *record)
{
    if (!world->laws)
        return;
    double values[MEASURE_COUNT];
    program_evaluate(world->laws, record, values);
    FOR_MEASURES (measure)
        if (world->kind.laws.of[measure])
            record[world->scene->varying_fields[measure]] = values[measure];
}

void world_shift_laws(const World *world, const bool *is_set, double *record)
{
    world_weigh(world, record);
    /* From the last, as a radius may follow from the volume, and a mass from either. */
    for (int measure = MEASURE_COUNT - 1; measure >= 0; measure--) {
        if (is_set[measure] && world->kind.laws.of[measure]) {
            record[FIELD_MASS + measure] -= record[world->scene->varying_fields[measure]];
            world_weigh(world, record);
        }
    }
}
