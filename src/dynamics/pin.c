#include "dynamics/pin.h"

#include "base/linear.h"
#include "dynamics/contact.h"

/* Each pass keeps these quantities, and then the margins of the surfaces. */
enum { PASS_COUNT = 4, KEPT_GRIP = 3, KEPT_FIXED_COUNT = 7 };

static int kept_count(const Tile *tile)
{
    return KEPT_FIXED_COUNT + tile->world->scene->surfaces.count;
}

static double *kept_column(const Tile *tile, int quantity)
{
    double *const fixed[] = {tile->load.x, tile->load.y,       tile->load.z, tile->grip,
                             tile->hold,   tile->normal_force, tile->support};
    return quantity < KEPT_FIXED_COUNT
               ? fixed[quantity]
               : tile->margins[MARGIN_SURFACES + quantity - KEPT_FIXED_COUNT];
}

static double *kept(Tile *tile, int lane, int pass)
{
    return tile->pin_results + (lane * PASS_COUNT + pass) * kept_count(tile);
}

static double *drift_room(Tile *tile)
{
    size_t kept_size = (size_t)tile->capacity * PASS_COUNT * kept_count(tile);
    if (!tile->pin_results)
        tile->pin_results =
            ARENA_NEW(tile->arena, double, kept_size + tile->world->drift->output_count);
    return tile->pin_results + kept_size;
}

const double *pin_drifts(Tile *tile, int lane, Vec3 acceleration)
{
    double *drifts = drift_room(tile);
    tile_read(tile, lane, tile->record);
    vec3_write(tile->record + OUTCOME_ACCELERATION, acceleration);
    program_evaluate(tile->world->drift, tile->record, drifts);
    return drifts;
}

/* At rest friction is left out: it comes after the blend, and holds what the blend leaves. */
static Vec3 with_friction(const Tile *tile, int lane, Vec3 load, double grip)
{
    Vec3 velocity = vec3_load(tile_vectors(tile, FIELD_VELOCITY), lane);
    double sense = contact_sense(velocity, vec3_load(tile->direction, lane));
    return vec3_add_scaled(load, vec3_unit(velocity), -sense * grip);
}

Vec3 pin_acceleration(const Tile *tile, int lane)
{
    if (!tile_is_constrained(tile))
        return vec3_load(tile->acceleration, lane);
    return with_friction(tile, lane, vec3_load(tile->load, lane), tile->grip[lane]);
}

void pin_shift(Tile *tile, int pass, double sign)
{
    for (int lane = 0; lane < tile->count; lane++) {
        Trio pins = trio_unpack(tile->columns[FIELD_PINS][lane]);
        for (int index = 0; index < pins.count; index++) {
            const Guard *guard = &tile->world->guards.items[pins.items[index]];
            tile->columns[guard->input][lane] += sign * pin_side(guard, 0, pass == index + 1);
        }
    }
}

/* Finds the share of each pin's upper side that stops all drift. False when none does. */
static bool find_shares(Tile *tile, int lane, Trio pins, double *shares)
{
    LinearSystem system = {.size = pins.count};
    for (int pass = 0; pass <= pins.count; pass++) {
        const double *loads = kept(tile, lane, pass);
        Vec3 acceleration = with_friction(tile, lane, vec3_read(loads), loads[KEPT_GRIP]);
        const double *drifts = pin_drifts(tile, lane, acceleration);
        for (int row = 0; row < pins.count; row++) {
            double drift = drifts[DRIFT_COUNT * pins.items[row] + DRIFT_DRIVEN];
            if (pass == 0)
                shares[row] = drift;
            else
                system.entries[row][pass - 1] = shares[row] - drift;
        }
    }
    for (int row = 0; row < pins.count; row++)
        if (!(system.entries[row][row] > 0))
            return false;
    if (!linear_factor(&system))
        return false;
    linear_solve(&system, shares);
    return true;
}

/* The share that a pass after the first has in an evaluated lane's blend. */
static double pin_share(Tile *tile, int lane, int pass)
{
    Trio pins = trio_unpack(tile->columns[FIELD_PINS][lane]);
    double shares[3];
    return pass <= pins.count && find_shares(tile, lane, pins, shares) ? shares[pass - 1] : 0;
}

static void blend(Tile *tile, int lane, Trio pins)
{
    double shares[3];
    bool holds = find_shares(tile, lane, pins, shares);
    const double *base = kept(tile, lane, 0);
    for (int index = 0; index < pins.count; index++) {
        const double *other = kept(tile, lane, index + 1);
        for (int quantity = 0; holds && quantity < kept_count(tile); quantity++)
            kept_column(tile, quantity)[lane] += shares[index] * (other[quantity] - base[quantity]);
        tile->margins[tile->world->first_guard_margin + pins.items[index]][lane] =
            holds ? lesser(shares[index], 1 - shares[index]) : -1;
    }
}

void pin_blend_loads(Tile *tile, void (*apply_loads)(Tile *))
{
    drift_room(tile);
    /* Pass 0 comes last, so that it is what the tile holds, pinned or not. */
    for (int pass = tile->most_pins; pass >= 0; pass--) {
        pin_shift(tile, pass, 1);
        machine_prepare(&tile->machine, tile->columns, tile->count);
        apply_loads(tile);
        pin_shift(tile, pass, -1);
        for (int quantity = 0; quantity < kept_count(tile); quantity++)
            for (int lane = 0; lane < tile->count; lane++)
                kept(tile, lane, pass)[quantity] = kept_column(tile, quantity)[lane];
    }
    for (int lane = 0; lane < tile->count; lane++)
        if (tile->columns[FIELD_PINS][lane] != 0)
            blend(tile, lane, trio_unpack(tile->columns[FIELD_PINS][lane]));
}

static void run_pass(Tile *tile, int pass)
{
    pin_shift(tile, pass, 1);
    machine_prepare(&tile->machine, tile->columns, tile->count);
    machine_run(&tile->machine, tile->columns, tile->count);
    pin_shift(tile, pass, -1);
}

void pin_blend_force(Tile *tile, const WorldForce *own, Vec3s force,
                     void (*isolate)(Tile *, const WorldForce *, Vec3s))
{
    Vec3s *sides = tile->pin_sides;
    if (!sides[0].x)
        for (int side = 0; side < 2; side++)
            sides[side] = tile_new_vectors(tile);
    run_pass(tile, 0);
    isolate(tile, own, force);
    tile_copy_vectors(tile, sides[0], force);
    for (int pass = 1; pass <= tile->most_pins; pass++) {
        run_pass(tile, pass);
        isolate(tile, own, sides[1]);
        for (int lane = 0; lane < tile->count; lane++) {
            Vec3 jump = vec3_sub(vec3_load(sides[1], lane), vec3_load(sides[0], lane));
            vec3_store(force, lane,
                       vec3_add_scaled(vec3_load(force, lane), jump, pin_share(tile, lane, pass)));
        }
    }
    run_pass(tile, 0);
}
