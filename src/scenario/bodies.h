/* `bodies` and `emitters`, in two passes. */
#pragma once

#include "scenario/reader.h"

/* Finds what formulas can see of a body: its properties and its mass. */
void read_body_outlines(Reader *reader);

/* Reads the starting values. They need gravity, which is such a formula. */
void read_body_starts(Reader *reader);
