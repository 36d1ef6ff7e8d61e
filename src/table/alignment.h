/* Where spaces separate the fields, a blank cell shows only in how the others line up. */
#pragma once

#include "base/arena.h"
#include "table/layout.h"

typedef struct {
    Stretch *columns; /* What a name and the fields under it cover. NULL if two columns overlap. */
    int *places;      /* Room for a row's. */
    int count;
} Alignment;

/* `source` starts at the header, whose names follow `skipped` fields that mark it as a comment. */
Alignment alignment_measure(Arena *arena, RowSource source, int skipped);

/* Spreads a short row over the columns. Returns false unless each field is under just one. */
bool alignment_place(const Alignment *alignment, TextRows *rows);
