/* A starting velocity, which may be given as a speed and a direction. */
#pragma once

#include "scenario/formulas.h"

NodeVector read_velocity(const Setting *setting, const Value *body);
