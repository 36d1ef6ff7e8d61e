#include "formula/guards.h"

#include "base/memory.h"
#include "formula/algebra.h"
#include "formula/derivative.h"
#include "formula/parser.h"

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
    Guard guard = {.input = input,
                   .is_sign = source.operation == OP_SIGN,
                   .is_floor = source.operation == OP_FLOOR};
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
    int size;                            /* Of the graph at the start. */
    Node *held, *exclusions;             /* By node. */
    bool *is_paced, *is_tested_for_zero; /* By node. */
    Guards guards;
} Holder;

/* Guards the switch `live` in the lanes where `node` matters. */
static Node add_guard(Holder *holder, Node live, Node node)
{
    Graph *graph = holder->graph;
    Guard guard =
        guard_switch(graph, live, holder->options->first_input + holder->guards.all.count);
    guard.is_equality = guard.is_sign && holder->is_tested_for_zero[node];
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
        if (operation_is_switch(operation) && graph_reads(graph, node, holder->options->varying))
            holder->held[node] = add_guard(holder, holder->held[node], node);
    }
    free(needed);
}

/* For each node, whether a switch of the first roots reads it. Release with free(). */
static bool *read_by_switches(const Holder *holder, int root_count)
{
    const Graph *graph = holder->graph;
    bool *needed = graph_needed(graph, holder->options->roots.items, root_count);
    Node *switches = memory_allocate(holder->size, sizeof *switches);
    int count = 0;
    for (Node node = 0; node < holder->size; node++)
        if (needed[node] && operation_is_switch(graph->nodes[node].operation))
            switches[count++] = node;
    bool *read = graph_needed(graph, switches, count);
    free(switches);
    free(needed);
    return read;
}

/* Whether the node is a wave that could make half a turn within one step. */
static bool may_be_fast_wave(const Holder *holder, Node node)
{
    Graph *graph = holder->graph;
    const GuardOptions *options = holder->options;
    Operation operation = graph->nodes[node].operation;
    Node phase = graph->nodes[node].operands[0], rate;
    if ((operation != OP_SIN && operation != OP_COS && operation != OP_TAN) ||
        !graph_reads(graph, phase, options->varying))
        return false;
    if (graph_reads(graph, phase, options->varying & ~options->time))
        return true;
    derivative_take(graph, &phase, 1, &(Node){NODE_ONE}, 1, &rate);
    return FORMULA(graph, "abs(rate * dt) < 3", rate, options->dt) != NODE_ONE;
}

/* A switch on a wave, such as sin(400 * t) > 0, can flip many times between any samples that a
 * step takes of it. A guard that counts the wave's half turns cannot hide in that way, and cuts
 * the step into parts that sampling can follow. */
static void pace_waves(Holder *holder, int root_count)
{
    Graph *graph = holder->graph;
    bool *read = read_by_switches(holder, root_count);
    for (Node node = NODE_ONE; node < holder->size; node++) {
        if (!read[node] || holder->is_paced[node] || !may_be_fast_wave(holder, node))
            continue;
        Node phase = holder->held[graph->nodes[node].operands[0]];
        /* The offset keeps the cuts away from the round phases at which other things happen. */
        add_guard(holder, FORMULA(graph, "floor(phase / 3 + 0.382)", phase), node);
        holder->is_paced[node] = true;
    }
    free(read);
}

/* For each node, whether the roots ask if it, or its negative, is 0. Release with free(). */
static bool *find_zero_tests(const Graph *graph, NodeList roots)
{
    bool *needed = graph_needed(graph, roots.items, roots.count);
    bool *is_tested = memory_allocate(graph->count, sizeof *is_tested);
    for (Node node = graph->count - 1; node >= 0; node--) {
        const GraphNode *user = &graph->nodes[node];
        if (needed[node] &&
            (user->operation == OP_IS_ZERO || (user->operation == OP_NEGATE && is_tested[node])))
            is_tested[user->operands[0]] = true;
    }
    free(needed);
    return is_tested;
}

Guards guards_hold(Graph *graph, const GuardOptions *options)
{
    Holder holder = {graph, options, .size = graph->count};
    holder.held = memory_allocate(holder.size, sizeof *holder.held);
    holder.is_paced = memory_allocate(holder.size, sizeof *holder.is_paced);
    holder.is_tested_for_zero = find_zero_tests(graph, options->roots);
    holder.exclusions = find_exclusions(graph, options->concerns, holder.size);
    hold_switches(&holder, options->leading_root_count);
    pace_waves(&holder, options->leading_root_count);
    holder.guards.leading_count = holder.guards.all.count;
    hold_switches(&holder, options->roots.count);
    pace_waves(&holder, options->roots.count);
    FOR_EACH (root, options->roots)
        *root = holder.held[*root];
    free(holder.exclusions);
    free(holder.is_tested_for_zero);
    free(holder.is_paced);
    free(holder.held);
    return holder.guards;
}
