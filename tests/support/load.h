/* Scenarios for unit tests. They are written with ' for ", to stay readable as C strings. */
#pragma once

#include "scenario/scenario.h"

/* Fails the test if it does not load. */
Model *load_scenario(const char *text, LoadOptions options);
