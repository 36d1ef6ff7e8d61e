/* The fluids that have names. */
#pragma once

#include "base/keys.h"
#include "formula/graph.h"

typedef struct {
    Node density, viscosity, sound_speed;
    Node is_in_range; /* Whether the model holds at this height. */
} MediumState;

/* For KEY_CHOICE. */
const KeyTable *medium_choice(int index);

/* Whether it depends on height. */
bool medium_varies(int choice);

/* `height` is geometric, and above sea level. */
MediumState medium_at(Graph *graph, int choice, Node height);
