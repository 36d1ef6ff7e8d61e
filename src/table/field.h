/* Text as a field of the CSV that trajsim writes. */
#pragma once

#include "base/arena.h"

/* `text` itself, or a quoted copy where CSV needs one. */
const char *field_quote(Arena *arena, const char *text);
