#include "support/unit.h"

#include "base/number.h"

#include <stdio.h>
#include <stdlib.h>

/* Returns whether the quick way took the text. */
static bool assert_like_strtod(const char *text)
{
    double value, expected = strtod(text, NULL);
    if (!decimal_read(text, '.', &value))
        return false;
    assert_memory_equal(&value, &expected, sizeof value);
    return true;
}

TEST(nearly_all_random_decimals_are_read_as_strtod_does)
{
    enum { COUNT = 300000 };
    unsigned short seed[3] = {1, 2, 3};
    int taken = 0;
    for (int turn = 0; turn < COUNT; turn++) {
        char digits[32], text[64];
        snprintf(digits, sizeof digits, "%010ld%09ld", nrand48(seed), nrand48(seed) % 1000000000);
        int count = 1 + turn % 19, whole = 1 + (int)(nrand48(seed) % count);
        snprintf(text, sizeof text, "%s%.*s.%.*se%ld", turn % 2 ? "-" : "", whole, digits,
                 count - whole, digits + whole, turn % 3 ? nrand48(seed) % 540 - 270 : 0);
        taken += assert_like_strtod(text);
    }
    assert_in_range(taken, COUNT / 100 * 99, COUNT);
}

TEST(hard_numbers_are_right_or_left_alone)
{
    const char *texts[] = {"9007199254740993",
                           "9007199254740995",
                           "1e23",
                           "4503599627370496.5",
                           "1.7976931348623159e308",
                           "1e309",
                           "1e-320",
                           "18446744073709551616",
                           "18446744073709551616.0001",
                           "0.18446744073709551616",
                           "1e4294967297",
                           NULL};
    for (const char **text = texts; *text; text++)
        assert_like_strtod(*text);
    assert_true(assert_like_strtod("-0"));
    assert_true(assert_like_strtod("0.9999999999999999999"));
    assert_true(assert_like_strtod("0.00012345678901234567"));
}

TEST(other_text_is_refused)
{
    const char *texts[] = {"", "-", ".", "e5", "1e", "1e+", "1.2.3", "1,5", "1 ", "--1", NULL};
    double value;
    for (const char **text = texts; *text; text++)
        assert_false(decimal_read(*text, '.', &value));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nearly_all_random_decimals_are_read_as_strtod_does),
        cmocka_unit_test(hard_numbers_are_right_or_left_alone),
        cmocka_unit_test(other_text_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
