#include "formula/guards.h"

#include "base/memory.h"
#include "formula/algebra.h"

#include <stdlib.h>

static Node margin_of(Graph *graph, GraphNode source, Node piece)
{
    Node a = source.operands[0];
    if (source.operation == OP_SIGN)
        return graph_apply(graph, OP_SIGN_MARGIN, a, source.operands[1], piece);
    if (source.operation == OP_FLOOR)
        return graph_apply(graph, OP_INTERVAL_MARGIN, a, piece, node_add(graph, piece, NODE_ONE));
    OperationArray ends = {source.array.items + 1, source.array.length - 1};
    Node start = graph_apply_array(graph, OP_LOOKUP, piece, source.array);
    Node end = graph_apply_array(graph, OP_LOOKUP, piece, ends);
    return graph_apply(graph, OP_INTERVAL_MARGIN, a, start, end);
}

static Guard guard_switch(Graph *graph, Node live, int input)
{
    GraphNode source = graph->nodes[live];
    Guard guard = {.input = input, .is_sign = source.operation == OP_SIGN};
    guard.piece = graph_apply(graph, OP_HOLD, graph_input(graph, input, 0), live, 0);
    guard.margin = margin_of(graph, source, guard.piece);
    Node boundary = guard.is_sign ? source.operands[1] : guard.piece;
    if (source.operation == OP_SEGMENT)
        boundary = graph_apply_array(graph, OP_LOOKUP, guard.piece, source.array);
    guard.argument = node_subtract(graph, source.operands[0], boundary);
    return guard;
}

enum { NO_CONCERN = -1 };

static void add_concern(Graph *graph, Node *exclusion, Node excludes)
{
    bool is_new = *exclusion == NO_CONCERN || *exclusion == excludes;
    *exclusion = is_new ? excludes : node_when(graph, *exclusion, excludes);
}

/* For each node, where nothing that reads it matters. Release with free(). */
static Node *find_exclusions(Graph *graph, Concerns concerns, int size)
{
    Node *exclusions = memory_allocate(size, sizeof *exclusions);
    for (Node node = 0; node < size; node++)
        exclusions[node] = NO_CONCERN;
    FOR_EACH (concern, concerns)
        add_concern(graph, &exclusions[concern->node], concern->excludes);
    for (Node node = size - 1; node >= 0; node--) {
        GraphNode user = graph->nodes[node];
        for (int index = 0; exclusions[node] != NO_CONCERN && index < 3; index++)
            if (graph->nodes[user.operands[index]].traits)
                add_concern(graph, &exclusions[user.operands[index]], exclusions[node]);
    }
    return exclusions;
}

typedef struct {
    Graph *graph;
    const GuardOptions *options;
    int size;                /* Of the graph at the start. */
    Node *held, *exclusions; /* By node. */
    Guards guards;
} Holder;

static Node add_guard(Holder *holder, Node node)
{
    Graph *graph = holder->graph;
    Guard guard = guard_switch(graph, holder->held[node],
                               holder->options->first_input + holder->guards.all.count);
    if (holder->exclusions[node] != NO_CONCERN)
        guard.margin =
            node_select(graph, holder->exclusions[node], graph_constant(graph, NAN), guard.margin);
    LIST_PUSH(graph->arena, holder->guards.all, guard);
    return guard.piece;
}

/* Fills `held` for the nodes that the first roots read, other than those done before. */
static void hold_switches(Holder *holder, int root_count)
{
    Graph *graph = holder->graph;
    bool *needed = graph_needed(graph, holder->options->roots.items, root_count);
    for (Node node = NODE_ONE; node < holder->size; node++) {
        if (!needed[node] || holder->held[node])
            continue;
        Operation operation = graph->nodes[node].operation;
        holder->held[node] = graph_rebuild(graph, node, holder->held);
        if ((operation == OP_SIGN || operation == OP_FLOOR || operation == OP_SEGMENT) &&
            graph_reads(graph, node, holder->options->varying))
            holder->held[node] = add_guard(holder, node);
    }
    free(needed);
}

Guards guards_hold(Graph *graph, const GuardOptions *options)
{
    Holder holder = {graph, options, .size = graph->count};
    holder.held = memory_allocate(holder.size, sizeof *holder.held);
    holder.exclusions = find_exclusions(graph, options->concerns, holder.size);
    hold_switches(&holder, options->leading_root_count);
    holder.guards.leading_count = holder.guards.all.count;
    hold_switches(&holder, options->roots.count);
    FOR_EACH (root, options->roots)
        *root = holder.held[*root];
    free(holder.exclusions);
    free(holder.held);
    return holder.guards;
}
