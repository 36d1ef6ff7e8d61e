/* The digits come from Raffaello Giulietti's algorithm, "The Schubfach way to render doubles".
 * A run spends most of its time here, and the digits of a trajectory are as good as random, so
 * the code selects by arithmetic wherever a branch would depend on them. */
#include "base/number.h"

#include "base/powers_of_ten.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "digits are stored a word at a time");

__extension__ typedef unsigned __int128 Wide;

#define INLINE static inline __attribute__((always_inline))

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1075, MOST_DIGITS = 17 };

static const uint64_t TEN_TO_8 = 100000000, TEN_TO_16 = 10000000000000000;
static const uint64_t ZERO_CHARACTERS = 0x3030303030303030;

/* d.dddddddddddddddd * 10^exponent: always 17 digits, padded with zeros on the right. */
typedef struct {
    uint64_t digits;
    int exponent;
} Decimal;

/* floor(power * factor / 2^128), made odd if that drops a fraction. Comparing such a result with
 * an even number gives the same answer as comparing the exact product. */
INLINE uint64_t multiply_to_odd(PowerOfTen power, uint64_t factor)
{
    Wide product = (Wide)power.high * factor + (uint64_t)(((Wide)power.low * factor) >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* Of the decimals that round to c * 2^q, the shortest, and of those the closest. They fill the
 * interval between the midpoints to the neighbouring doubles. In units of 10^k that interval is
 * from 1 to 10 wide, so it holds at most one multiple of ten, which is then the answer, and
 * otherwise at least one of the two whole numbers around the value. Sets `unit` to k. */
INLINE uint64_t shortest_multiple(uint64_t c, int q, bool lower_is_closer, int *unit)
{
    /* Fixed-point forms of log10(2), log10(3/4) and log2(10). */
    int k = (q * 1262611 - (lower_is_closer ? 524031 : 0)) >> 22;
    int shift = q + ((-k * 1741647) >> 19) + 1;
    PowerOfTen power = powers_of_ten[-k - POWER_OF_TEN_LEAST];
    *unit = k;

    /* These three are in quarters of 10^k. A midpoint rounds to the double only if c is even. */
    uint64_t lower = multiply_to_odd(power, (4 * c - 2 + lower_is_closer) << shift) + (c & 1);
    uint64_t value = multiply_to_odd(power, (4 * c) << shift);
    uint64_t upper = multiply_to_odd(power, (4 * c + 2) << shift) - (c & 1);

    uint64_t below = value / 4;
    uint64_t nearest = (value + 1 + (below & 1)) / 4; /* Ties go to the even one. */
    nearest += 4 * nearest < lower;
    uint64_t round = upper / 40 * 10;
    uint64_t round_is_inside = -(uint64_t)(4 * round >= lower);
    return nearest ^ ((nearest ^ round) & round_is_inside);
}

/* For a finite value other than zero. Ignores the sign. */
INLINE Decimal shortest_decimal(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t hidden_bit = UINT64_C(1) << FRACTION_BITS, fraction = bits & (hidden_bit - 1);
    int biased = (int)(bits >> FRACTION_BITS) & 0x7ff, unit;
    uint64_t digits;
    if (__builtin_expect(biased && fraction, true)) {
        digits = shortest_multiple(hidden_bit | fraction, biased - EXPONENT_BIAS, false, &unit);
    } else {
        digits = biased ? shortest_multiple(hidden_bit, biased - EXPONENT_BIAS, biased > 1, &unit)
                        : shortest_multiple(fraction, 1 - EXPONENT_BIAS, false, &unit);
        for (; digits < TEN_TO_16; unit--)
            digits *= 10;
    }
    uint64_t is_short = digits < TEN_TO_16;
    return (Decimal){digits + (9 * digits & -is_short), unit + MOST_DIGITS - 1 - (int)is_short};
}

/* The eight digits of a value below 10^8, one a byte, the first in the lowest. Each stage divides
 * all the lanes of the word at once, by multiplying, and splits each lane in two. */
INLINE uint64_t spread_digits(uint64_t value)
{
    uint64_t quotients = (value * 109951163) >> 40;
    uint64_t lanes = value + quotients * ((UINT64_C(1) << 32) - 10000);
    quotients = ((lanes * 10486) >> 20) & 0x0000007f0000007f;
    lanes += quotients * ((1 << 16) - 100);
    quotients = ((lanes * 103) >> 10) & 0x000f000f000f000f;
    return __builtin_bswap64(lanes + quotients * ((1 << 8) - 10));
}

/* The length of spread digits without their trailing zeros. */
INLINE int significant_count(uint64_t spread)
{
    /* The shift is safe because a digit leaves its top bit clear, and the 1 covers zero. */
    return (70 - __builtin_clzll(spread << 1 | 1)) / 8;
}

INLINE void store_words(char *text, uint64_t first, uint64_t second)
{
    memcpy(text, &first, sizeof first);
    memcpy(text + sizeof first, &second, sizeof second);
}

static char *write_exponent(char *text, int exponent)
{
    int size = abs(exponent);
    *text++ = 'e';
    *text++ = exponent < 0 ? '-' : '+';
    *text = (char)('0' + size / 100);
    text += size >= 100;
    *text++ = (char)('0' + size / 10 % 10);
    *text++ = (char)('0' + size % 10);
    return text;
}

INLINE char *write_decimal(char *text, bool is_negative, Decimal decimal)
{
    uint64_t first_nine = decimal.digits / TEN_TO_8, first = decimal.digits / TEN_TO_16;
    uint64_t middle = spread_digits(first_nine - first * TEN_TO_8);
    uint64_t last = spread_digits(decimal.digits - first_nine * TEN_TO_8);
    int after_first = last ? 8 + significant_count(last) : significant_count(middle);
    middle |= ZERO_CHARACTERS;
    last |= ZERO_CHARACTERS;

    *text = '-';
    text += is_negative;
    int exponent = decimal.exponent;
    if (exponent < 0 && exponent >= -4) {
        static const char leading_zeros[8] = "0.00000";
        memcpy(text, leading_zeros, sizeof leading_zeros);
        text += 1 - exponent;
        *text = (char)('0' + first);
        store_words(text + 1, middle, last);
        return text + 1 + after_first;
    }

    /* Write all the digits, then those behind the point again, one place to the right. */
    bool is_plain = exponent >= 0 && exponent < 16;
    int before_point = is_plain ? exponent : 0;
    Wide behind_point = ((Wide)last << 64 | middle) >> (8 * before_point);
    *text++ = (char)('0' + first);
    store_words(text, middle, last);
    text[before_point] = '.';
    store_words(text + before_point + 1, (uint64_t)behind_point, (uint64_t)(behind_point >> 64));
    text += after_first > before_point ? after_first + 1 : before_point;
    return is_plain ? text : write_exponent(text, exponent);
}

char *number_write(char *text, double value)
{
    if (value == 0) {
        *text = '0';
        return text + 1;
    }
    return write_decimal(text, value < 0, shortest_decimal(value));
}

char *number_write_rounded(char *text, double value, int digits)
{
    if (value == 0 || digits >= MOST_DIGITS)
        return number_write(text, value);
    uint64_t unit = 1;
    for (int place = digits; place < MOST_DIGITS; place++)
        unit *= 10;
    Decimal decimal = shortest_decimal(value);
    uint64_t dropped = decimal.digits % unit;
    if (dropped == unit / 2) {
        /* Only the exact value can settle this: 0.15 is a little less than it reads. */
        snprintf(text, NUMBER_ROOM, "%.*e", digits - 1, value);
        return number_write(text, strtod(text, NULL));
    }
    decimal.digits += (dropped > unit / 2 ? unit : 0) - dropped;
    if (decimal.digits == 10 * TEN_TO_16)
        decimal = (Decimal){TEN_TO_16, decimal.exponent + 1};
    return write_decimal(text, value < 0, decimal);
}

char *number_write_whole(char *text, uint64_t value)
{
    char *end = text + 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit > text; value /= 10)
        *--digit = (char)('0' + value % 10);
    return end;
}

NumberText number_text(double value)
{
    if (isnan(value))
        return (NumberText){"nan"};
    if (isinf(value))
        return value < 0 ? (NumberText){"-inf"} : (NumberText){"inf"};
    NumberText number;
    *number_write(number.text, value) = '\0';
    return number;
}
