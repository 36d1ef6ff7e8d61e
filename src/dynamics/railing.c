#include "dynamics/railing.h"

#include "laws/rail.h"

/* A smooth rail along d cancels all of a but (a . d) d. Its ratchet cancels that too. */
VECTORISED static void railing_project(const Tile *shared)
{
    const Tile tile = *shared;
    int first = tile.world->scene->rail_field;
    const double *states = tile.columns[first + RAIL_STATE], *ends = tile.columns[first + RAIL_END];
    Vec3s directions = tile_vectors(shared, first + RAIL_DIRECTION);
    Vec3s positions = tile_vectors(shared, FIELD_POSITION);
    Vec3s velocities = tile_vectors(shared, FIELD_VELOCITY);
    double *travels = tile.margins[tile.world->rail_margin + RAIL_MARGIN_TRAVEL];
    double *ratchets = tile.margins[tile.world->rail_margin + RAIL_MARGIN_RATCHET];
    FOR_LANES (lane, tile.count) {
        Vec3 applied = vec3_load(tile.acceleration, lane), direction = vec3_load(directions, lane);
        double load = vec3_dot(applied, direction), state = states[lane];
        double travel = ends[lane] - vec3_dot(vec3_load(positions, lane), direction);
        double speed = vec3_dot(vec3_load(velocities, lane), direction);
        double spare = tile_slack(applied) - load;
        /* load - load is 0, but passes on a force that has no value. */
        Vec3 guided = vec3_scale(direction, load - (state == RAIL_HELD ? load : 0));
        vec3_store(tile.acceleration, lane, vec3_select(state == RAIL_OFF, applied, guided));
        travels[lane] = state == RAIL_OFF ? 1 : travel;
        ratchets[lane] = state == RAIL_OFF ? 1 : state == RAIL_HELD ? spare : speed;
    }
}

void railing_guide(Tile *tile)
{
    const Scene *scene = tile->world->scene;
    const double *states = tile->columns[scene->rail_field + RAIL_STATE];
    railing_project(tile);
    for (int surface = !scene->has_ground; surface < scene->surfaces.count; surface++) {
        double *gaps = tile->margins[MARGIN_SURFACES + surface];
        FOR_LANES (lane, tile->count)
            gaps[lane] = states[lane] == RAIL_OFF ? gaps[lane] : 1;
    }
}

void railing_measure_bands(Tile *tile)
{
    int first = tile->world->scene->rail_field;
    double *const *bands = tile->bands + tile->world->rail_margin;
    for (int lane = 0; lane < tile->count; lane++) {
        bool moves = tile->columns[first + RAIL_STATE][lane] == RAIL_MOVING;
        double pull = vec3_largest(vec3_load(tile_root_vectors(tile, ROOT_GRAVITY), lane));
        double speed = tile->columns[FIELD_PEAK_SPEED][lane] + tile->resolution.dt * pull;
        bands[RAIL_MARGIN_TRAVEL][lane] = 0;
        bands[RAIL_MARGIN_RATCHET][lane] = moves ? BAND * speed + LEAST_BAND : 0;
    }
}
