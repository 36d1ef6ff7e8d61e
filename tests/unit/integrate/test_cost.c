/* What `accurate` spends, counted in evaluations of the forces. */
#include "base/memory.h"
#include "sim/simulation.h"
#include "support/load.h"
#include "support/unit.h"

static double evaluations_a_step(const char *setup, const char *body)
{
    Buffer text = {0};
    buffer_format(&text, "{'dt': '1/60', 'steps': 120, %s, 'bodies': [%s]}", setup, body);
    Model *model = load_scenario(text.bytes, (LoadOptions){0});
    int64_t evaluations = 0;
    Error error;
    assert_true(simulation_run(model, &(SimulationOptions){.evaluations = &evaluations}, &(Sink){0},
                               &error));
    model_free(model);
    buffer_free(&text);
    print_message("%5.1f evaluations a step: %s\n", (double)evaluations / 120, setup);
    return (double)evaluations / 120;
}

TEST(stiff_drag_costs_at_most_twenty_evaluations_a_step)
{
    static const char *const setups[] = {
        "'forces': [{'type': 'linear_drag', 'coefficient': 1e6}]",
        "'forces': [{'type': 'linear_drag', 'coefficient': 1e6, 'wind': [1, 0, 0]}]",
        "'forces': [{'type': 'linear_drag', 'coefficient': 1e6}], 'gravity': 0",
        "'forces': [{'type': 'linear_drag', 'coefficient': 1e12}]",
        "'forces': [{'type': 'force', 'value': ['-1e6 * vx', '-1e6 * vy', '-1e6 * vz']}]",
    };
    for (int index = 0; index < COUNT_OF(setups); index++)
        assert_true(evaluations_a_step(setups[index], "{'velocity': [10, 5, 0]}") <= 20);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stiff_drag_costs_at_most_twenty_evaluations_a_step),
        cmocka_unit_test(a_smooth_flight_stays_on_the_fast_path),
        cmocka_unit_test(a_body_at_rest_is_not_stepped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
