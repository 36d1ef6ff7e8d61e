/* Up to three small numbers, which fit in one field of a body. Three constraints fix a point. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { TRIO_BITS = 17, TRIO_LIMIT = (1 << TRIO_BITS) - 1 };

typedef struct {
    int count;
    int items[3]; /* Each below TRIO_LIMIT. */
} Trio;

/* An empty trio is 0. */
static inline double trio_pack(Trio trio)
{
    int64_t packed = 0;
    while (trio.count)
        packed = packed << TRIO_BITS | (trio.items[--trio.count] + 1);
    return (double)packed;
}

static inline Trio trio_unpack(double field)
{
    Trio trio = {0};
    for (int64_t packed = (int64_t)field; packed && trio.count < 3; packed >>= TRIO_BITS)
        trio.items[trio.count++] = (int)(packed & TRIO_LIMIT) - 1;
    return trio;
}

static inline bool trio_has(Trio trio, int item)
{
    for (int index = 0; index < trio.count; index++)
        if (trio.items[index] == item)
            return true;
    return false;
}

static inline Trio trio_without(Trio trio, int item)
{
    Trio rest = {0};
    for (int index = 0; index < trio.count; index++)
        if (trio.items[index] != item)
            rest.items[rest.count++] = trio.items[index];
    return rest;
}

static inline bool trio_are_same(Trio a, Trio b)
{
    for (int index = 0; index < a.count; index++)
        if (!trio_has(b, a.items[index]))
            return false;
    return a.count == b.count;
}
