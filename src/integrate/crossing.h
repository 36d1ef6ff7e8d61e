/* Finding where a margin first reaches its level within a substep. */
#pragma once

#include "integrate/substep.h"

/* If one of the margins crosses, shortens the substep to end just past that, and returns true.
 * The solo's levels must be those of the substep's start. */
bool crossing_find(Solo *solo, Margins margins, Substep *substep);
