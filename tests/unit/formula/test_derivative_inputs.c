#include "support/unit.h"

#include "formula/derivative.h"

TEST(an_input_numbered_below_zero_does_not_change)
{
    Arena arena = {0};
    Graph *graph = graph_create(&arena);
    Node root = graph_input(graph, -1, 0), rates[] = {NODE_ONE, NODE_ONE}, derivative;
    derivative_take(graph, &root, 1, rates + 1, 1, &derivative);
    assert_int_equal(derivative, NODE_ZERO);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_input_numbered_below_zero_does_not_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
