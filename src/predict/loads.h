/* What acts on one body, reduced to the numbers that the closed forms take. The laws are stated
 * here afresh, so that a fault in src/laws cannot hide in both. */
#pragma once

#include "model/model.h"

/* Each force is divided by the mass. */
typedef struct {
    double mass;
    Vec3 push; /* Constant forces, and what linear drag and springs add at rest at the origin. */
    double largest_push; /* On the way to that sum, in which large terms may cancel. */
    double damping;      /* Of linear drag. */
    double stiffness;
    double quadratic;
    Vec3 wind; /* Of quadratic drag. */

    /* A spring's rest length and damping act only along the line to its anchor. */
    Vec3 anchor;
    double radial_push, radial_damping;
    const char *spring_place, *quadratic_place; /* NULL without such a force. */

    double friction, static_friction, restitution;
} Loads;

typedef struct LoadReader LoadReader;

/* Returns NULL, and names the cause, if the model holds something with no closed form. */
LoadReader *loads_reader_create(Arena *arena, const Model *model, bool is_discrete, Error *error);

/* `record` is a started body's. Fails on a mix of forces that has no closed form. */
bool loads_read(LoadReader *reader, const double *record, Loads *loads, Error *error);
