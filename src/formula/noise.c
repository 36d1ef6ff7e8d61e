/* Each corner of a unit lattice has a random height and slope, and a cell blends its corners'
 * planes. The cell is a switch. So `accurate` stops at each one that a body enters, however long
 * the step, sees a polynomial in between, and hashes the corners once a cell. */
#include "formula/noise.h"

enum { MOST_CORNERS = 1 << NOISE_MOST_ARGUMENTS };

/* A corner's height is within 1 of zero, and its slopes within this. With 2, the middle of a cell
 * varies about as much as its corners do. */
static const double STEEPEST = 2;

/* It shifts the lattice, so that no round number lies on the edge of a cell. */
static const double GOLDEN_SECTION = 0.6180339887498949;

typedef struct {
    int axis_count;
    Node shares[NOISE_MOST_ARGUMENTS]; /* Of the way across the cell. */
    Node keys[MOST_CORNERS];           /* Bit k of the index is set at the high end of axis k. */
} NoiseCell;

static Node hash(Graph *graph, Node key, Node number)
{
    return graph_apply(graph, OP_HASH, key, number, 0);
}

/* Fields of different `family` are unrelated. */
static NoiseCell find_cell(Graph *graph, const Node *arguments, int count, Node family)
{
    Node seed = graph_constant(graph, (double)graph->seed);
    NoiseCell cell = {count, .keys = {hash(graph, seed, family)}};
    for (int axis = 0; axis < count; axis++) {
        Node shifted =
            node_add(graph, arguments[axis], graph_constant(graph, (axis + 1) * GOLDEN_SECTION));
        Node low = graph_apply(graph, OP_CELL, shifted, 0, 0);
        Node high = node_add(graph, low, NODE_ONE);
        cell.shares[axis] = node_subtract(graph, shifted, low);
        for (int corner = 0; corner < 1 << axis; corner++) {
            cell.keys[corner + (1 << axis)] = hash(graph, cell.keys[corner], high);
            cell.keys[corner] = hash(graph, cell.keys[corner], low);
        }
    }
    return cell;
}

/* height + slope . (share - corner). The corner's numbers are drawn from `first` on. */
static Node plane_of(Graph *graph, const NoiseCell *cell, int corner, int first)
{
    Node key = cell->keys[corner], plane = hash(graph, key, graph_constant(graph, first));
    for (int axis = 0; axis < cell->axis_count; axis++) {
        Node drawn = hash(graph, key, graph_constant(graph, first + 1 + axis));
        Node slope = node_multiply(graph, drawn, graph_constant(graph, STEEPEST));
        Node offset =
            node_subtract(graph, cell->shares[axis], graph_constant(graph, corner >> axis & 1));
        plane = node_add(graph, plane, node_multiply(graph, slope, offset));
    }
    return plane;
}

/* u^3 (10 + u (6 u - 15)). Its first two derivatives are 0 at both ends, so those of a blend are
 * continuous. */
static Node weight_at(Graph *graph, Node u)
{
    Node line = node_subtract(graph, node_multiply(graph, graph_constant(graph, 6), u),
                              graph_constant(graph, 15));
    Node parabola = node_add(graph, graph_constant(graph, 10), node_multiply(graph, u, line));
    return node_multiply(graph, node_power(graph, u, 3), parabola);
}

static Node blend(Graph *graph, const NoiseCell *cell, int field)
{
    Node values[MOST_CORNERS] = {0};
    for (int corner = 0; corner < 1 << cell->axis_count; corner++)
        values[corner] = plane_of(graph, cell, corner, field * (cell->axis_count + 1));
    for (int axis = cell->axis_count - 1; axis >= 0; axis--) {
        Node weight = weight_at(graph, cell->shares[axis]);
        for (int corner = 0; corner < 1 << axis; corner++) {
            Node low = values[corner], high = values[corner + (1 << axis)];
            values[corner] =
                node_add(graph, low, node_multiply(graph, weight, node_subtract(graph, high, low)));
        }
    }
    return values[0];
}

static Node paced(Graph *graph, Node share)
{
    return graph_mark_wild(graph, graph_apply(graph, OP_PACED, share, 0, 0));
}

Node noise_node(Graph *graph, const Node *arguments, int count)
{
    NoiseCell cell = find_cell(graph, arguments, count, graph_constant(graph, count));
    for (int axis = 0; axis < count; axis++)
        cell.shares[axis] = paced(graph, cell.shares[axis]);
    Node s = blend(graph, &cell, 0);
    Node square = node_add(graph, NODE_ONE, node_multiply(graph, s, s));
    return node_divide(graph, s, graph_apply(graph, OP_SQRT, square, 0, 0));
}

/* The mean square of one slope of a blend in three dimensions. Its random numbers are independent,
 * and each has the variance 1/3. The means are over one axis of a cell, summed for both ends, of
 * the squares of: the weight w, w times the offset d, and their derivatives. */
static double mean_square_slope(void)
{
    const double w = 181.0 / 231, wd = 535.0 / 9009, w_rate = 20.0 / 7, wd_rate = 60.0 / 77;
    double of_heights = w_rate * w * w, of_slopes = wd_rate * w * w + 2 * w_rate * wd * w;
    return (of_heights + STEEPEST * STEEPEST * of_slopes) / 3;
}

NoisePotential noise_potential(Graph *graph, NodeVector place, Node draw)
{
    /* The families above 0 are those of noise(). */
    NoiseCell cell = find_cell(graph, place.axes, 3, node_negate(graph, draw));
    /* A curl is made of six independent slopes. */
    NoisePotential potential = {.typical_curl = sqrt(6 * mean_square_slope())};
    for (int axis = 0; axis < 3; axis++) {
        potential.field.axes[axis] = blend(graph, &cell, axis);
        potential.pace = node_add(graph, potential.pace, paced(graph, cell.shares[axis]));
    }
    return potential;
}
