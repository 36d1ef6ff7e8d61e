/* Disjoint sets of the numbers from 0, by union-find. Each set is named by its least member. */
#pragma once

#include "base/arena.h"

/* Every number starts alone. */
static inline int *partition_create(Arena *arena, int count)
{
    int *parents = ARENA_NEW(arena, int, count);
    for (int number = 0; number < count; number++)
        parents[number] = number;
    return parents;
}

static inline int partition_find(int *parents, int number)
{
    while (parents[number] != number)
        number = parents[number] = parents[parents[number]];
    return number;
}

static inline void partition_join(int *parents, int a, int b)
{
    a = partition_find(parents, a);
    b = partition_find(parents, b);
    parents[a < b ? b : a] = a < b ? a : b;
}
