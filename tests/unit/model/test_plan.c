#include "model/plan.h"
#include "support/load.h"
#include "support/unit.h"

/* Its lists are gone with the model; only the time grid may be used. */
static Plan grid_of(const char *dt, const char *duration)
{
    Model *model = load_scenario("{'dt': 1, 'steps': 1, 'bodies': [{}]}",
                                 (LoadOptions){.dt = dt, .duration = duration});
    Plan plan;
    Error error;
    assert_true(plan_make(&model->arena, model, (Run){0}, &plan, &error));
    model_free(model);
    return plan;
}

static double time_of(const char *dt, int64_t step)
{
    Plan plan = grid_of(dt, "1e12 * dt");
    return plan_time(&plan, step);
}

TEST(times_read_as_people_expect)
{
    assert_exactly(time_of("0.1", 3), 0.3);
    assert_exactly(time_of("1/60", 60), 1);
    assert_exactly(time_of("0.07", 100), 7);
    assert_exactly(time_of("1e-9", 7), 7e-9);
    assert_exactly(time_of("0.123456", 11), 1.358016);
    assert_exactly(time_of("0.001", 999999999999), 999999999.999);
    assert_exactly(time_of("1e30", 2), 2e30);
}

TEST(a_duration_is_rounded_up_unless_it_is_nearly_whole)
{
    assert_exactly(grid_of("0.1", "0.3000000001").end, 0.3);
    assert_exactly(grid_of("0.1", "0.30001").end, 0.30001);
    assert_int_equal(grid_of("0.1", "0.3").steps, 3);
    assert_int_equal(grid_of("0.1", "0.3000000001").steps, 3);
    assert_int_equal(grid_of("0.1", "0.30001").steps, 4);
    assert_int_equal(grid_of("0.1", "1e-12").steps, 1);
}

TEST(a_time_off_a_row_by_rounding_belongs_to_that_row)
{
    Plan plan = grid_of("0.1", "1");
    assert_int_equal(plan_step_holding(&plan, plan_snap(&plan, 0.1 + 0.2)), 3);
    assert_int_equal(plan_step_holding(&plan, plan_snap(&plan, 0.3 + 1e-12)), 4);
    assert_int_equal(plan_step_holding(&plan, 5), 11);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_read_as_people_expect),
        cmocka_unit_test(a_duration_is_rounded_up_unless_it_is_nearly_whole),
        cmocka_unit_test(a_time_off_a_row_by_rounding_belongs_to_that_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
