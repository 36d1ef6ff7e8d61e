#include "support/unit.h"

#include "base/bracket.h"
#include "base/cubic.h"

#include <math.h>

static double square(const void *centre, double x)
{
    double offset = x - *(const double *)centre;
    return offset * offset;
}

static double sign_past(const void *edge, double x)
{
    return x < *(const double *)edge ? -1 : 1;
}

static double kink_beside_a_gap(const void *centre, double x)
{
    return x > 0.6 && x < 0.9 ? NAN : fabs(x - *(const double *)centre);
}

TEST(a_root_is_found_to_the_last_bit)
{
    Bracket bracket = {square, &(double){0}, .left = {0, 0}, .right = {2, 4}};
    bracket_root(&bracket, 2);
    assert_exactly(bracket.right.x, sqrt(2));
    assert_exactly(bracket.left.x, nextafter(sqrt(2), 0));
}

TEST(a_sign_is_bisected)
{
    Bracket bracket = {sign_past, &(double){0.3}, .left = {0, -1}, .right = {1, 1}};
    bracket_root(&bracket, 0);
    assert_exactly(bracket.right.x, 0.3);
    assert_exactly(bracket.left.x, nextafter(0.3, 0));
}

TEST(a_minimum_is_found_at_a_kink_beside_a_gap)
{
    Bracket bracket = {kink_beside_a_gap, &(double){0.55}, .relative = 1e-12, .left = {0, 0.55},
                       .right = {1, 0.45}};
    assert_near(bracket_minimum(&bracket, (SearchPoint){0.45, 0.1}).x, 0.55, 1e-12);
}

TEST(the_sliding_cubic_uses_the_latest_rows_that_go_one_way)
{
    Arena arena = {0};
    SlidingCubic cubic = cubic_create(&arena, 1);
    *cubic_add(&cubic, -1) = 100;
    for (int x = 0; x < 4; x++)
        *cubic_add(&cubic, x) = x * x * x;
    double value;
    cubic_evaluate(&cubic, 1, 1.5, &value);
    assert_exactly(value, 3.375);
    *cubic_add(&cubic, 1) = 7;
    cubic_evaluate(&cubic, 2, 2, &value);
    assert_exactly(value, 17);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_root_is_found_to_the_last_bit),
        cmocka_unit_test(a_sign_is_bisected),
        cmocka_unit_test(a_minimum_is_found_at_a_kink_beside_a_gap),
        cmocka_unit_test(the_sliding_cubic_uses_the_latest_rows_that_go_one_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
