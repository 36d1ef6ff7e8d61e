/* `expect`. */
#pragma once

#include "scenario/reader.h"

void read_expectations(Reader *reader);
