/* Finding the points near a place, through a grid of cells as wide as the reach. */
#pragma once

#include "base/arena.h"
#include "base/vec3.h"

typedef struct {
    Vec3 low, high;
} Box;

#define BOX_EMPTY ((Box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline Box box_widen(Box box, Vec3 point)
{
    return (Box){
        {lesser(point.x, box.low.x), lesser(point.y, box.low.y), lesser(point.z, box.low.z)},
        {greater(point.x, box.high.x), greater(point.y, box.high.y), greater(point.z, box.high.z)}};
}

/* Start from a zeroed one. The grid wraps round where it would have far more cells than points. */
typedef struct {
    double low[3], reach;
    int64_t sizes[3];
    ROOM(int) starts;  /* By cell: where its points start. */
    ROOM(int) numbers; /* Those of the points, cell by cell. */
    ROOM(Vec3) sorted;
} Cells;

/* Takes the points from `first` to `end`. False if they are too far apart, or not finite. */
bool cells_fill(Cells *cells, Arena *arena, Vec3s points, int first, int end, double reach);

/* Writes the numbers of the points within reach of `place`, which must be among those taken, and
 * returns how many. `found` has room for one more than all. */
int cells_find(const Cells *cells, Vec3 place, int *found);
