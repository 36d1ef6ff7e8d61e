/* What every unit test includes: cmocka, and assertions for doubles that fail on NaN. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_near(actual, expected, tolerance)                                                   \
    unit_assert_near(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_exactly(actual, expected) assert_near(actual, expected, 0)
#define assert_contains(text, part) unit_assert_contains(text, part, __FILE__, __LINE__)

void unit_assert_near(double actual, double expected, double tolerance, const char *file, int line);
void unit_assert_contains(const char *text, const char *part, const char *file, int line);
