/* Three of the workloads, solved by heyoka's Taylor method in batch mode.
 *
 * usage: with_heyoka landing|fountain|shell TOLERANCE LANES unrolled|compact LEVEL <STARTS >ENDS
 *   LANES   the size of a batch, or 0 for the processor's SIMD width
 *   LEVEL   how hard heyoka optimises its code, from 0 to 3
 *   STARTS  a line for each body: its duration, mass, position and velocity
 *   ENDS    the version, the CPU seconds of compiling and of stepping, then each final state
 *
 * A Taylor series cannot cross a kink. So each model compiles one smooth law, ends a step by an
 * event at each kink, and goes on with other parameters.
 */

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include <heyoka/heyoka.hpp>

namespace
{

namespace kw = heyoka::kw;
using heyoka::expression;
using heyoka::par;
using Integrator = heyoka::taylor_adaptive_batch<double>;
using Vector = std::array<expression, 3>;

constexpr double GRAVITY = 9.80665;
enum { X, Y, Z, VX, VY, VZ, STATE_COUNT };
const expression x{"x"}, y{"y"}, z{"z"}, vx{"vx"}, vy{"vy"}, vz{"vz"};

struct Body {
    double duration, mass, state[STATE_COUNT];
};

/* One body's share of the integrator's arrays. */
struct Lane {
    double *states, *parameters;
    unsigned stride;
    double &state(int index) const
    {
        return states[index * stride];
    }
    double &parameter(int index) const
    {
        return parameters[index * stride];
    }
};

/* Each event is a formula that falls through zero. */
struct Law {
    Vector acceleration;
    std::vector<expression> events;
};

expression squared(const Vector &v)
{
    return heyoka::sum({pow(v[0], 2.), pow(v[1], 2.), pow(v[2], 2.)});
}

/* A model has a `law`. `start` sets a lane's parameters for a new body, and `goes_on` handles an
 * event. */
struct Landing {
    static Law law()
    {
        Vector u{vx, vy - 3., vz};
        expression drag = par[0] * sqrt(squared(u));
        return {{drag * u[0], drag * u[1], drag * u[2] - GRAVITY}, {z}};
    }
    void start(Lane lane, double mass)
    {
        lane.parameter(0) = -0.008 / mass;
    }
    bool goes_on(Lane, int)
    {
        return false;
    }
};

/* A drop that hops on the spot or slides passes through speed 0, where sqrt(v.v) has no series. Its
 * path is straight then, so its speed is heading.v, and friction is a constant push. */
struct Fountain {
    enum { DRAG, CURVED, SLIDING, HEADING, PUSH = HEADING + 3 };
    enum { IMPACT, HALT };
    static constexpr double FRICTION = 0.4, RESTITUTION = 0.5, LAST_BOUNCE = 1e-6;
    double peak_speed;

    static Law law()
    {
        expression along =
            heyoka::sum({par[HEADING] * vx, par[HEADING + 1] * vy, par[HEADING + 2] * vz});
        expression speed = along + par[CURVED] * sqrt(squared({vx, vy, vz}) + (1. - par[CURVED]));
        expression drag = par[DRAG] * speed;
        return {{drag * vx + par[PUSH], drag * vy + par[PUSH + 1], drag * vz + par[PUSH + 2]},
                {z + par[SLIDING], along + par[CURVED]}};
    }

    static void fly(Lane lane)
    {
        bool is_curved = lane.state(VX) != 0 || lane.state(VY) != 0;
        for (int index = CURVED; index < PUSH + 3; index++)
            lane.parameter(index) = 0;
        lane.parameter(CURVED) = is_curved;
        lane.parameter(HEADING + 2) = is_curved ? 0 : lane.state(VZ) > 0 ? 1 : -1;
        lane.parameter(PUSH + 2) = -GRAVITY;
    }

    static void slide(Lane lane, double speed)
    {
        lane.state(VZ) = lane.parameter(CURVED) = 0;
        lane.parameter(SLIDING) = 1;
        for (int axis = 0; axis < 3; axis++) {
            lane.parameter(HEADING + axis) = lane.state(VX + axis) / speed;
            lane.parameter(PUSH + axis) = -FRICTION * GRAVITY * lane.parameter(HEADING + axis);
        }
    }

    bool bounce(Lane lane)
    {
        double into = -lane.state(VZ);
        double along = std::sqrt(lane.state(VX) * lane.state(VX) + lane.state(VY) * lane.state(VY));
        peak_speed = std::max(peak_speed, std::sqrt(into * into + along * along));
        bool is_last = RESTITUTION * into < LAST_BOUNCE * peak_speed;
        double rebound = is_last ? 0 : RESTITUTION * into;
        double left = std::max(0., along - FRICTION * (into + rebound));
        for (int index : {VX, VY})
            lane.state(index) *= left > 0 ? left / along : 0;
        lane.state(Z) = 0;
        lane.state(VZ) = rebound;
        if (!is_last)
            fly(lane);
        else if (left > 0)
            slide(lane, left);
        return !is_last || left > 0;
    }

    void start(Lane lane, double mass)
    {
        peak_speed = std::hypot(lane.state(VX), lane.state(VY), lane.state(VZ));
        lane.parameter(DRAG) = -0.02 / mass;
        fly(lane);
    }

    bool goes_on(Lane lane, int event)
    {
        if (event == IMPACT)
            return bounce(lane);
        lane.state(VX) = lane.state(VY) = lane.state(VZ) = 0;
        if (lane.parameter(SLIDING) != 0)
            return false;
        fly(lane);
        return true;
    }
};

struct Point {
    double at, value;
};
using Table = std::vector<Point>;

/* The tables of shell.json. A last point holds each level beyond its end. */
const Table DRAG_AT_MACH{{0, 0.13},    {0.7, 0.135}, {0.86, 0.155}, {0.96, 0.23},
                         {1.04, 0.39}, {1.2, 0.375}, {1.55, 0.325}, {2, 0.285},
                         {2.5, 0.245}, {3, 0.215},   {30, 0.215}};
const Table WIND_AT_HEIGHT{{0, 4}, {1200, 9}, {5500, 16}, {11000, 28}, {20000, 6}, {50000, 6}};
/* The US Standard Atmosphere 1976: kelvins against geopotential height. */
const Table TEMPERATURE{
    {0, 288.15}, {11000, 216.65}, {20000, 216.65}, {32000, 228.65}, {47000, 270.65}};
constexpr double EARTH_RADIUS = 6356766, GAS_CONSTANT = 8314.32 / 28.9644;

double slope(const Table &table, int piece)
{
    const Point &from = table.at(piece), &to = table.at(piece + 1);
    return (to.value - from.value) / (to.at - from.at);
}

int piece_at(const Table &table, double at)
{
    return std::ranges::upper_bound(table, at, {}, &Point::at) - table.begin() - 1;
}

/* In a layer, density / that at its base = exp(power * log(T / T at its base) + decay * rise). */
struct Layer {
    double base, top, temperature, warming, density, power, decay;
};

std::vector<Layer> standard_layers()
{
    std::vector<Layer> layers;
    double density = 101325 / (GAS_CONSTANT * TEMPERATURE[0].value);
    for (unsigned index = 0; index + 1 < TEMPERATURE.size(); index++) {
        const Point &base = TEMPERATURE[index], &top = TEMPERATURE[index + 1];
        double lapse = slope(TEMPERATURE, index);
        double power = lapse != 0 ? -GRAVITY / (GAS_CONSTANT * lapse) - 1 : 0;
        double decay = lapse != 0 ? 0 : -GRAVITY / (GAS_CONSTANT * base.value);
        layers.push_back({base.at, EARTH_RADIUS * top.at / (EARTH_RADIUS - top.at), base.value,
                          lapse / base.value, density, power, decay});
        density *= std::exp(power * std::log(top.value / base.value) + decay * (top.at - base.at));
    }
    return layers;
}
const std::vector<Layer> LAYERS = standard_layers();

/* The parameters describe one layer of air and one piece of each table, and say where those end. */
struct Shell {
    enum { BASE, WARMING, POWER, DECAY, SLOWNESS, WIND, SHEAR, DRAG, DRAG_SLOPE, LIMITS };
    static constexpr int FLOOR = 0, CEILING = 1, SLOWEST = 2, FASTEST = 3;
    static constexpr double AREA = 0.019;
    double mass;
    int layer, wind, drag;

    static Law law()
    {
        expression rise = EARTH_RADIUS * z / (EARTH_RADIUS + z) - par[BASE];
        expression warmth = 1. + par[WARMING] * rise;
        expression thinning = exp(par[POWER] * log(warmth) + par[DECAY] * rise);
        Vector u{vx, vy - (par[WIND] + par[SHEAR] * z), vz};
        expression airspeed = sqrt(squared(u));
        expression mach = par[SLOWNESS] * airspeed * pow(warmth, -0.5);
        expression drag = (par[DRAG] + par[DRAG_SLOPE] * mach) * thinning * airspeed;
        return {{drag * u[0], drag * u[1], drag * u[2] - GRAVITY},
                {z - par[LIMITS + FLOOR], par[LIMITS + CEILING] - z, mach - par[LIMITS + SLOWEST],
                 par[LIMITS + FASTEST] - mach}};
    }

    static void set_line(Lane lane, int first, const Table &table, int piece, double scale)
    {
        double rate = slope(table, piece);
        lane.parameter(first) = scale * (table[piece].value - rate * table[piece].at);
        lane.parameter(first + 1) = scale * rate;
    }

    double layer_floor() const
    {
        return layer ? LAYERS[layer - 1].top : 0;
    }

    void set_parameters(Lane lane) const
    {
        const Layer &air = LAYERS.at(layer);
        lane.parameter(BASE) = air.base;
        lane.parameter(WARMING) = air.warming;
        lane.parameter(POWER) = air.power;
        lane.parameter(DECAY) = air.decay;
        lane.parameter(SLOWNESS) = 1 / std::sqrt(1.4 * GAS_CONSTANT * air.temperature);
        set_line(lane, WIND, WIND_AT_HEIGHT, wind, 1);
        set_line(lane, DRAG, DRAG_AT_MACH, drag, -0.5 * air.density * AREA / mass);
        /* An event that starts a step at exactly 0 can hide its next root, so pieces overlap. */
        constexpr double LESS = 1 - 1e-13, MORE = 1 + 1e-13;
        lane.parameter(LIMITS + FLOOR) = LESS * std::max(layer_floor(), WIND_AT_HEIGHT[wind].at);
        lane.parameter(LIMITS + CEILING) = MORE * std::min(air.top, WIND_AT_HEIGHT[wind + 1].at);
        lane.parameter(LIMITS + SLOWEST) = LESS * DRAG_AT_MACH[drag].at;
        lane.parameter(LIMITS + FASTEST) = MORE * DRAG_AT_MACH[drag + 1].at;
    }

    /* The muzzle is in the lowest layer, and below the wind's second point. */
    void start(Lane lane, double body_mass)
    {
        double height = lane.state(Z);
        double breeze = WIND_AT_HEIGHT[0].value + slope(WIND_AT_HEIGHT, 0) * height;
        double kelvins = TEMPERATURE[0].value +
                         slope(TEMPERATURE, 0) * EARTH_RADIUS * height / (EARTH_RADIUS + height);
        double mach = std::hypot(lane.state(VX), lane.state(VY) - breeze, lane.state(VZ)) /
                      std::sqrt(1.4 * GAS_CONSTANT * kelvins);
        *this = {body_mass, 0, 0, piece_at(DRAG_AT_MACH, mach)};
        set_parameters(lane);
    }

    bool goes_on(Lane lane, int event)
    {
        if (event == FLOOR && layer == 0 && wind == 0)
            return false;
        if (event == FLOOR)
            (layer_floor() > WIND_AT_HEIGHT[wind].at ? layer : wind)--;
        else if (event == CEILING)
            (LAYERS[layer].top < WIND_AT_HEIGHT[wind + 1].at ? layer : wind)++;
        else
            drag += event == FASTEST ? 1 : -1;
        set_parameters(lane);
        return true;
    }
};

struct Options {
    double tolerance;
    unsigned lanes;
    bool is_compact;
    unsigned level;
};

/* The cooldown that heyoka would choose is longer than a drop's last hops. */
Integrator compile(const Law &law, const Options &options)
{
    std::vector<Integrator::t_event_t> events;
    for (const expression &formula : law.events)
        events.emplace_back(formula, kw::direction = heyoka::event_direction::negative,
                            kw::cooldown = 1e-9);
    const auto &[ax, ay, az] = law.acceleration;
    return Integrator({{x, vx}, {y, vy}, {z, vz}, {vx, ax}, {vy, ay}, {vz, az}},
                      std::vector<double>(STATE_COUNT * options.lanes, 1), options.lanes,
                      kw::tol = options.tolerance, kw::t_events = std::move(events),
                      kw::compact_mode = options.is_compact, kw::fast_math = true,
                      kw::opt_level = options.level);
}

/* A lane takes the next body as soon as its own has ended, so none waits for the others. */
template <class Model> void solve(Integrator &integrator, std::vector<Body> &bodies)
{
    unsigned lanes = integrator.get_batch_size();
    double *states = integrator.get_state_data(), *parameters = integrator.get_pars_data();
    std::vector<Model> models(lanes);
    std::vector<Body *> held(lanes);
    std::vector<double> time_left(lanes);
    std::size_t started = 0, ended = 0;
    while (ended < bodies.size()) {
        for (unsigned index = 0; index < lanes && started < bodies.size(); index++) {
            if (held[index])
                continue;
            Lane lane{states + index, parameters + index, lanes};
            Body &body = *(held[index] = &bodies[started++]);
            for (int part = 0; part < STATE_COUNT; part++)
                lane.state(part) = body.state[part];
            time_left[index] = body.duration;
            models[index].start(lane, body.mass);
        }
        integrator.step(time_left);
        for (unsigned index = 0; index < lanes; index++) {
            auto [outcome, step] = integrator.get_step_res()[index];
            time_left[index] -= step;
            if (!held[index] || outcome == heyoka::taylor_outcome::success)
                continue;
            if (outcome == heyoka::taylor_outcome::err_nf_state)
                throw std::runtime_error("a state is not finite");
            Lane lane{states + index, parameters + index, lanes};
            /* Terminal event i has the outcome -i - 1. */
            if (outcome != heyoka::taylor_outcome::time_limit &&
                models[index].goes_on(lane, -static_cast<int>(outcome) - 1))
                continue;
            for (int part = 0; part < STATE_COUNT; part++)
                held[index]->state[part] = lane.state(part);
            held[index] = nullptr;
            time_left[index] = 0;
            ended++;
        }
    }
}

double cpu_seconds()
{
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

template <class Model> void run(const Options &options)
{
    std::vector<Body> bodies;
    for (Body body; std::cin >> body.duration >> body.mass; bodies.push_back(body))
        for (double &part : body.state)
            std::cin >> part;
    double began = cpu_seconds();
    Integrator integrator = compile(Model::law(), options);
    double compiled = cpu_seconds();
    solve<Model>(integrator, bodies);
    std::printf("%s %g %g\n", HEYOKA_VERSION_STRING, compiled - began, cpu_seconds() - compiled);
    for (const Body &body : bodies)
        for (int part = 0; part < STATE_COUNT; part++)
            std::printf("%.17g%c", body.state[part], part == VZ ? '\n' : ' ');
}

} // namespace

int main(int count, char **words)
{
    std::string model = count == 6 ? words[1] : "";
    auto *chosen = model == "landing"    ? run<Landing>
                   : model == "fountain" ? run<Fountain>
                   : model == "shell"    ? run<Shell>
                                         : nullptr;
    if (!chosen) {
        std::cerr << "usage: with_heyoka MODEL TOLERANCE LANES unrolled|compact LEVEL\n";
        return 2;
    }
    unsigned lanes = std::stoul(words[3]);
    chosen({std::stod(words[2]), lanes ? lanes : heyoka::recommended_simd_size<double>(),
            std::string(words[4]) == "compact", static_cast<unsigned>(std::stoul(words[5]))});
}
