#include "formula/lattice.h"

#include "formula/algebra.h"
#include "formula/curve.h"

/* Segment k starts at knots[k]. An argument on it is the share (argument - start[k]) * scale[k] of
 * the way across a cell, whose low corner is `offset[k]` further along the values. */
typedef struct {
    OperationArray knots, start, scale, offset;
    int stride;
} Axis;

struct Lattice {
    Axis axes[LATTICE_MOST_AXES];
    int axis_count;
    /* The value at each corner of each cell. Bit k of a corner is set at the high end of axis k. */
    OperationArray corners[1 << LATTICE_MOST_AXES];
};

static Axis axis_create(Arena *arena, OperationArray points, int stride)
{
    int count = points.length;
    double *knots = ARENA_NEW(arena, double, count + 2);
    double *start = ARENA_NEW(arena, double, count + 1);
    double *scale = ARENA_NEW(arena, double, count + 1);
    double *offset = ARENA_NEW(arena, double, count + 1);
    knots[0] = -INFINITY;
    for (int point = 0; point < count; point++) {
        knots[point + 1] = start[point + 1] = points.items[point];
        offset[point + 1] = point * stride;
        if (point + 1 < count)
            scale[point + 1] = 1 / (points.items[point + 1] - points.items[point]);
    }
    knots[count + 1] = INFINITY;
    return (Axis){
        {knots, count + 2}, {start, count + 1}, {scale, count + 1}, {offset, count + 1}, stride};
}

/* Angles that are each the short way round from their neighbour. */
static OperationArray turn_towards(Arena *arena, OperationArray angles, OperationArray neighbours,
                                   double period)
{
    double *turned = ARENA_NEW(arena, double, angles.length);
    for (int cell = 0; cell < angles.length; cell++)
        turned[cell] = angle_nearest(angles.items[cell], neighbours.items[cell], period);
    return (OperationArray){turned, angles.length};
}

const Lattice *lattice_create(Arena *arena, const OperationArray *axes, int axis_count,
                              const double *values, double period)
{
    Lattice *lattice = ARENA_NEW(arena, Lattice, 1);
    int count = 1, padding = 0;
    for (int axis = 0; axis < axis_count; axis++) {
        lattice->axes[axis] = axis_create(arena, axes[axis], count);
        padding += count;
        count *= axes[axis].length;
    }
    /* Beyond a high edge the share is 0, so the far corners need only be there to be read. */
    double *padded = ARENA_NEW(arena, double, count + padding);
    memcpy(padded, values, count * sizeof *padded);
    lattice->corners[0] = (OperationArray){padded, count + padding};
    for (int axis = 0, bit = 1; axis < axis_count; axis++, bit *= 2) {
        for (int low = 0; low < bit; low++) {
            int length = lattice->corners[low].length - lattice->axes[axis].stride;
            OperationArray high = {padded + (count + padding - length), length};
            lattice->corners[low + bit] =
                period ? turn_towards(arena, high, lattice->corners[low], period) : high;
        }
    }
    lattice->axis_count = axis_count;
    return lattice;
}

int lattice_axis_count(const Lattice *lattice)
{
    return lattice->axis_count;
}

OperationArray lattice_knots(const Lattice *lattice, int axis)
{
    return lattice->axes[axis].knots;
}

double lattice_least(const Lattice *lattice)
{
    double least = 0;
    for (int point = 0; point < lattice->corners[0].length; point++)
        least = lesser(least, lattice->corners[0].items[point]);
    return least;
}

/* In a cell the table is a polynomial of the shares, such as a + b u + (c + d u) v. Its
 * coefficients are differences of the corners, and so stay put for as long as the cell is held. */
Node lattice_node(Graph *graph, const Lattice *lattice, const Node *arguments)
{
    Node shares[LATTICE_MOST_AXES], terms[1 << LATTICE_MOST_AXES] = {0}, cell = NODE_ZERO;
    for (int index = 0; index < lattice->axis_count; index++) {
        const Axis *axis = &lattice->axes[index];
        Node segment = graph_apply_array(graph, OP_SEGMENT, arguments[index], axis->knots);
        Node start = graph_apply_array(graph, OP_LOOKUP, segment, axis->start);
        Node scale = graph_apply_array(graph, OP_LOOKUP, segment, axis->scale);
        shares[index] = node_multiply(graph, scale, node_subtract(graph, arguments[index], start));
        cell = node_add(graph, cell, graph_apply_array(graph, OP_LOOKUP, segment, axis->offset));
    }
    int count = 1 << lattice->axis_count;
    for (int corner = 0; corner < count; corner++)
        terms[corner] = graph_apply_array(graph, OP_LOOKUP, cell, lattice->corners[corner]);
    for (int bit = 1; bit < count; bit *= 2)
        for (int corner = 0; corner < count; corner++)
            if (corner & bit)
                terms[corner] = node_subtract(graph, terms[corner], terms[corner - bit]);
    for (int axis = lattice->axis_count - 1, half = count / 2; half; axis--, half /= 2)
        for (int low = 0; low < half; low++)
            terms[low] =
                node_add(graph, terms[low], node_multiply(graph, shares[axis], terms[low + half]));
    return terms[0];
}
