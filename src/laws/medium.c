#include "laws/medium.h"

#include "base/memory.h"
#include "formula/atmosphere.h"
#include "formula/parser.h"
#include "laws/scene.h"

static const struct {
    KeyTable about;
    double density, viscosity, sound_speed; /* Zero where they depend on height. */
} media[] = {
    {{.name = "air",
      .help = "Air at sea level and 15 C, or at the given temperature, pressure and humidity."},
     1.225,
     1.7894e-5,
     340.294},
    {{.name = "water", .help = "Fresh water at 20 C."}, 998.2, 1.002e-3, 1482},
    {.about = {.name = "us1976", .help = "The US Standard Atmosphere 1976, from -5 to 1,000 km."}},
};

const KeyTable *medium_choice(int index)
{
    return index < COUNT_OF(media) ? &media[index].about : NULL;
}

bool medium_varies(int choice)
{
    return media[choice].density == 0;
}

bool medium_has_weather(int choice)
{
    return choice == 0;
}

/* Sutherland's law. */
static Node viscosity_of_air(Graph *graph, Node T)
{
    return FORMULA(graph, "1.458e-6 * T * sqrt(T) / (T + 110.4)", T);
}

MediumState medium_of_weather(Graph *graph, Node temperature, Node pressure, Node humidity)
{
    Node T = temperature == NODE_ABSENT ? graph_constant(graph, 288.15) : temperature;
    Node p = pressure == NODE_ABSENT ? graph_constant(graph, 101325) : pressure;
    /* Buck's law (1996) gives the pressure of saturated vapour. */
    Node c = FORMULA(graph, "T - 273.15", T);
    Node saturated = FORMULA(graph, "611.21 * exp((18.678 - c / 234.5) * c / (257.14 + c))", c);
    Node vapour = humidity == NODE_ABSENT ? NODE_ZERO : node_multiply(graph, humidity, saturated);
    Node density =
        FORMULA(graph, "((p - vapour) / 287.05287 + vapour / 461.495) / T", p, vapour, T);
    return (MediumState){density, viscosity_of_air(graph, T),
                         FORMULA(graph, "sqrt(1.4 * p / density)", p, density),
                         vapour == NODE_ZERO ? NODE_ONE : FORMULA(graph, "vapour <= p", vapour, p)};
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
    Atmosphere air = atmosphere_at(graph, height);
    Node T = air.held_temperature;
    state.density = air.density;
    state.viscosity = viscosity_of_air(graph, T);
    state.sound_speed = FORMULA(graph, "sqrt(1.4 * 8314.32 / 28.9644 * T)", T);
    state.is_in_range = FORMULA(graph, "height >= -5000", height);
    return state;
}
