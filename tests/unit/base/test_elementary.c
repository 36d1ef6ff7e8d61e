#include "base/elementary.h"
#include "support/unit.h"

/* Eight, then four, then one: each width that the processor has. */
enum { LANES = 13 };

TEST(every_width_agrees_with_one_lane)
{
    double a[LANES], b[LANES], results[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        a[lane] = 0.05 + 0.07 * lane;
        b[lane] = 3 - 0.4 * lane;
    }
    for (Elementary function = 0; function < ELEMENTARY_COUNT; function++) {
        elementary_lanes(function, a, b, results, LANES);
        for (int lane = 0; lane < LANES; lane++)
            assert_true(results[lane] == elementary(function, a[lane], b[lane]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_width_agrees_with_one_lane)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
