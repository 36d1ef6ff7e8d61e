/* Numbers names in the order in which they first appear. */
#pragma once

#include "base/arena.h"

/* Start from `(Names){.arena = arena}`. */
typedef struct {
    Arena *arena;
    LIST(const char *) texts;
    int *buckets; /* A hash table of index + 1. */
    int bucket_count;
} Names;

/* The index of `text` in `texts`, or -1. */
int names_find(const Names *names, const char *text);

/* The index of `text` in `texts`, to which a copy is added if it is new. */
int names_index(Names *names, const char *text);
