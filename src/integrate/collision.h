/* A body meeting the ground and the walls. */
#pragma once

#include "integrate/solo.h"

/* Puts a body that is behind any surface back on it. Returns whether it was. */
bool collision_place(Solo *solo);

/* Applies the impact rule for each surface that the body touches and is moving into. Returns
 * whether there was one. */
bool collision_rebound(Solo *solo);

/* Decides which surfaces the body rests on, and whether the ground holds it still. Returns
 * whether that changed. */
bool collision_choose_supports(Solo *solo);
