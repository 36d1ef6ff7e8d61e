#include "formula/program.h"

#include "base/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { KEPT = INT_MAX };

/* Nodes go by their place in `reach`. */
typedef struct {
    const Graph *graph;
    Program *program;
    NodeList reach;
    int *order;     /* The nodes that need an instruction. */
    int *registers; /* By node. */
    int *last_use;  /* By node: the last instruction that reads it, or KEPT. */
    int *spare, spare_count;
} Compiler;

static const GraphNode *node_at(const Compiler *compiler, int place)
{
    return &compiler->graph->nodes[compiler->reach.items[place]];
}

/* Gives a register to each leaf of one kind, and returns how many there are. */
static int place_leaves(Compiler *compiler, Operation operation)
{
    int first = compiler->program->register_count;
    for (int place = 0; place < compiler->reach.count; place++) {
        if (node_at(compiler, place)->operation == operation) {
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
        const GraphNode *leaf = node_at(compiler, compiler->order[index]);
        if (index < program->input_count)
            program->inputs[index] = leaf->input;
        else
            program->constants[index - program->input_count] = leaf->constant;
    }
}

static void order_nodes(Compiler *compiler, Traits varying, bool varies)
{
    for (int place = 0; place < compiler->reach.count; place++) {
        const GraphNode *node = node_at(compiler, place);
        if (((node->traits & varying) != 0) != varies || !operation_operand_count(node->operation))
            continue;
        int position = compiler->program->instruction_count++;
        compiler->order[position] = place;
        for (int index = 0; index < 3; index++) {
            int operand = graph_place_in(compiler->reach, node->operands[index]);
            /* A steady value must outlast every run of the code that varies. */
            bool outlasts = varies && !graph_reads(compiler->graph, node->operands[index], varying);
            if (compiler->last_use[operand] != KEPT)
                compiler->last_use[operand] = outlasts ? KEPT : position;
        }
    }
}

/* Registers are reused as soon as they can be, which keeps a tile's work in the cache. */
static Instruction emit(Compiler *compiler, int position)
{
    int place = compiler->order[position];
    const GraphNode *source = node_at(compiler, place);
    Instruction instruction = {
        .operation = source->operation, .array = source->array, .is_wild = source->is_wild};
    for (int index = 0; index < 3; index++) {
        int operand = graph_place_in(compiler->reach, source->operands[index]);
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

const Program *program_compile(Arena *arena, const Graph *graph, const Node *roots, int count,
                               Traits varying)
{
    Program *program = ARENA_NEW(arena, Program, 1);
    NodeList reach = graph_reach(graph, roots, count);
    size_t size = reach.count;
    int *scratch = memory_allocate(4 * size, sizeof *scratch);
    Compiler compiler = {
        .graph = graph,
        .program = program,
        .reach = reach,
        .order = scratch,
        .registers = scratch + size,
        .last_use = scratch + 2 * size,
        .spare = scratch + 3 * size,
    };
    list_leaves(&compiler, arena);
    for (int index = 0; index < count; index++) {
        compiler.last_use[graph_place_in(reach, roots[index])] = KEPT;
        program->varies |= graph_reads(graph, roots[index], varying);
    }
    order_nodes(&compiler, varying, false);
    program->steady_count = program->instruction_count;
    order_nodes(&compiler, varying, true);

    program->code = ARENA_NEW(arena, Instruction, program->instruction_count);
    for (int position = 0; position < program->instruction_count; position++)
        program->code[position] = emit(&compiler, position);
    program->output_count = count;
    program->outputs = ARENA_NEW(arena, int, count);
    for (int index = 0; index < count; index++)
        program->outputs[index] = compiler.registers[graph_place_in(reach, roots[index])];
    free(reach.items);
    free(scratch);
    return program;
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
