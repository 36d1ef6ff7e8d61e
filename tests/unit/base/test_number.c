/* NUMBER_TEST_COUNT sets how many random doubles are tried. */
#include "support/unit.h"

#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A positive decimal: digits * 10^exponent. */
typedef struct {
    unsigned long long digits;
    int exponent, count;
} Digits;

static Digits digits_of(const char *text)
{
    Digits read = {0};
    for (bool behind_point = false; *text && *text != 'e'; text++) {
        if (*text == '.') {
            behind_point = true;
            continue;
        }
        read.digits = 10 * read.digits + (*text - '0');
        read.count += read.digits != 0;
        read.exponent -= behind_point;
    }
    read.exponent += *text ? (int)strtol(text + 1, NULL, 10) : 0;
    for (; read.digits && read.digits % 10 == 0; read.digits /= 10, read.count--)
        read.exponent++;
    return read;
}

static bool reads_as(unsigned long long digits, int exponent, double value)
{
    char text[64];
    snprintf(text, sizeof text, "%llue%d", digits, exponent);
    return strtod(text, NULL) == value;
}

static void assert_shortest_and_closest(double value)
{
    NumberText number = number_text(value);
    if (strtod(number.text, NULL) != value)
        fail_msg("%s does not read back as %a", number.text, value);
    Digits ours = digits_of(number.text);
    if (ours.count > 1 && (reads_as(ours.digits / 10, ours.exponent + 1, value) ||
                           reads_as(ours.digits / 10 + 1, ours.exponent + 1, value)))
        fail_msg("%s is not the shortest text for %a", number.text, value);
    char closest[64];
    snprintf(closest, sizeof closest, "%.*e", ours.count - 1, value);
    if (digits_of(closest).digits != ours.digits && strtod(closest, NULL) == value)
        fail_msg("%s is closer to %a than %s is", closest, value, number.text);
}

static void assert_with_neighbours(double value)
{
    assert_shortest_and_closest(nextafter(value, 0));
    assert_shortest_and_closest(value);
    assert_shortest_and_closest(nextafter(value, DBL_MAX));
}

static uint64_t next_bits(uint64_t *seed)
{
    *seed ^= *seed << 13;
    *seed ^= *seed >> 7;
    return *seed ^= *seed << 17;
}

/* In turn: any bit pattern, a size that trajectories have, and a short decimal. */
static double random_double(uint64_t *seed, long turn)
{
    uint64_t bits = next_bits(seed), choice = next_bits(seed);
    if (turn % 4 == 2)
        return ldexp((double)(bits >> 11 | 1), (int)(choice % 80) - 73);
    if (turn % 4 == 3)
        return (double)((bits >> (11 + choice % 50)) + 1) / pow(10, (double)(choice / 64 % 20));
    bits = bits % (UINT64_C(0x7ff) << 52);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

TEST(the_layout_is_that_of_python)
{
    const char *texts[] = {"0",
                           "1",
                           "-1",
                           "0.1",
                           "0.3",
                           "100",
                           "123456789",
                           "4.97058005",
                           "-0.0001",
                           "0.00012345",
                           "1e-05",
                           "1.5e-07",
                           "9999999999999998",
                           "1e+16",
                           "1.2345e+22",
                           "1e+23",
                           "1e+100",
                           "5e-324",
                           "1000000000000000.1",
                           "0.30000000000000004",
                           "-2.2250738585072014e-308",
                           "1.7976931348623157e+308",
                           "inf",
                           "-inf",
                           "nan",
                           NULL};
    for (const char **text = texts; *text; text++)
        assert_string_equal(number_text(strtod(*text, NULL)).text, *text);
    assert_string_equal(number_text(-0.0).text, "0");
}

TEST(edge_cases_are_shortest_and_closest)
{
    for (int exponent = -1073; exponent <= 1023; exponent++)
        assert_with_neighbours(ldexp(1, exponent));
    for (int exponent = -323; exponent <= 307; exponent++) {
        for (int digit = 1; digit <= 9; digit++) {
            char text[32];
            snprintf(text, sizeof text, "%de%d", digit, exponent);
            assert_with_neighbours(strtod(text, NULL));
        }
    }
    for (int multiple = 1; multiple < 3000; multiple++)
        assert_shortest_and_closest(multiple * DBL_TRUE_MIN);
    assert_with_neighbours(DBL_MAX);
}

TEST(random_doubles_are_shortest_and_closest)
{
    const char *asked = getenv("NUMBER_TEST_COUNT");
    long count = asked ? strtol(asked, NULL, 10) : 200000;
    uint64_t seed = 0x9e3779b97f4a7c15;
    for (long turn = 0; turn < count; turn++)
        assert_shortest_and_closest(random_double(&seed, turn));
}

static NumberText rounded(double value, int digits)
{
    NumberText number;
    *number_write_rounded(number.text, value, digits) = '\0';
    return number;
}

TEST(rounding_agrees_with_printf)
{
    assert_string_equal(rounded(0.15, 1).text, "0.1");
    assert_string_equal(rounded(-2.5, 1).text, "-2");
    assert_string_equal(rounded(999.96, 4).text, "1000");
    assert_string_equal(rounded(0.000099999, 2).text, "0.0001");
    assert_string_equal(rounded(0.1, 17).text, "0.1");
    assert_string_equal(rounded(0, 3).text, "0");
    uint64_t seed = 0x2545f4914f6cdd1d;
    for (long turn = 0; turn < 50000; turn++) {
        double value = -random_double(&seed, turn);
        int digits = 1 + (int)(turn % 17);
        char expected[64];
        snprintf(expected, sizeof expected, "%.*e", digits - 1, value);
        assert_true(strtod(rounded(value, digits).text, NULL) == strtod(expected, NULL));
    }
}

TEST(whole_numbers_have_all_their_digits)
{
    const char *texts[] = {"0", "9", "10", "1000000000000", "18446744073709551615", NULL};
    for (const char **expected = texts; *expected; expected++) {
        char text[NUMBER_ROOM];
        *number_write_whole(text, strtoull(*expected, NULL, 10)) = '\0';
        assert_string_equal(text, *expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_layout_is_that_of_python),
        cmocka_unit_test(edge_cases_are_shortest_and_closest),
        cmocka_unit_test(random_doubles_are_shortest_and_closest),
        cmocka_unit_test(rounding_agrees_with_printf),
        cmocka_unit_test(whole_numbers_have_all_their_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
