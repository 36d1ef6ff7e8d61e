/* Changes to a scenario that keep it JSON, chosen with the key tables. */
#pragma once

#include <cjson/cJSON.h>
#include <stdint.h>

/* Adds, removes or replaces one key or item, at any depth. */
void mutator_change(cJSON *scenario, uint64_t seed);

/* Gives it one of the donor's top keys. Lists and named things join those that it has. */
void mutator_graft(cJSON *scenario, const cJSON *donor, uint64_t seed);
