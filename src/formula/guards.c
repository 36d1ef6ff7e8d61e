#include "formula/guards.h"

#include "base/memory.h"
#include "base/tolerances.h"
#include "formula/algebra.h"
#include "formula/curve.h"
#include "formula/derivative.h"
#include "formula/parser.h"

#include <stdlib.h>

enum { HELD, LIVE, FORM_COUNT };
enum { NO_CONCERN = -1 };

/* What is known of one node that the roots read. */
typedef struct {
    Node forms[FORM_COUNT];
    Node exclusion; /* 1 in the lanes where nothing that reads it matters. */
    bool is_leading, is_watched, is_tested_for_zero;
} Entry;

typedef struct {
    Graph *graph;
    const GuardOptions *options;
    NodeList reach;
    Entry *entries;
    NodeList guard_roots[FORM_COUNT];
    Guarded result;
} Holder;

static Entry *entry_of(const Holder *holder, Node node)
{
    return &holder->entries[graph_place_in(holder->reach, node)];
}

static void add_concern(Graph *graph, Entry *entry, Node excludes)
{
    bool is_new = entry->exclusion == NO_CONCERN || entry->exclusion == excludes;
    entry->exclusion = is_new ? excludes : node_when(graph, entry->exclusion, excludes);
}

/* Passes what is asked of each node down to its operands. */
static void survey(Holder *holder)
{
    Graph *graph = holder->graph;
    const GuardOptions *options = holder->options;
    for (int place = 0; place < holder->reach.count; place++)
        holder->entries[place].exclusion = NO_CONCERN;
    for (int root = 0; root < options->leading_root_count; root++)
        entry_of(holder, options->roots.items[root])->is_leading = true;
    FOR_EACH (condition, options->conditions)
        entry_of(holder, *condition)->is_watched = true;
    FOR_EACH (concern, options->concerns)
        add_concern(graph, entry_of(holder, concern->node), concern->excludes);
    for (int place = holder->reach.count - 1; place >= 0; place--) {
        const Entry *user = &holder->entries[place];
        GraphNode node = graph->nodes[holder->reach.items[place]];
        for (int index = 0; index < operation_operand_count(node.operation); index++) {
            Entry *operand = entry_of(holder, node.operands[index]);
            operand->is_leading |= user->is_leading;
            operand->is_watched |= user->is_watched;
            operand->is_tested_for_zero |=
                node.operation == OP_IS_ZERO
                    ? user->is_watched
                    : node.operation == OP_NEGATE && user->is_tested_for_zero;
            if (user->exclusion != NO_CONCERN && graph->nodes[node.operands[index]].traits)
                add_concern(graph, operand, user->exclusion);
        }
    }
}

static Node unless_excluded(const Holder *holder, const Entry *entry, Node value, double otherwise)
{
    if (entry->exclusion == NO_CONCERN)
        return value;
    return node_select(holder->graph, entry->exclusion, graph_constant(holder->graph, otherwise),
                       value);
}

/* The knot at the start of a table's segment, or with `offset` 1, at its end. */
static Node knot_of(Graph *graph, OperationArray knots, Node segment, int offset)
{
    return graph_apply_array(graph, OP_LOOKUP, segment,
                             (OperationArray){knots.items + offset, knots.length - offset});
}

Node guards_margin(Graph *graph, GraphNode source, const Node *operands, Node piece)
{
    if (source.operation == OP_SIGN)
        return graph_apply(graph, OP_SIGN_MARGIN, operands[0], operands[1], piece);
    bool is_floor = source.operation != OP_SEGMENT;
    Node start = is_floor ? piece : knot_of(graph, source.array, piece, 0);
    Node end = is_floor ? node_add(graph, piece, NODE_ONE) : knot_of(graph, source.array, piece, 1);
    return graph_apply(graph, OP_INTERVAL_MARGIN, operands[0], start, end);
}

static void add_guard(Holder *holder, Node node, Entry *entry, Node operands[FORM_COUNT][3])
{
    Graph *graph = holder->graph;
    GraphNode source = graph->nodes[node];
    Guard guard = {.input = holder->options->first_input + holder->result.guards.count,
                   .source = node,
                   .is_sign = source.operation == OP_SIGN,
                   .is_watched = entry->is_watched,
                   .reads_velocity = graph_reads(graph, node, holder->options->velocity)};
    guard.is_equality = guard.is_sign && entry->is_tested_for_zero;
    if (source.operation == OP_SEGMENT && !curve_has_steps(source.array)) {
        guard.knots = source.array;
        guard.abscissa = operands[HELD][0];
    }
    Node piece = entry->forms[HELD] = graph_input(graph, guard.input, 0);
    entry->forms[LIVE] =
        graph_apply(graph, OP_HOLD, piece, graph_rebuild(graph, node, operands[LIVE]), 0);
    for (int form = 0; form < FORM_COUNT; form++) {
        Node margin = guards_margin(graph, source, operands[form], entry->forms[form]);
        LIST_PUSH(graph->arena, holder->guard_roots[form], entry->forms[form]);
        LIST_PUSH(graph->arena, holder->guard_roots[form],
                  unless_excluded(holder, entry, margin, NAN));
    }
    Node boundary = guard.is_sign ? operands[HELD][1] : piece;
    if (source.operation == OP_SEGMENT)
        boundary = knot_of(graph, source.array, piece, 0);
    guard.argument = node_subtract(graph, operands[HELD][0], boundary);
    LIST_PUSH(graph->arena, holder->result.guards, guard);
}

/* A table whose argument is a + rate * t reaches the knot k at t + (k - argument) / rate. Returns
 * false for any other switch. */
static bool add_known_knots(Holder *holder, Node node, Entry *entry, Node operands[FORM_COUNT][3])
{
    Graph *graph = holder->graph;
    const GuardOptions *options = holder->options;
    GraphNode source = graph->nodes[node];
    Node rate, t = options->t, now = options->held_time;
    if (source.operation != OP_SEGMENT || !entry->is_leading || entry->is_watched ||
        curve_has_steps(source.array) ||
        graph_reads(graph, operands[HELD][0], options->varying & ~options->time))
        return false;
    derivative_take(graph, operands[HELD], 1, &(Node){NODE_ONE}, 1, &rate);
    if (graph_reads(graph, rate, options->varying))
        return false;
    bool is_time = operands[HELD][0] == t;
    /* The segment is that of an argument a rounding further on, so a knot is always left behind. */
    Node size, rounding = graph_constant(graph, ROUNDING);
    derivative_sum_sizes(graph, operands[HELD], 1, &t, 1, &size);
    Node ahead =
        is_time ? NODE_ZERO : FORMULA(graph, "sign(rate) * rounding * size", rate, rounding, size);
    for (int form = 0; form < FORM_COUNT; form++) {
        Node later[3] = {node_add(graph, operands[form][0], ahead)};
        graph_substitute(graph, (NodeList){later, 1}, (NodeList){&t, 1}, &now);
        entry->forms[form] = graph_rebuild(graph, node, later);
    }
    graph_substitute(graph, (NodeList){operands[HELD], 1}, (NodeList){&t, 1}, &now);
    Node start = knot_of(graph, source.array, entry->forms[HELD], 0), argument = operands[HELD][0];
    Node end = knot_of(graph, source.array, entry->forms[HELD], 1), due = end;
    if (!is_time)
        due = FORMULA(graph,
                      "rate ? now + max(0, ((rate > 0 ? end : start) - argument) / rate) : 1/0",
                      rate, now, start, end, argument);
    due = graph_apply(graph, OP_HOLD, due, graph_constant(graph, INFINITY), 0);
    holder->result.next_knot =
        node_min(graph, holder->result.next_knot, unless_excluded(holder, entry, due, INFINITY));
    return true;
}

/* Friction written as -v / speed has no value at rest, and flips at once there. Dividing by
 * hypot(speed, creep) instead makes it a very strong drag near rest, which holds the body. */
static Node keep_from_zero(const Holder *holder, Node divisor, int form)
{
    Graph *graph = holder->graph;
    GraphNode source = graph->nodes[divisor];
    Node own = entry_of(holder, divisor)->forms[form], creep = holder->options->creep;
    if (!graph_reads(graph, divisor, holder->options->velocity))
        return own;
    if (graph_is_size(graph, divisor))
        return graph_apply(graph, OP_HYPOT, own, creep, 0);
    if (graph_is_sum_of_squares(graph, divisor))
        return FORMULA(graph, "own + creep^2", own, creep);
    if (source.operation != OP_MULTIPLY)
        return own;
    Node first = keep_from_zero(holder, source.operands[0], form);
    return graph_apply(graph, OP_MULTIPLY, first, keep_from_zero(holder, source.operands[1], form),
                       0);
}

/* Which operand the operation divides by, or -1. */
static int divisor_of(const Graph *graph, GraphNode source)
{
    if (source.operation == OP_POW && graph_value(graph, source.operands[1]) < 0)
        return 0;
    return source.operation == OP_DIVIDE ? 1 : -1;
}

static void hold_node(Holder *holder, Node node, Entry *entry)
{
    Graph *graph = holder->graph;
    GraphNode source = graph->nodes[node];
    Node operands[FORM_COUNT][3];
    for (int form = 0; form < FORM_COUNT; form++) {
        for (int index = 0; index < 3; index++)
            operands[form][index] = entry_of(holder, source.operands[index])->forms[form];
        int divisor = divisor_of(graph, source);
        if (divisor >= 0 && source.is_wild && entry->is_leading)
            operands[form][divisor] = keep_from_zero(holder, source.operands[divisor], form);
    }
    if (!operation_is_switch(source.operation) ||
        !graph_reads(graph, node, holder->options->varying)) {
        for (int form = 0; form < FORM_COUNT; form++)
            entry->forms[form] = graph_rebuild(graph, node, operands[form]);
    } else if (!add_known_knots(holder, node, entry, operands)) {
        add_guard(holder, node, entry, operands);
    }
}

static NodeList roots_in_form(const Holder *holder, int form)
{
    Arena *arena = holder->graph->arena;
    NodeList roots = {0};
    FOR_EACH (root, holder->options->roots)
        LIST_PUSH(arena, roots, entry_of(holder, *root)->forms[form]);
    FOR_EACH (root, holder->guard_roots[form])
        LIST_PUSH(arena, roots, *root);
    return roots;
}

Guarded guards_hold(Graph *graph, const GuardOptions *options)
{
    Holder holder = {graph, options, graph_reach(graph, options->roots.items, options->roots.count),
                     .result.next_knot = graph_constant(graph, INFINITY)};
    holder.entries = memory_allocate(holder.reach.count, sizeof *holder.entries);
    survey(&holder);
    for (int is_leading = true; is_leading >= 0; is_leading--) {
        for (int place = 0; place < holder.reach.count; place++)
            if (holder.entries[place].is_leading == is_leading)
                hold_node(&holder, holder.reach.items[place], &holder.entries[place]);
        if (is_leading)
            holder.result.leading_count = holder.result.guards.count;
    }
    holder.result.held = roots_in_form(&holder, HELD);
    holder.result.live = roots_in_form(&holder, LIVE);
    free(holder.entries);
    free(holder.reach.items);
    return holder.result;
}
