#include "formula/operation.h"

#define ELEMENTARY_COUNT_ROW(name, function, count) [OP_##name] = (count),
#define ARITHMETIC_COUNT_ROW(name, count, value) [OP_##name] = (count),

int operation_operand_count(Operation operation)
{
    /* clang-format off */
    static const int counts[OP_INPUT + 1] = {
        ELEMENTARY_FUNCTIONS(ELEMENTARY_COUNT_ROW)
        ARITHMETIC_OPERATIONS(ARITHMETIC_COUNT_ROW)
        FUSED_OPERATIONS(ARITHMETIC_COUNT_ROW)
        [OP_SEGMENT] = 1,
        [OP_LOOKUP] = 1,
        [OP_UNIFORM] = 3,
    };
    /* clang-format on */
    return counts[operation];
}

/* The array starts at minus infinity and ends at plus infinity. */
static double find_segment(OperationArray array, double value)
{
    int low = 0;
    for (int high = array.length - 1; high - low > 1;) {
        int middle = low + (high - low) / 2;
        if (array.items[middle] <= value)
            low = middle;
        else
            high = middle;
    }
    return isnan(value) ? value : low;
}

#define ARITHMETIC_CASE(name, count, value)                                                        \
    case OP_##name:                                                                                \
        return value;

double operation_apply(Operation operation, double a, double b, double c, OperationArray array)
{
    switch (operation) {
        /* FLOOR and CELL have the same value. */
        /* NOLINTNEXTLINE(misc-redundant-expression,bugprone-branch-clone) */
        ARITHMETIC_OPERATIONS(ARITHMETIC_CASE)
        FUSED_OPERATIONS(ARITHMETIC_CASE)
    case OP_SEGMENT:
        return find_segment(array, a);
    case OP_LOOKUP:
        return operation_look_up(array, a);
    case OP_UNIFORM:
        return random_uniform((uint64_t)a, (uint64_t)b, (uint64_t)c);
    case OP_POW: /* A square is a product, as it is in the graph when the 2 is a constant. */
        return b == 2 ? a * a : elementary(ELEMENTARY_POW, a + 0.0, b);
    case OP_ATAN2:
        return elementary(ELEMENTARY_ATAN2, a + 0.0, b + 0.0);
    default:
        return elementary((Elementary)operation, a, b);
    }
}
