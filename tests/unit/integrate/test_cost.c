/* What `accurate` spends, counted in evaluations of the forces. */
#include "base/memory.h"
#include "sim/simulation.h"
#include "support/load.h"
#include "support/unit.h"

enum { STEPS = 120 };

static double evaluations_in(int steps, const char *setup, const char *body)
{
    Buffer text = {0};
    buffer_format(&text, "{'dt': '1/60', 'steps': %d, %s, 'bodies': [%s]}", steps, setup, body);
    Model *model = load_scenario(text.bytes, (LoadOptions){0});
    int64_t evaluations = 0;
    Error error;
    assert_true(simulation_run(model, &(SimulationOptions){.evaluations = &evaluations}, &(Sink){0},
                               &error));
    model_free(model);
    buffer_free(&text);
    return (double)evaluations;
}

static double evaluations_a_step(const char *setup, const char *body)
{
    return evaluations_in(STEPS, setup, body) / STEPS;
}

/* The same for the steps after those, by when the start has died away. */
static double evaluations_a_later_step(const char *setup, const char *body)
{
    return evaluations_in(2 * STEPS, setup, body) / STEPS - evaluations_a_step(setup, body);
}

TEST(stiff_drag_costs_a_few_evaluations_a_step)
{
    static const char *const setups[] = {
        "'forces': [{'type': 'linear_drag', 'coefficient': 1e6}]",
        "'forces': [{'type': 'linear_drag', 'coefficient': 1e6, 'wind': [1, 0, 0]}]",
        "'forces': [{'type': 'linear_drag', 'coefficient': 1e6}], 'gravity': 0",
        "'forces': [{'type': 'linear_drag', 'coefficient': 1e12}]",
        "'forces': [{'type': 'force', 'value': ['-1e6 * vx', '-1e6 * vy', '-1e6 * vz']}]",
    };
    const char *body = "{'velocity': [10, 5, 0]}";
    for (int index = 0; index < COUNT_OF(setups); index++) {
        assert_true(evaluations_a_step(setups[index], body) <= 40);
        assert_true(evaluations_a_later_step(setups[index], body) <= 12);
    }
}

TEST(a_smooth_flight_stays_on_the_fast_path)
{
    const char *setup = "'ground': {}, 'forces': [{'type': 'quadratic_drag', 'coefficient': 0.01}]";
    assert_true(evaluations_a_step(setup, "{'position': [0, 0, 1], 'velocity': [20, 0, 20]}") <
                6.1);
}

TEST(a_body_at_rest_is_not_stepped)
{
    assert_true(evaluations_a_step("'ground': {}", "{}") < 0.2);
}

TEST(a_body_that_has_settled_in_an_attractor_is_not_stepped)
{
    const char *setup =
        "'gravity': 0, 'forces': [{'type': 'linear_drag', 'coefficient': 200}, "
        "{'type': 'attractor', 'center': [0, 0, 0], 'strength': 1, 'min_distance': 0.01}]";
    assert_true(evaluations_a_later_step(setup, "{'position': [2e-5, 1e-5, 0]}") < 0.2);
}

TEST(the_bodies_of_an_island_share_their_substeps)
{
    const char *setup = "'forces': [{'type': 'spring', 'anchor': [0, 0, 0], 'stiffness': 1e4}]";
    const char *light = "{'position': [1, 0, 0]}";
    const char *both = "{'position': [1, 0, 0]}, {'position': [1, 0, 0], 'mass': 1e6}";
    double alone = evaluations_a_step(setup, light);
    assert_true(evaluations_a_step(setup, both) < 1.2 * alone);
    const char *linked =
        "'forces': [{'type': 'spring', 'anchor': [0, 0, 0], 'stiffness': 1e4}], "
        "'links': [{'type': 'spring', 'bodies': ['body1', 'body2'], 'stiffness': 0, 'length': 0}]";
    assert_true(evaluations_a_step(linked, both) > 1.9 * alone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stiff_drag_costs_a_few_evaluations_a_step),
        cmocka_unit_test(a_smooth_flight_stays_on_the_fast_path),
        cmocka_unit_test(a_body_at_rest_is_not_stepped),
        cmocka_unit_test(a_body_that_has_settled_in_an_attractor_is_not_stepped),
        cmocka_unit_test(the_bodies_of_an_island_share_their_substeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
