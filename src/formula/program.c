#include "formula/program.h"

#include "base/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { KEPT = INT_MAX };

/* Nodes go by their place among those that the roots reach, and so do their operands. */
typedef struct {
    Program *program;
    Traits varying;
    GraphNode *nodes;
    int count;
    int *uses;      /* By node: how often it is an operand or a root. */
    int *order;     /* The nodes that need an instruction. */
    int *registers; /* By node. */
    int *last_use;  /* By node: the last instruction that reads it, or KEPT. */
    int *spare, spare_count;
} Compiler;

static bool varies(const Compiler *compiler, int place)
{
    return (compiler->nodes[place].traits & compiler->varying) != 0;
}

/* Adds `change` to the uses of a node's operands, and lets go of any that have none left. */
static void use_operands(Compiler *compiler, const GraphNode *node, int change)
{
    for (int index = 0; index < operation_operand_count(node->operation); index++)
        if ((compiler->uses[node->operands[index]] += change) == 0)
            use_operands(compiler, &compiler->nodes[node->operands[index]], change);
}

static void replace(Compiler *compiler, int place, Operation operation, int a, int b, int c)
{
    GraphNode old = compiler->nodes[place];
    compiler->nodes[place] = (GraphNode){operation, old.traits, .operands = {a, b, c}};
    use_operands(compiler, &compiler->nodes[place], 1);
    use_operands(compiler, &old, -1);
}

/* What the node is the square of, or -1. */
static int root_of_square(const Compiler *compiler, int place)
{
    const GraphNode *node = &compiler->nodes[place];
    return node->operation == OP_MULTIPLY && node->operands[0] == node->operands[1]
               ? node->operands[0]
               : -1;
}

/* sqrt((a^2 + b^2) + c^2), with the outer sum in either order. */
static void fuse_length(Compiler *compiler, int place)
{
    const GraphNode *sum = &compiler->nodes[compiler->nodes[place].operands[0]];
    for (int side = 0; side < 2 && sum->operation == OP_ADD; side++) {
        const GraphNode *pair = &compiler->nodes[sum->operands[side]];
        if (pair->operation != OP_ADD)
            continue;
        int a = root_of_square(compiler, pair->operands[0]);
        int b = root_of_square(compiler, pair->operands[1]);
        int c = root_of_square(compiler, sum->operands[1 - side]);
        if (a >= 0 && b >= 0 && c >= 0) {
            replace(compiler, place, OP_LENGTH, a, b, c);
            return;
        }
    }
}

/* Takes in a product, unless it is steady and the node is not. One that several nodes take in
 * is worked out by each, which costs less than a pass of its own. */
static void fuse_product(Compiler *compiler, int place, Operation fused)
{
    const Node *operands = compiler->nodes[place].operands;
    for (int side = 0; side < 2; side++) {
        const GraphNode *product = &compiler->nodes[operands[side]];
        if (product->operation == OP_MULTIPLY &&
            varies(compiler, operands[side]) == varies(compiler, place)) {
            replace(compiler, place, fused, product->operands[0], product->operands[1],
                    operands[1 - side]);
            return;
        }
    }
}

/* Users go before their operands, so that a length is seen whole. */
static void fuse(Compiler *compiler)
{
    for (int place = compiler->count - 1; place >= 0; place--) {
        Operation operation = compiler->nodes[place].operation;
        if (compiler->uses[place] && operation == OP_SQRT)
            fuse_length(compiler, place);
        if (compiler->uses[place] && (operation == OP_ADD || operation == OP_MULTIPLY))
            fuse_product(compiler, place,
                         operation == OP_ADD ? OP_MULTIPLY_ADD : OP_MULTIPLY_TWICE);
    }
}

/* Gives a register to each leaf of one kind, and returns how many there are. */
static int place_leaves(Compiler *compiler, Operation operation)
{
    int first = compiler->program->register_count;
    for (int place = 0; place < compiler->count; place++) {
        if (compiler->nodes[place].operation == operation) {
            compiler->order[compiler->program->register_count] = place;
            compiler->registers[place] = compiler->program->register_count++;
            compiler->last_use[place] = KEPT;
        }
    }
    return compiler->program->register_count - first;
}

static void list_leaves(Compiler *compiler, Arena *arena)
{
    Program *program = compiler->program;
    program->input_count = place_leaves(compiler, OP_INPUT);
    program->constant_count = place_leaves(compiler, OP_CONSTANT);
    program->inputs = ARENA_NEW(arena, int, program->input_count);
    program->constants = ARENA_NEW(arena, double, program->constant_count);
    for (int index = 0; index < program->register_count; index++) {
        const GraphNode *leaf = &compiler->nodes[compiler->order[index]];
        if (index < program->input_count)
            program->inputs[index] = leaf->input;
        else
            program->constants[index - program->input_count] = leaf->constant;
    }
}

static void order_nodes(Compiler *compiler, bool of_varying)
{
    for (int place = 0; place < compiler->count; place++) {
        const GraphNode *node = &compiler->nodes[place];
        if (varies(compiler, place) != of_varying || !compiler->uses[place] ||
            !operation_operand_count(node->operation))
            continue;
        int position = compiler->program->instruction_count++;
        compiler->order[position] = place;
        for (int index = 0; index < 3; index++) {
            int operand = node->operands[index];
            /* A steady value must outlast every run of the code that varies. */
            bool outlasts = of_varying && !varies(compiler, operand);
            if (compiler->last_use[operand] != KEPT)
                compiler->last_use[operand] = outlasts ? KEPT : position;
        }
    }
}

/* Registers are reused as soon as they can be, which keeps a tile's work in the cache. */
static Instruction emit(Compiler *compiler, int position)
{
    int place = compiler->order[position];
    const GraphNode *source = &compiler->nodes[place];
    Instruction instruction = {
        .operation = source->operation, .array = source->array, .is_wild = source->is_wild};
    for (int index = 0; index < 3; index++) {
        int operand = source->operands[index];
        instruction.operands[index] = compiler->registers[operand];
        if (compiler->last_use[operand] == position) {
            compiler->spare[compiler->spare_count++] = compiler->registers[operand];
            compiler->last_use[operand] = KEPT;
        }
    }
    if (compiler->spare_count)
        instruction.result = compiler->spare[--compiler->spare_count];
    else
        instruction.result = compiler->program->register_count++;
    compiler->registers[place] = instruction.result;
    return instruction;
}

static void take_nodes(Compiler *compiler, const Graph *graph, NodeList reach)
{
    for (int place = 0; place < reach.count; place++) {
        GraphNode *node = &compiler->nodes[place];
        *node = graph->nodes[reach.items[place]];
        for (int index = 0; index < 3 && operation_operand_count(node->operation); index++)
            node->operands[index] = graph_place_in(reach, node->operands[index]);
        use_operands(compiler, node, 1);
    }
}

static const Program *compile(Arena *arena, const Graph *graph, const Node *roots, int count,
                              Traits varying, bool fuses)
{
    Program *program = ARENA_NEW(arena, Program, 1);
    NodeList reach = graph_reach(graph, roots, count);
    size_t size = reach.count;
    int *scratch = memory_allocate(5 * size, sizeof *scratch);
    Compiler compiler = {
        .program = program,
        .varying = varying,
        .nodes = memory_resize(NULL, size, sizeof(GraphNode)),
        .count = reach.count,
        .order = scratch,
        .registers = scratch + size,
        .last_use = scratch + 2 * size,
        .spare = scratch + 3 * size,
        .uses = scratch + 4 * size,
    };
    take_nodes(&compiler, graph, reach);
    list_leaves(&compiler, arena);
    for (int index = 0; index < count; index++) {
        int root = graph_place_in(reach, roots[index]);
        compiler.last_use[root] = KEPT;
        compiler.uses[root]++;
        program->varies |= varies(&compiler, root);
    }
    if (fuses)
        fuse(&compiler);
    order_nodes(&compiler, false);
    program->steady_count = program->instruction_count;
    order_nodes(&compiler, true);

    program->code = ARENA_NEW(arena, Instruction, program->instruction_count);
    for (int position = 0; position < program->instruction_count; position++)
        program->code[position] = emit(&compiler, position);
    program->output_count = count;
    program->outputs = ARENA_NEW(arena, int, count);
    for (int index = 0; index < count; index++)
        program->outputs[index] = compiler.registers[graph_place_in(reach, roots[index])];
    free(reach.items);
    free(compiler.nodes);
    free(scratch);
    return program;
}

const Program *program_compile(Arena *arena, const Graph *graph, const Node *roots, int count,
                               Traits varying)
{
    return compile(arena, graph, roots, count, varying, true);
}

const Program *program_compile_unfused(Arena *arena, const Graph *graph, const Node *roots,
                                       int count, Traits varying)
{
    return compile(arena, graph, roots, count, varying, false);
}

void program_evaluate(const Program *program, const double *inputs, double *outputs)
{
    double few[256];
    double *registers = program->register_count <= COUNT_OF(few)
                            ? few
                            : memory_allocate(program->register_count, sizeof *registers);
    for (int index = 0; index < program->input_count; index++)
        registers[index] = inputs[program->inputs[index]];
    memcpy(registers + program->input_count, program->constants,
           program->constant_count * sizeof *registers);
    for (int position = 0; position < program->instruction_count; position++) {
        const Instruction *next = &program->code[position];
        registers[next->result] = operation_apply(next->operation, registers[next->operands[0]],
                                                  registers[next->operands[1]],
                                                  registers[next->operands[2]], next->array);
    }
    for (int index = 0; index < program->output_count; index++)
        outputs[index] = registers[program->outputs[index]];
    if (registers != few)
        free(registers);
}

bool program_reads(const Program *program, int input)
{
    for (int index = 0; index < program->input_count; index++)
        if (program->inputs[index] == input)
            return true;
    return false;
}
