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

/* Whether it takes a temperature, a pressure and a humidity. */
bool medium_has_weather(int choice);

/* An ideal mixture of dry air and water vapour. What is NODE_ABSENT is as in dry air at sea level.
 * It is in range while the vapour has no more than the whole pressure. */
MediumState medium_of_weather(Graph *graph, Node temperature, Node pressure, Node humidity);

/* `height` is geometric, and above sea level. */
MediumState medium_at(Graph *graph, int choice, Node height);
