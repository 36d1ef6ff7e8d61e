#include "base/skyline.h"

#include "base/order.h"

#include <math.h>

enum { MOST_ENTRIES = 1 << 25 };

/* Reverse Cuthill-McKee: the blocks in the order of a breadth-first search, backwards. Neighbours
 * then stay close together, and a hub comes after its spokes. */
static void order_blocks(Skyline *matrix, Arena *arena, int count, const SkylineEdge *edges,
                         int edge_count)
{
    int *places = ROOM_RESERVE(arena, matrix->places, count);
    int *queue = ROOM_RESERVE(arena, matrix->scratch, 2 * count + 2 + 2 * edge_count);
    int *starts = memset(queue + count, 0, (count + 2) * sizeof(int)),
        *neighbours = starts + count + 2;
    for (const SkylineEdge *edge = edges; edge_count && edge < edges + edge_count; edge++) {
        starts[edge->a + 2]++;
        starts[edge->b + 2]++;
    }
    for (int block = 0; block < count; block++) {
        starts[block + 2] += starts[block + 1];
        places[block] = -1;
    }
    for (const SkylineEdge *edge = edges; edge_count && edge < edges + edge_count; edge++) {
        neighbours[starts[edge->a + 1]++] = edge->b;
        neighbours[starts[edge->b + 1]++] = edge->a;
    }
    for (int root = 0, next = 0, end = 0; root < count; root++) {
        if (places[root] < 0) {
            places[root] = count - 1 - end;
            queue[end++] = root;
        }
        for (; next < end; next++) {
            for (int index = starts[queue[next]]; index < starts[queue[next] + 1]; index++) {
                if (places[neighbours[index]] < 0) {
                    places[neighbours[index]] = count - 1 - end;
                    queue[end++] = neighbours[index];
                }
            }
        }
    }
}

bool skyline_shape(Skyline *matrix, Arena *arena, int block_count, int block,
                   const SkylineEdge *edges, int edge_count)
{
    order_blocks(matrix, arena, block_count, edges, edge_count);
    matrix->block = block;
    matrix->size = block * block_count;
    int *firsts = ROOM_RESERVE(arena, matrix->firsts, matrix->size);
    int *starts = ROOM_RESERVE(arena, matrix->starts, matrix->size);
    for (int row = 0; row < matrix->size; row++)
        firsts[row] = row - row % block;
    for (int index = 0; index < edge_count; index++) {
        int a = matrix->places.items[edges[index].a] * block,
            b = matrix->places.items[edges[index].b] * block;
        int *first = &firsts[greater_whole(a, b)];
        *first = (int)lesser_whole(*first, lesser_whole(a, b));
    }
    int64_t count = 0;
    for (int row = 0; row < matrix->size && count <= MOST_ENTRIES; row++) {
        firsts[row] = firsts[row - row % block];
        starts[row] = (int)count;
        count += 2 * (row - firsts[row]) + 1;
    }
    if (count > MOST_ENTRIES && edge_count)
        return false;
    ROOM_RESERVE(arena, matrix->entries, (int)count);
    ROOM_RESERVE(arena, matrix->sorted, matrix->size);
    return true;
}

/* The row of L, from its first column, and the column of U, from its first row to the diagonal. */
static double *row_of(const Skyline *matrix, int index)
{
    return matrix->entries.items + matrix->starts.items[index];
}

static double *column_of(const Skyline *matrix, int index)
{
    return row_of(matrix, index) + index - matrix->firsts.items[index];
}

static double *pivot_of(const Skyline *matrix, int index)
{
    return column_of(matrix, index) + index - matrix->firsts.items[index];
}

void skyline_make_identity(Skyline *matrix)
{
    memset(matrix->entries.items, 0, matrix->entries.count * sizeof(double));
    for (int index = 0; index < matrix->size; index++)
        *pivot_of(matrix, index) = 1;
}

static double dot(const double *a, const double *b, int count)
{
    double sum = 0;
    for (int index = 0; index < count; index++)
        sum += a[index] * b[index];
    return sum;
}

bool skyline_factor(Skyline *matrix)
{
    const int *firsts = matrix->firsts.items;
    for (int i = 0; i < matrix->size; i++) {
        double *row = row_of(matrix, i), *column = column_of(matrix, i);
        for (int j = firsts[i]; j < i; j++) {
            int from = (int)greater_whole(firsts[i], firsts[j]), own = from - firsts[i],
                other = from - firsts[j];
            column[j - firsts[i]] -= dot(row_of(matrix, j) + other, column + own, j - from);
            row[j - firsts[i]] -= dot(row + own, column_of(matrix, j) + other, j - from);
            row[j - firsts[i]] /= *pivot_of(matrix, j);
        }
        double pivot = *pivot_of(matrix, i) -= dot(row, column, i - firsts[i]);
        if (pivot == 0 || !isfinite(pivot))
            return false;
    }
    return true;
}

void skyline_solve(const Skyline *matrix, double *values)
{
    const int *firsts = matrix->firsts.items, block = matrix->block;
    double *sorted = matrix->sorted.items;
    for (int index = 0; index < matrix->places.count; index++)
        memcpy(sorted + matrix->places.items[index] * block, values + index * block,
               block * sizeof *values);
    for (int i = 0; i < matrix->size; i++)
        sorted[i] -= dot(row_of(matrix, i), sorted + firsts[i], i - firsts[i]);
    for (int i = matrix->size - 1; i >= 0; i--) {
        const double *column = column_of(matrix, i), value = sorted[i] /= *pivot_of(matrix, i);
        for (int j = firsts[i]; j < i; j++)
            sorted[j] -= column[j - firsts[i]] * value;
    }
    for (int index = 0; index < matrix->places.count; index++)
        memcpy(values + index * block, sorted + matrix->places.items[index] * block,
               block * sizeof *values);
}
