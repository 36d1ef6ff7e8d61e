/* The first stage of Eisel and Lemire's method, "Number Parsing at a Gigabyte per Second". */
#include "base/number.h"

#include "base/powers_of_ten.h"

#include <string.h>

enum { MOST_DIGITS = 19, FRACTION_BITS = 52, MOST_BIASED_EXPONENT = 2046 };

/* digits * 10^exponent, for digits other than zero. */
static bool nearest_double(uint64_t digits, long exponent, double *value)
{
    if (exponent < POWER_OF_TEN_LEAST || exponent > POWER_OF_TEN_MOST)
        return false;
    int shift = __builtin_clzll(digits);
    uint64_t top = power_of_ten_multiply(power_of_ten((int)exponent), digits << shift) >> 64;
    int has_top_bit = (int)(top >> 63), extra_bits = 10 + has_top_bit;

    /* The product is good to a unit in its last place, which matters only beside a tie. */
    uint64_t half = UINT64_C(1) << (extra_bits - 1), extra = top & (2 * half - 1);
    int biased = 1086 + power_of_ten_log2((int)exponent) + has_top_bit - shift;
    if (extra - (half - 1) <= 1 || biased < 1 || biased >= MOST_BIASED_EXPONENT)
        return false;
    /* The hidden bit adds one to the exponent, and so does a carry out of the fraction. */
    uint64_t bits =
        ((uint64_t)(biased - 1) << FRACTION_BITS) + (top >> extra_bits) + (extra > half);
    memcpy(value, &bits, sizeof bits);
    return true;
}

/* Appends a run of digits to `digits`, which may wrap round, and returns their count. */
static long read_digits(const char **text, uint64_t *digits)
{
    const char *start = *text, *next = start;
    uint64_t sum = *digits;
    for (unsigned digit; (digit = (unsigned char)*next - (unsigned)'0') < 10; next++)
        sum = 10 * sum + digit;
    *digits = sum;
    *text = next;
    return next - start;
}

static bool read_minus(const char **text)
{
    bool is_negative = **text == '-';
    *text += is_negative || **text == '+';
    return is_negative;
}

bool decimal_read(const char *text, char mark, double *value)
{
    bool is_negative = read_minus(&text);
    uint64_t digits = 0, power = 0;
    long whole = read_digits(&text, &digits), exponent = 0;
    long count = digits || whole > 1 ? whole : 0;
    if (*text == mark) {
        const char *fraction = ++text;
        while (!count && *text == '0')
            text++;
        count += read_digits(&text, &digits);
        exponent = fraction - text;
    }
    if (*text == 'e' || *text == 'E') {
        text++;
        bool is_small = read_minus(&text);
        long length = read_digits(&text, &power);
        if (length < 1 || length > 4)
            return false;
        exponent += is_small ? -(long)power : (long)power;
    }
    *value = 0;
    if (*text || !whole || count > MOST_DIGITS ||
        (digits && !nearest_double(digits, exponent, value)))
        return false;
    *value *= 1 - 2 * is_negative;
    return true;
}
