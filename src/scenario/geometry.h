/* `gravity`, `ground`, `walls` and `regions`. */
#pragma once

#include "scenario/reader.h"

/* In this order: gravity says which way is up, and a region is open where it meets a surface. */
void read_gravity(Reader *reader);
void read_surfaces(Reader *reader);
void read_regions(Reader *reader);

/* The region's number, or -1 on failure. */
int find_region(Reader *reader, const Value *name);
