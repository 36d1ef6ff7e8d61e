/* The names of a file's columns, and the other names that they answer to. */
#pragma once

#include "base/arena.h"
#include "base/names.h"
#include "table/rows.h"

/* The first two columns that have a name, or -1. */
typedef struct {
    int first, second;
} Namesakes;

typedef struct {
    Names names;
    LIST(Namesakes) columns; /* For each of the names. */
} HeaderIndex;

typedef struct {
    LIST(const char *) names;
    HeaderIndex as_spelled, as_plain;
} Headings;

void headings_add(Arena *arena, Headings *headings, const char *text);

/* Lets a column answer to another name too, unless that is taken. */
void headings_add_alias(Arena *arena, Headings *headings, const char *text, int column);

/* For headings that read as units, under the comment that `source` starts at. "s,m" may be units
 * or names, so the columns answer to both rows. */
void headings_take_comment(Arena *arena, Headings *headings, RowSource source);

/* By exact spelling, or else without regard to case and punctuation. */
Namesakes headings_find(Arena *arena, const Headings *headings, const char *name);
