#include "laws/medium.h"

#include "base/memory.h"
#include "formula/parser.h"

static const struct {
    KeyTable about;
    double density, viscosity, sound_speed; /* Zero where they depend on height. */
} media[] = {
    {{.name = "air", .help = "Air at sea level and 15 C."}, 1.225, 1.7894e-5, 340.294},
    {{.name = "water", .help = "Fresh water at 20 C."}, 998.2, 1.002e-3, 1482},
    {.about = {.name = "us1976", .help = "The US Standard Atmosphere 1976, from -5 to 86 km."}},
};

const KeyTable *medium_choice(int index)
{
    return index < COUNT_OF(media) ? &media[index].about : NULL;
}

bool medium_varies(int choice)
{
    return media[choice].density == 0;
}

/* The standard's layers: geopotential height of the base (m), and lapse rate (K/m). */
enum { LAYER_COUNT = 7 };
static const double layer_bases[LAYER_COUNT] = {0, 11e3, 20e3, 32e3, 47e3, 51e3, 71e3};
static const double layer_lapses[LAYER_COUNT] = {-6.5e-3, 0, 1e-3, 2.8e-3, 0, -2.8e-3, -2e-3};

typedef struct {
    Node temperature, pressure;
} Air;

/* Hydrostatic balance of an ideal gas, dp/p = -g M dh / (R T), over a `rise` in one layer. */
static Air air_above(Graph *graph, Air base, Node lapse, Node rise)
{
    Node T = FORMULA(graph, "temperature + lapse * rise", base.temperature, lapse, rise);
    Node p = FORMULA(graph,
                     "pressure * exp(-9.80665 * 28.9644 / 8314.32 *"
                     "               (lapse ? log(T / temperature) / lapse : rise / temperature))",
                     base.pressure, base.temperature, lapse, rise, T);
    return (Air){T, p};
}

static Node of_layer(Graph *graph, Node layer, const double *values)
{
    return graph_apply_array(graph, OP_LOOKUP, layer, (OperationArray){values, LAYER_COUNT});
}

static Air standard_air(Graph *graph, Node height)
{
    double *knots = ARENA_NEW(graph->arena, double, LAYER_COUNT + 1);
    double *temperatures = ARENA_NEW(graph->arena, double, LAYER_COUNT);
    double *pressures = ARENA_NEW(graph->arena, double, LAYER_COUNT);
    Air air;
    air.temperature = graph_constant(graph, 288.15);
    air.pressure = graph_constant(graph, 101325);
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        if (layer > 0) {
            Node lapse = graph_constant(graph, layer_lapses[layer - 1]);
            Node rise = graph_constant(graph, layer_bases[layer] - layer_bases[layer - 1]);
            air = air_above(graph, air, lapse, rise);
        }
        knots[layer] = layer ? layer_bases[layer] : -INFINITY;
        temperatures[layer] = graph_value(graph, air.temperature);
        pressures[layer] = graph_value(graph, air.pressure);
    }
    knots[LAYER_COUNT] = INFINITY;

    Node h = FORMULA(graph, "6356766 * height / (6356766 + height)", height);
    Node layer = graph_apply_array(graph, OP_SEGMENT, h, (OperationArray){knots, LAYER_COUNT + 1});
    air.temperature = of_layer(graph, layer, temperatures);
    air.pressure = of_layer(graph, layer, pressures);
    Node lapse = of_layer(graph, layer, layer_lapses), base = of_layer(graph, layer, layer_bases);
    return air_above(graph, air, lapse, FORMULA(graph, "h - base", h, base));
}

MediumState medium_at(Graph *graph, int choice, Node height)
{
    MediumState state = {.is_in_range = NODE_ONE};
    if (!medium_varies(choice)) {
        state.density = graph_constant(graph, media[choice].density);
        state.viscosity = graph_constant(graph, media[choice].viscosity);
        state.sound_speed = graph_constant(graph, media[choice].sound_speed);
        return state;
    }
    Air air = standard_air(graph, height);
    Node T = air.temperature;
    state.density = FORMULA(graph, "28.9644 / 8314.32 * pressure / T", air.pressure, T);
    /* Sutherland's law. */
    state.viscosity = FORMULA(graph, "1.458e-6 * T * sqrt(T) / (T + 110.4)", T);
    state.sound_speed = FORMULA(graph, "sqrt(1.4 * 8314.32 / 28.9644 * T)", T);
    state.is_in_range = FORMULA(graph, "height >= -5000 && height <= 86000", height);
    return state;
}
