#pragma once

#include "integrate/solo.h"

/* Takes the settled body in `solo->record` through `solo->interval`. */
void accurate_follow(Solo *solo);
