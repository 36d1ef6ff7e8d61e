/* `forces`. A law's key table says how to read it. */
#pragma once

#include "scenario/reader.h"

void read_forces(Reader *reader);
