#include "integrate/integrator.h"

#include "base/memory.h"

static const Integrator integrator_accurate = {
    {.name = "accurate",
     .help = "Solves the continuous motion to `tolerance`, however large dt is."},
    .is_continuous = true,
};

static const Integrator *const integrators[] = {
    &integrator_accurate, &integrator_semi_implicit_euler, &integrator_euler, &integrator_verlet,
    &integrator_rk4,
};

const Integrator *integrator_at(int index)
{
    return index < COUNT_OF(integrators) ? integrators[index] : NULL;
}

const KeyTable *integrator_choice(int index)
{
    return index < COUNT_OF(integrators) ? &integrators[index]->about : NULL;
}
