/* How numbers, column names and text are spelled in CSV. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* Reads a whole field as a decimal number, "nan" or "inf". Sets `mark` to the decimal point or
 * comma that it has, or to 0. */
bool spelling_number(const char *text, double *value, char *mark);

/* Whether a field is empty, or is one of the words for a missing value. */
bool spelling_is_gap(const char *text);

/* Whether a path is that of a RASP motor. */
bool spelling_is_motor(const char *path);

/* Whether a number's mark could just as well separate thousands, as in "1,250". */
bool spelling_could_group(const char *number);

/* Whether a text is in brackets, or is made of common units, as "m/s^2" and "-" are. */
bool spelling_is_unit(const char *text);

/* A name without its invisible characters, and with plain spaces for any others. */
const char *spelling_visible_name(Arena *arena, const char *name);

/* A name in lower case, with one "_" for each run of spaces and punctuation inside it, so that
 * "Height (ft)" is "height_ft". */
const char *spelling_plain_name(Arena *arena, const char *name);

/* `text` itself, or a quoted copy where CSV needs one. */
const char *field_quote(Arena *arena, const char *text);
