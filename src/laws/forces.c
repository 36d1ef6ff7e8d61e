/* The registry of forces. */
#include "base/memory.h"
#include "laws/force.h"

#define FORCE_LAWS(ROW)                                                                            \
    ROW(linear_drag)                                                                               \
    ROW(quadratic_drag)                                                                            \
    ROW(force)                                                                                     \
    ROW(acceleration)                                                                              \
    ROW(spring)                                                                                    \
    ROW(attractor)                                                                                 \
    ROW(vortex)                                                                                    \
    ROW(turbulence)                                                                                \
    ROW(coriolis)                                                                                  \
    ROW(thrust)                                                                                    \
    ROW(fluid)                                                                                     \
    ROW(gravitation)                                                                               \
    ROW(pair)

#define DECLARATION(name) extern const ForceLaw law_of_##name;
#define ADDRESS(name) &law_of_##name,

FORCE_LAWS(DECLARATION)

static const ForceLaw *const laws[] = {FORCE_LAWS(ADDRESS)};

const ForceLaw *force_law(int index)
{
    return index < COUNT_OF(laws) ? laws[index] : NULL;
}

const KeyTable *force_choice(int index)
{
    return index < COUNT_OF(laws) ? &laws[index]->about : NULL;
}

int force_slot(const ForceLaw *law, const char *name)
{
    const Key *key = law->about.keys;
    while (key->name && strcmp(key->name, name) != 0)
        key++;
    assert(key->name);
    return key->slot;
}
