/* The watches that raise the built-in events, and those of LoadOptions.marks. */
#pragma once

#include "scenario/reader.h"

/* Call it after read_events(): only what something listens for is watched. */
void watches_add(Reader *reader);
