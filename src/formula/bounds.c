#include "formula/bounds.h"

#include <assert.h>

static const double PI = 3.141592653589793;

struct Bounds {
    Machine machine;         /* For what does not vary. */
    BoundColumns *registers; /* As they are in this run. */
    BoundColumns *room;      /* For each register that can vary. */
    BoundColumns *inputs;
    int moving_count;
    double *zeros, *ends[2];
};

static BoundColumns new_columns(Arena *arena, int capacity)
{
    double *block = ARENA_NEW(arena, double, 6 * capacity);
    return (BoundColumns){block,
                          block + capacity,
                          block + 2 * capacity,
                          block + 3 * capacity,
                          block + 4 * capacity,
                          block + 5 * capacity};
}

Bounds *bounds_create(Arena *arena, const Program *program, int moving_count, int capacity)
{
    int lowest = 0;
    for (int index = 0; index < program->input_count; index++)
        lowest = (int)lesser_whole(lowest, program->inputs[index]);
    Bounds *bounds = ARENA_NEW(arena, Bounds, 1);
    *bounds = (Bounds){.machine = machine_create(arena, program, capacity),
                       .registers = ARENA_NEW(arena, BoundColumns, program->register_count),
                       .room = ARENA_NEW(arena, BoundColumns, program->register_count),
                       .inputs = ARENA_NEW(arena, BoundColumns, moving_count - lowest) - lowest,
                       .moving_count = moving_count,
                       .zeros = ARENA_NEW(arena, double, capacity)};
    for (int end = 0; end < 2; end++)
        bounds->ends[end] = ARENA_NEW(arena, double, capacity);
    for (int input = lowest; input < moving_count; input++)
        bounds->inputs[input] = new_columns(arena, capacity);
    for (int index = program->steady_count; index < program->instruction_count; index++)
        if (!bounds->room[program->code[index].result].centre)
            bounds->room[program->code[index].result] = new_columns(arena, capacity);
    return bounds;
}

typedef struct {
    double centre, slope, radius, low, high, doubt;
} Bound;

LANE_INLINE Bound load(BoundColumns from, int64_t lane)
{
    return (Bound){from.centre[lane], from.slope[lane], from.radius[lane],
                   from.low[lane],    from.high[lane],  from.doubt[lane]};
}

/* The line may be the tighter of the two bounds. */
LANE_INLINE void store(BoundColumns to, int64_t lane, Bound a)
{
    double reach = fabs(a.slope) + a.radius;
    to.centre[lane] = a.centre;
    to.slope[lane] = a.slope;
    to.radius[lane] = a.radius;
    to.low[lane] = greater(a.centre - reach, a.low);
    to.high[lane] = lesser(a.centre + reach, a.high);
    to.doubt[lane] = a.doubt;
}

VECTORISED static void bounds_set_lanes(BoundColumns to, const double *start, const double *end,
                                        const double *bow, int count)
{
    FOR_LANES (lane, count) {
        double slope = (end[lane] - start[lane]) / 2;
        store(to, lane, (Bound){start[lane] + slope, slope, bow[lane], -INFINITY, INFINITY, 0});
    }
}

bool bounds_read_input(const Bounds *bounds, int input)
{
    return program_reads(bounds->machine.program, input);
}

void bounds_set_input(Bounds *bounds, int input, const double *start, const double *end,
                      const double *bow, int count)
{
    bounds_set_lanes(bounds->inputs[input], start, end, bow ? bow : bounds->zeros, count);
}

LANE_INLINE Bound of_range(double low, double high, double doubt)
{
    return (Bound){(low + high) / 2, 0, (high - low) / 2, low, high, doubt};
}

LANE_INLINE double largest(Bound a)
{
    return greater(-a.low, a.high);
}

LANE_INLINE double least(Bound a)
{
    return greater(0, greater(a.low, -a.high));
}

/* Zero times infinity is zero here. */
LANE_INLINE double times(double a, double b)
{
    return ((a == 0) | (b == 0)) ? 0 : a * b;
}

LANE_INLINE Bound negated(Bound a)
{
    return (Bound){-a.centre, -a.slope, a.radius, -a.high, -a.low, a.doubt};
}

LANE_INLINE Bound sum(Bound a, Bound b)
{
    return (Bound){a.centre + b.centre, a.slope + b.slope, a.radius + b.radius,
                   a.low + b.low,       a.high + b.high,   a.doubt + b.doubt};
}

/* The product of two lines has the term slope_a slope_b s^2, and s^2 is 1/2 give or take 1/2. */
LANE_INLINE Bound product(Bound a, Bound b, bool is_square)
{
    double bend = a.slope * b.slope / 2;
    double ll = times(a.low, b.low), lh = times(a.low, b.high);
    double hl = times(a.high, b.low), hh = times(a.high, b.high);
    return (Bound){
        .centre = a.centre * b.centre + bend,
        .slope = a.centre * b.slope + b.centre * a.slope,
        .radius = fabs(bend) + a.radius * (fabs(b.centre) + fabs(b.slope) + b.radius) +
                  b.radius * (fabs(a.centre) + fabs(a.slope)),
        .low = greater(is_square ? 0 : -INFINITY, lesser(lesser(ll, lh), lesser(hl, hh))),
        .high = greater(greater(ll, lh), greater(hl, hh)),
        .doubt = times(a.doubt, largest(b)) + times(b.doubt, largest(a)),
    };
}

LANE_INLINE Bound chosen(bool condition, Bound a, Bound b)
{
    return (Bound){condition ? a.centre : b.centre, condition ? a.slope : b.slope,
                   condition ? a.radius : b.radius, condition ? a.low : b.low,
                   condition ? a.high : b.high,     condition ? a.doubt : b.doubt};
}

LANE_INLINE Bound larger(Bound a, Bound b)
{
    Bound either =
        of_range(greater(a.low, b.low), greater(a.high, b.high), greater(a.doubt, b.doubt));
    return chosen(a.low >= b.high, a, chosen(b.low >= a.high, b, either));
}

/* A function of `a` whose values run from `low` to `high`. If samples cannot follow it, all of that
 * range is in doubt. Otherwise it passes on the share that is in doubt in its argument. */
LANE_INLINE Bound image(Bound a, double low, double high, bool is_unresolved)
{
    double share = is_unresolved ? 1 : a.doubt > 0 ? lesser(4 * a.doubt / (a.high - a.low), 1) : 0;
    return of_range(low, high, times(share, high - low));
}

/* Noise can rise and fall once within a cell, as a sine does within about 4 radians. */
LANE_INLINE Bound paced(Bound a)
{
    a.doubt = a.high - a.low > 0.25 ? a.high - a.low : a.doubt;
    return a;
}

LANE_INLINE bool changes_size(Bound a)
{
    return largest(a) > 4 * least(a);
}

LANE_INLINE Bound reciprocal(Bound a, bool is_checked)
{
    double low = a.low >= 0 || a.high < 0 ? 1 / a.high : -INFINITY;
    double high = a.low > 0 || a.high < 0 ? 1 / a.low : INFINITY;
    return image(a, low, high, is_checked & changes_size(a));
}

/* Whether phase + 2 pi k lies within the bound for some whole k. */
LANE_INLINE bool passes(Bound a, double phase)
{
    return floor((a.high - phase) * (0.5 / PI)) * (2 * PI) + phase >= a.low;
}

LANE_INLINE Bound sine(Bound a, double first, double last, bool is_checked)
{
    return image(a, passes(a, -PI / 2) ? -1 : lesser(first, last),
                 passes(a, PI / 2) ? 1 : greater(first, last), is_checked & (a.high - a.low > 1));
}

/* The angle turns by at most the box's size over its distance from the origin. The range may run
 * past the cut. */
LANE_INLINE Bound angle(Bound y, Bound x, double corner, bool is_checked)
{
    double size = y.high - y.low + x.high - x.low;
    double turn = size > 0 ? lesser(size / greater(least(y), least(x)), 2 * PI) : 0;
    Bound both = {.high = size, .doubt = y.doubt + x.doubt};
    return image(both, corner - turn, corner + turn, is_checked & (turn > 1));
}

/* For the functions that only rise. */
LANE_INLINE bool outruns_samples(Operation operation, Bound a)
{
    double width = a.high - a.low;
    if (operation == OP_EXP)
        return width > 4;
    return operation == OP_LOG || operation == OP_SQRT ? changes_size(a)
                                                       : width > greater(1, least(a));
}

/* The function's values at both ends of its argument, which is first cut to its domain. */
VECTORISED static void bounds_take_ends(const Bounds *bounds, Operation operation, BoundColumns a,
                                        BoundColumns b, int count)
{
    double lowest = operation == OP_LOG || operation == OP_SQRT ? 0 : -INFINITY, highest = INFINITY;
    if (operation == OP_ASIN)
        lowest = -(highest = 1);
    for (int end = 0; end < 2; end++) {
        double *values = bounds->ends[end];
        const double *given = end ? a.high : a.low;
        FOR_LANES (lane, count)
            values[lane] = lesser(highest, greater(lowest, given[lane]));
        if (operation != OP_SQRT) {
            elementary_lanes((Elementary)operation, values, b.low, values, count);
            continue;
        }
        FOR_LANES (lane, count)
            values[lane] = sqrt(values[lane]);
    }
}

#define BOUND_CASE(value)                                                                          \
    FOR_LANES (lane, count) {                                                                      \
        __attribute__((unused)) Bound a = load(first, lane), b = load(second, lane);               \
        store(result, lane, value);                                                                \
    }                                                                                              \
    break

VECTORISED static void bounds_execute(const Bounds *bounds, const Instruction *code, int count)
{
    const Operation operation = code->operation;
    const BoundColumns first = bounds->registers[code->operands[0]];
    const BoundColumns second = bounds->registers[code->operands[1]];
    const BoundColumns third = bounds->registers[code->operands[2]];
    const BoundColumns result = bounds->room[code->result];
    const bool is_checked = code->is_wild, is_square = code->operands[0] == code->operands[1];
    const double *lows = bounds->ends[0], *highs = bounds->ends[1];
    switch (operation) {
    case OP_ADD:
        BOUND_CASE(sum(a, b));
    case OP_SUBTRACT:
        BOUND_CASE(sum(a, negated(b)));
    case OP_NEGATE:
        BOUND_CASE(negated(a));
    case OP_MULTIPLY:
        BOUND_CASE(product(a, b, is_square));
    case OP_DIVIDE:
        BOUND_CASE(reciprocal(b, is_checked));
    case OP_LARGER:
        BOUND_CASE(larger(a, b));
    case OP_MAGNITUDE:
        BOUND_CASE(of_range(least(a), largest(a), a.doubt));
    case OP_SELECT: /* A condition that varies is a size, which is 0 always or hardly ever. */
        BOUND_CASE(chosen(largest(a) != 0, b, load(third, lane)));
    case OP_IS_ZERO:
        BOUND_CASE(of_range(largest(a) == 0, largest(a) == 0, 0));
    case OP_PACED:
        BOUND_CASE(paced(a));
    case OP_SIN:
        BOUND_CASE(sine(a, lows[lane], highs[lane], is_checked));
    case OP_ATAN2:
        BOUND_CASE(angle(a, b, lows[lane], is_checked));
    default:
        BOUND_CASE(image(a, lows[lane], highs[lane], is_checked & outruns_samples(operation, a)));
    }
}

void bounds_run(Bounds *bounds, double *const *inputs, int count)
{
    const Program *program = bounds->machine.program;
    machine_prepare(&bounds->machine, inputs, count);
    for (int index = 0; index < program->register_count; index++) {
        double *value = bounds->machine.registers[index], *zeros = bounds->zeros;
        bool moves = index < program->input_count && program->inputs[index] < bounds->moving_count;
        bounds->registers[index] = moves ? bounds->inputs[program->inputs[index]]
                                         : (BoundColumns){value, zeros, zeros, value, value, zeros};
    }
    for (int index = program->steady_count; index < program->instruction_count; index++) {
        const Instruction *code = &program->code[index];
        assert(!operation_is_switch(code->operation));
        if ((int)code->operation < ELEMENTARY_COUNT || code->operation == OP_SQRT)
            bounds_take_ends(bounds, code->operation, bounds->registers[code->operands[0]],
                             bounds->registers[code->operands[1]], count);
        bounds_execute(bounds, code, count);
        bounds->registers[code->result] = bounds->room[code->result];
    }
}

BoundColumns bounds_of_root(const Bounds *bounds, int root)
{
    return bounds->registers[bounds->machine.program->outputs[root]];
}
