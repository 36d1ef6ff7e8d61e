#include "laws/medium.h"

#include "base/memory.h"
#include "formula/atmosphere.h"
#include "formula/parser.h"

static const struct {
    KeyTable about;
    double density, viscosity, sound_speed; /* Zero where they depend on height. */
} media[] = {
    {{.name = "air", .help = "Air at sea level and 15 C."}, 1.225, 1.7894e-5, 340.294},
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
    /* Sutherland's law. */
    state.viscosity = FORMULA(graph, "1.458e-6 * T * sqrt(T) / (T + 110.4)", T);
    state.sound_speed = FORMULA(graph, "sqrt(1.4 * 8314.32 / 28.9644 * T)", T);
    state.is_in_range = FORMULA(graph, "height >= -5000", height);
    return state;
}
