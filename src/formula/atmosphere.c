#include "formula/atmosphere.h"

#include "base/memory.h"
#include "formula/algebra.h"

#define EARTH_RADIUS 6356766.0
#define MOLAR_MASS 28.9644
#define GAS_CONSTANT 8314.32

/* Up to 86 km the standard has layers: the geopotential height of the base (m), and the lapse rate
 * (K/m). */
static const struct {
    double base, lapse;
} lower[] = {{0, -6.5e-3}, {11e3, 0},       {20e3, 1e-3}, {32e3, 2.8e-3},
             {47e3, 0},    {51e3, -2.8e-3}, {71e3, -2e-3}};

/* Above that it has a table: the geometric height (km), K, Pa and kg/kmol. */
static const struct {
    double height, temperature, pressure, molar_mass;
} upper[] = {
    {87, 186.87, 3.1259e-1, 28.95},  {88, 186.87, 2.6173e-1, 28.94},
    {89, 186.87, 2.1919e-1, 28.93},  {90, 186.87, 1.8359e-1, 28.91},
    {91, 186.87, 1.5381e-1, 28.89},  {93, 187.25, 1.0801e-1, 28.82},
    {95, 188.42, 7.5966e-2, 28.73},  {97, 190.40, 5.3571e-2, 28.62},
    {99, 193.28, 3.7948e-2, 28.48},  {101, 197.16, 2.7192e-2, 28.30},
    {103, 202.23, 1.9742e-2, 28.10}, {105, 208.84, 1.4477e-2, 27.88},
    {107, 217.63, 1.0751e-2, 27.64}, {109, 230.33, 8.1142e-3, 27.39},
    {110, 240.00, 7.1042e-3, 27.27}, {111, 252.00, 6.2614e-3, 27.14},
    {112, 264.00, 5.5547e-3, 27.02}, {113, 276.00, 4.9570e-3, 26.90},
    {114, 288.00, 4.4473e-3, 26.79}, {115, 300.00, 4.0096e-3, 26.68},
    {116, 312.00, 3.6312e-3, 26.58}, {117, 324.00, 3.3022e-3, 26.48},
    {118, 336.00, 3.0144e-3, 26.38}, {119, 348.00, 2.7615e-3, 26.29},
    {120, 360.00, 2.5382e-3, 26.20}, {125, 417.23, 1.7354e-3, 25.80},
    {130, 469.27, 1.2505e-3, 25.44}, {135, 516.59, 9.3568e-4, 25.09},
    {140, 559.63, 7.2028e-4, 24.75}, {145, 598.78, 5.6691e-4, 24.42},
    {150, 634.39, 4.5422e-4, 24.10}, {160, 696.29, 3.0395e-4, 23.49},
    {170, 747.57, 2.1210e-4, 22.90}, {180, 790.07, 1.5271e-4, 22.34},
    {190, 825.31, 1.1266e-4, 21.81}, {200, 854.56, 8.4736e-5, 21.30},
    {210, 878.84, 6.4756e-5, 20.83}, {220, 899.01, 5.0149e-5, 20.37},
    {230, 915.78, 3.9276e-5, 19.95}, {240, 929.73, 3.1059e-5, 19.56},
    {250, 941.33, 2.4767e-5, 19.19}, {260, 950.99, 1.9894e-5, 18.85},
    {270, 959.04, 1.6083e-5, 18.53}, {280, 965.75, 1.3076e-5, 18.24},
    {290, 971.34, 1.0683e-5, 17.97}, {300, 976.01, 8.7704e-6, 17.73},
    {310, 979.90, 7.2285e-6, 17.50}, {320, 983.16, 5.9796e-6, 17.29},
    {330, 985.88, 4.9630e-6, 17.09}, {340, 988.15, 4.1320e-6, 16.91},
    {350, 990.06, 3.4498e-6, 16.74}, {360, 991.65, 2.8878e-6, 16.57},
    {370, 992.98, 2.4234e-6, 16.42}, {380, 994.10, 2.0384e-6, 16.27},
    {390, 995.04, 1.7184e-6, 16.13}, {400, 995.83, 1.4518e-6, 15.98},
    {410, 996.49, 1.2291e-6, 15.84}, {420, 997.04, 1.0427e-6, 15.70},
    {430, 997.50, 8.8645e-7, 15.55}, {440, 997.90, 7.5517e-7, 15.40},
    {450, 998.22, 6.4468e-7, 15.25}, {460, 998.50, 5.5155e-7, 15.08},
    {470, 998.73, 4.7292e-7, 14.91}, {480, 998.93, 4.0642e-7, 14.73},
    {490, 999.10, 3.5011e-7, 14.54}, {500, 999.24, 3.0236e-7, 14.33},
    {525, 999.50, 2.1200e-7, 13.76}, {550, 999.67, 1.5137e-7, 13.09},
    {575, 999.78, 1.1028e-7, 12.34}, {600, 999.85, 8.2130e-8, 11.51},
    {625, 999.90, 6.2601e-8, 10.62}, {650, 999.93, 4.8865e-8, 9.72},
    {675, 999.96, 3.9048e-8, 8.83},  {700, 999.97, 3.1908e-8, 8.00},
    {725, 999.98, 2.6611e-8, 7.24},  {750, 999.99, 2.2599e-8, 6.58},
    {775, 999.99, 1.9493e-8, 6.01},  {800, 999.99, 1.7036e-8, 5.54},
    {825, 1000.00, 1.5051e-8, 5.16}, {850, 1000.00, 1.3415e-8, 4.85},
    {875, 1000.00, 1.2043e-8, 4.60}, {900, 1000.00, 1.0873e-8, 4.40},
    {925, 1000.00, 9.8635e-9, 4.25}, {950, 1000.00, 8.9816e-9, 4.12},
    {975, 1000.00, 8.2043e-9, 4.02}, {1000, 1000.00, 7.5138e-9, 3.94},
};

/* Each row of the table is the top of one more layer, and the last layer is the vacuum. */
enum { LOWER_COUNT = COUNT_OF(lower), LAYER_COUNT = LOWER_COUNT + COUNT_OF(upper) + 1 };

/* In a layer the molecular-scale temperature T, which is the kinetic one times M0 / M, is linear in
 * the geopotential height h. The balance of an ideal gas is then dp / p = exponent dh / T. */
struct Layers {
    double knots[LAYER_COUNT + 1], base[LAYER_COUNT], is_upper[LAYER_COUNT];
    double temperature[LAYER_COUNT], lapse[LAYER_COUNT], pressure[LAYER_COUNT],
        exponent[LAYER_COUNT];
    double kinetic[LAYER_COUNT], kinetic_lapse[LAYER_COUNT];
};

static double geopotential(double height)
{
    return EARTH_RADIUS * height / (EARTH_RADIUS + height);
}

/* The integral of dh / T over a `rise` from a layer's base. */
static double depth_of(const Layers *layers, int layer, double rise)
{
    double T = layers->temperature[layer], lapse = layers->lapse[layer];
    return lapse != 0 ? elementary(ELEMENTARY_LOG, (T + lapse * rise) / T, 0) / lapse : rise / T;
}

static void add_lower_layer(Layers *layers, int layer)
{
    int next = layer + 1;
    layers->base[next] = next < LOWER_COUNT ? lower[next].base : geopotential(86e3);
    double rise = layers->base[next] - layers->base[layer];
    layers->kinetic_lapse[layer] = layers->lapse[layer] = lower[layer].lapse;
    layers->exponent[layer] = -9.80665 * MOLAR_MASS / GAS_CONSTANT;
    layers->kinetic[next] = layers->temperature[next] =
        layers->temperature[layer] + lower[layer].lapse * rise;
    layers->pressure[next] =
        layers->pressure[layer] *
        elementary(ELEMENTARY_EXP, layers->exponent[layer] * depth_of(layers, layer, rise), 0);
}

/* Its exponent is the one that meets the table at its top, so nothing jumps between layers. */
static void add_upper_layer(Layers *layers, int layer)
{
    int next = layer + 1, row = layer - LOWER_COUNT;
    layers->base[next] = geopotential(1e3 * upper[row].height);
    layers->is_upper[layer] = layers->is_upper[next] = 1;
    layers->kinetic[next] = upper[row].temperature;
    layers->temperature[next] = upper[row].temperature * MOLAR_MASS / upper[row].molar_mass;
    layers->pressure[next] = upper[row].pressure;
    double rise = layers->base[next] - layers->base[layer];
    layers->lapse[layer] = (layers->temperature[next] - layers->temperature[layer]) / rise;
    layers->kinetic_lapse[layer] = (layers->kinetic[next] - layers->kinetic[layer]) / rise;
    layers->exponent[layer] =
        elementary(ELEMENTARY_LOG, layers->pressure[next] / layers->pressure[layer], 0) /
        depth_of(layers, layer, rise);
}

static const Layers *layers_create(Arena *arena)
{
    Layers *layers = ARENA_NEW(arena, Layers, 1);
    layers->kinetic[0] = layers->temperature[0] = 288.15;
    layers->pressure[0] = 101325;
    layers->knots[0] = -INFINITY;
    for (int layer = 0; layer + 1 < LAYER_COUNT; layer++) {
        (layer < LOWER_COUNT ? add_lower_layer : add_upper_layer)(layers, layer);
        layers->knots[layer + 1] = layers->base[layer + 1];
    }
    /* 1,000 km itself still has air. */
    layers->knots[LAYER_COUNT - 1] = nextafter(layers->knots[LAYER_COUNT - 1], INFINITY);
    layers->knots[LAYER_COUNT] = INFINITY;
    layers->pressure[LAYER_COUNT - 1] = 0;
    return layers;
}

static Node of_layer(Graph *graph, Node layer, const double *values)
{
    return graph_apply_array(graph, OP_LOOKUP, layer, (OperationArray){values, LAYER_COUNT});
}

static Node times(Graph *graph, double factor, Node node)
{
    return node_multiply(graph, graph_constant(graph, factor), node);
}

Atmosphere atmosphere_at(Graph *graph, Node height)
{
    if (!graph->layers)
        graph->layers = layers_create(graph->arena);
    const Layers *layers = graph->layers;
    Node h = node_divide(graph, times(graph, EARTH_RADIUS, height),
                         node_add(graph, graph_constant(graph, EARTH_RADIUS), height));
    Node layer =
        graph_apply_array(graph, OP_SEGMENT, h, (OperationArray){layers->knots, LAYER_COUNT + 1});
    Node rise = node_subtract(graph, h, of_layer(graph, layer, layers->base));
    Node lapse = of_layer(graph, layer, layers->lapse);
    Node at_base = of_layer(graph, layer, layers->temperature);
    Node T = node_add(graph, at_base, node_multiply(graph, lapse, rise));
    Node warming = graph_apply(graph, OP_LOG, node_divide(graph, T, at_base), 0, 0);
    Node depth = node_select(graph, lapse, node_divide(graph, warming, lapse),
                             node_divide(graph, rise, at_base));
    Node fall = node_multiply(graph, of_layer(graph, layer, layers->exponent), depth);
    Atmosphere air;
    air.pressure = node_multiply(graph, of_layer(graph, layer, layers->pressure),
                                 graph_apply(graph, OP_EXP, fall, 0, 0));
    air.density = node_divide(graph, times(graph, MOLAR_MASS / GAS_CONSTANT, air.pressure), T);
    Node warmer = node_multiply(graph, of_layer(graph, layer, layers->kinetic_lapse), rise);
    air.temperature = node_add(graph, of_layer(graph, layer, layers->kinetic), warmer);
    air.held_temperature = node_select(graph, of_layer(graph, layer, layers->is_upper),
                                       graph_constant(graph, layers->temperature[LOWER_COUNT]), T);
    return air;
}
