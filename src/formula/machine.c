#include "formula/machine.h"

#include "base/lanes.h"

Machine machine_create(Arena *arena, const Program *program, int capacity)
{
    Machine machine = {.program = program};
    machine.registers = ARENA_NEW(arena, double *, program->register_count);
    machine.outputs = ARENA_NEW(arena, double *, program->output_count);
    for (int index = program->input_count; index < program->register_count; index++)
        machine.registers[index] = ARENA_NEW(arena, double, capacity);
    for (int index = 0; index < program->constant_count; index++)
        for (int lane = 0; lane < capacity; lane++)
            machine.registers[program->input_count + index][lane] = program->constants[index];
    for (int root = 0; root < program->output_count; root++) {
        machine.outputs[root] = machine.registers[program->outputs[root]];
        if (program->outputs[root] < program->input_count)
            LIST_PUSH(arena, machine.bare_roots, root);
    }
    return machine;
}

/* pow() and atan2(), with the same care for zeros and squares as operation_apply() takes. */
static void apply_to_pairs(Operation operation, const double *first, const double *second,
                           double *results, int count)
{
    enum { CHUNK = 32 };
    double a[CHUNK], b[CHUNK];
    for (int done = 0; done < count; done += CHUNK) {
        int size = (int)lesser_whole(CHUNK, count - done);
        for (int lane = 0; lane < size; lane++) {
            a[lane] = first[done + lane] + 0.0;
            b[lane] = second[done + lane] + 0.0;
        }
        elementary_lanes((Elementary)operation, a, b, results + done, size);
        for (int lane = 0; operation == OP_POW && lane < size; lane++)
            if (b[lane] == 2)
                results[done + lane] = a[lane] * a[lane];
    }
}

/* Most of these loops do so little that their own counting would show. */
#define UNROLLED _Pragma("GCC unroll 4")

#define ARITHMETIC_LOOP(name, operand_count, value)                                                \
    case OP_##name:                                                                                \
        UNROLLED                                                                                   \
        FOR_LANES (lane, count) {                                                                  \
            __attribute__((unused)) double a = first[lane], b = second[lane], c = third[lane];     \
            results[lane] = (value);                                                               \
        }                                                                                          \
        break;

VECTORISED static void machine_execute(const Instruction *code, const Instruction *end,
                                       double *const *registers, int count)
{
    for (; code < end; code++) {
        const double *first = registers[code->operands[0]];
        const double *second = registers[code->operands[1]];
        const double *third = registers[code->operands[2]];
        double *results = registers[code->result];
        switch (code->operation) {
            ARITHMETIC_OPERATIONS(ARITHMETIC_LOOP) /* NOLINT(misc-redundant-expression) */
            FUSED_OPERATIONS(ARITHMETIC_LOOP)
        case OP_LOOKUP:
            for (int lane = 0; lane < count; lane++)
                results[lane] = operation_look_up(code->array, first[lane]);
            break;
        case OP_SEGMENT:
        case OP_UNIFORM:
            for (int lane = 0; lane < count; lane++)
                results[lane] = operation_apply(code->operation, first[lane], second[lane],
                                                third[lane], code->array);
            break;
        case OP_POW:
        case OP_ATAN2:
            apply_to_pairs(code->operation, first, second, results, count);
            break;
        default:
            elementary_lanes((Elementary)code->operation, first, second, results, count);
        }
    }
}

static void run_part(Machine *machine, double *const *inputs, int count, int first, int end)
{
    const Program *program = machine->program;
    for (int index = 0; index < program->input_count; index++)
        machine->registers[index] = inputs[program->inputs[index]];
    FOR_EACH (root, machine->bare_roots)
        machine->outputs[*root] = machine->registers[program->outputs[*root]];
    if (first < end)
        machine_execute(program->code + first, program->code + end, machine->registers, count);
}

void machine_prepare(Machine *machine, double *const *inputs, int count)
{
    run_part(machine, inputs, count, 0, machine->program->steady_count);
}

void machine_run(Machine *machine, double *const *inputs, int count)
{
    const Program *program = machine->program;
    if (program->varies)
        run_part(machine, inputs, count, program->steady_count, program->instruction_count);
}
