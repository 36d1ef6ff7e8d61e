#include "base/memory.h"
#include "formula/derivative.h"
#include "formula/guards.h"
#include "formula/machine.h"
#include "formula/parser.h"
#include "support/unit.h"

/* A graph with one input, x. */
typedef struct {
    Arena arena;
    Graph *graph;
    Scope scope;
    Error error;
} Bench;

static int open_bench(void **state)
{
    Bench *bench = *state = test_calloc(1, sizeof *bench);
    bench->graph = graph_create(&bench->arena);
    scope_add(&bench->arena, &bench->scope, "x", graph_input(bench->graph, 0, 1));
    return 0;
}

static int close_bench(void **state)
{
    arena_free(&((Bench *)*state)->arena);
    test_free(*state);
    return 0;
}

static bool try_parse(Bench *bench, const char *text, Node *node)
{
    return formula_parse(&(FormulaContext){.graph = bench->graph, .scope = &bench->scope}, text,
                         node, &bench->error);
}

static Node parse(Bench *bench, const char *text)
{
    Node node = NODE_ZERO;
    if (!try_parse(bench, text, &node))
        fail_msg("%s: %s", text, bench->error.message);
    return node;
}

/* `inputs` holds x, then the piece of any guard. */
static double evaluate(Bench *bench, Node node, const double *inputs)
{
    double value;
    program_evaluate(program_compile(&bench->arena, bench->graph, &node, 1, 0), inputs, &value);
    return value;
}

TEST(operators_bind_as_in_mathematics)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"1 + 2 * 3", 7},
        {"-2^2", -4},
        {"2^3^2", 512},
        {"2**-1", 0.5},
        {"8 / 4 / 2", 1},
        {"8 - 4 - 2", 2},
        {"7 % 4", 3},
        {"-1 % 4", 3},
        {"0^0", 1},
        {"1 < 2 == 2 < 3", 1},
        {"1 || 0 && 0", 1},
        {"!0 + !5", 1},
        {"2 && 3", 1},
        {"0 ? 1 : 0 ? 2 : 3", 3},
        {"2 <= 2", 1},
        {"2 != 2", 0},
        {"round(-2.5)", -3},
        {"ceil(-0.5)", 0},
        {"sign(-3)", -1},
        {"max(1, 5, 3)", 5},
        {"hypot(2, 3, 6)", 7},
        {"clamp(9, 1, 4)", 4},
        {"log10(1000)", 3},
        {".5e1", 5},
        {"180 * deg / pi", 1},
        {"0 ? 1/0 : 2", 2},
        {"0 && sqrt(-1)", 0},
    };
    for (int index = 0; index < COUNT_OF(cases); index++) {
        Node node = parse(*state, cases[index].text);
        assert_true(graph_is_constant(((Bench *)*state)->graph, node));
        assert_exactly(evaluate(*state, node, NULL), cases[index].value);
    }
}

TEST(a_condition_without_a_value_is_not_false)
{
    assert_true(isnan(evaluate(*state, parse(*state, "sqrt(x) > 1 ? 1 : 0"), &(double){-1})));
}

TEST(a_mistake_is_named_with_its_place)
{
    static const char *const cases[][2] = {
        {"1 +", "character 4"},
        {"2x", "a product needs *"},
        {"sinn(1)", "did you mean"},
        {"min(1)", "takes 2 arguments"},
        {"0 < x < 1", "do not chain"},
        {"x = 1", "write =="},
        {"0,5", "decimal comma"},
        {"(1", "closing bracket"},
        {"uniform(0, 1)", "allowed only"},
        {"1e999", "too large"},
    };
    Bench *bench = *state;
    for (int index = 0; index < COUNT_OF(cases); index++) {
        Node node;
        assert_false(try_parse(bench, cases[index][0], &node));
        assert_contains(bench->error.message, cases[index][1]);
    }
}

static const char *const smooth[] = {
    "sin(x) * cos(x)",
    "tan(x) / x",
    "asin(x) - acos(x)",
    "atan(x) + atan2(x, 2 - x)",
    "sinh(x) + cosh(x) * tanh(x)",
    "exp(-x) * log(x)",
    "log10(x) + sqrt(x)",
    "x^x + x^2 + 3^x",
    "abs(x - 2) + min(x, 5) + floor(x)",
};

TEST(a_tile_gives_the_bits_of_one_value_at_a_time)
{
    enum { LANES = 31 }; /* Every vector width, and a remainder. */
    Bench *bench = *state;
    double values[LANES], *columns[] = {values};
    for (int lane = 0; lane < LANES; lane++)
        values[lane] = (lane + 0.5) / LANES;
    for (int index = 0; index < COUNT_OF(smooth); index++) {
        Node node = parse(bench, smooth[index]);
        Machine machine = machine_create(
            &bench->arena, program_compile(&bench->arena, bench->graph, &node, 1, 1), LANES);
        machine_prepare(&machine, columns, LANES);
        machine_run(&machine, columns, LANES);
        for (int lane = 0; lane < LANES; lane++)
            assert_exactly(machine.outputs[0][lane], evaluate(bench, node, &values[lane]));
    }
}

TEST(derivatives_match_difference_quotients)
{
    Bench *bench = *state;
    for (int index = 0; index < COUNT_OF(smooth); index++) {
        Node node = parse(bench, smooth[index]), derivative;
        derivative_take(bench->graph, &node, 1, &(Node){NODE_ONE}, 1, &derivative);
        double rise = evaluate(bench, node, &(double){0.4 + 1e-5}) -
                      evaluate(bench, node, &(double){0.4 - 1e-5});
        assert_near(evaluate(bench, derivative, &(double){0.4}), rise / 2e-5, 1e-8);
    }
}

static Guarded hold(Bench *bench, Node *node)
{
    return guards_hold(bench->graph, &(GuardOptions){{node, 1}, .varying = 1, .first_input = 1});
}

TEST(one_boundary_is_one_guard_however_it_is_written)
{
    Bench *bench = *state;
    Node node = parse(bench, "(x < 5) + (5 >= x) + (-x > -5) + abs(x - 5)");
    assert_int_equal(hold(bench, &node).guards.count, 1);
}

TEST(a_held_piece_goes_on_past_its_boundary)
{
    Bench *bench = *state;
    Node node = parse(bench, "abs(x - 5)");
    Guarded guarded = hold(bench, &node);
    enum { VALUE, PIECE, MARGIN };
    assert_exactly(evaluate(bench, guarded.held.items[VALUE], (double[]){3, 1}), -2);
    assert_exactly(evaluate(bench, guarded.held.items[MARGIN], (double[]){3, 1}), -2);
    assert_exactly(evaluate(bench, guarded.live.items[VALUE], (double[]){3, NAN}), 2);
    assert_exactly(evaluate(bench, guarded.live.items[PIECE], (double[]){3, NAN}), -1);
}

TEST(a_rewound_graph_forgets_only_the_newer_nodes)
{
    Bench *bench = *state;
    Node kept = parse(bench, "x * 3");
    int mark = bench->graph->count;
    for (int number = 0; number < 1000; number++)
        graph_constant(bench->graph, number + 0.5);
    graph_rewind(bench->graph, mark);
    assert_int_equal(parse(bench, "x * 3"), kept);
    assert_int_equal(graph_constant(bench->graph, 7.5), mark);
}

#define BENCH_TEST(test) cmocka_unit_test_setup_teardown(test, open_bench, close_bench)

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(operators_bind_as_in_mathematics),
        BENCH_TEST(a_condition_without_a_value_is_not_false),
        BENCH_TEST(a_mistake_is_named_with_its_place),
        BENCH_TEST(a_tile_gives_the_bits_of_one_value_at_a_time),
        BENCH_TEST(derivatives_match_difference_quotients),
        BENCH_TEST(one_boundary_is_one_guard_however_it_is_written),
        BENCH_TEST(a_held_piece_goes_on_past_its_boundary),
        BENCH_TEST(a_rewound_graph_forgets_only_the_newer_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
