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

#define INLINE static inline __attribute__((always_inline))

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1075, MOST_DIGITS = 17 };

static const uint64_t TEN_TO_8 = 100000000, TEN_TO_15 = 1000000000000000;
static const uint64_t HIDDEN_BIT = UINT64_C(1) << FRACTION_BITS;
static const uint64_t ZERO_CHARACTERS = 0x3030303030303030;

/* d.dddddddddddddddd * 10^exponent: always 17 digits, padded with zeros on the right. */
typedef struct {
    uint64_t leading; /* The first 16, which fill two words of text. */
    uint64_t last;
    int exponent;
} Decimal;

/* The decimal `digits` * 10^unit. */
static Decimal decimal_of(uint64_t digits, int unit)
{
    for (; digits < 10 * TEN_TO_15; unit--)
        digits *= 10;
    int carry = digits >= 100 * TEN_TO_15;
    digits /= carry ? 10 : 1;
    return (Decimal){digits / 10, digits % 10, unit + carry + MOST_DIGITS - 1};
}

/* floor(log10(2^q)), or of three quarters of that power. */
INLINE int decimal_exponent(int q, bool three_quarters)
{
    return (q * 1262611 - (three_quarters ? 524031 : 0)) >> 22;
}

/* floor(power * factor / 2^128), made odd if that drops a fraction. Comparing such a result with
 * an even number gives the same answer as comparing the exact product. */
static uint64_t multiply_to_odd(PowerOfTen power, uint64_t factor)
{
    Wide product = power_of_ten_multiply(power, factor);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* Of the decimals that round to c * 2^q, the shortest, and of those the closest. They fill the
 * interval between the midpoints to the neighbouring doubles. In units of 10^k that interval is
 * from 1 to 10 wide, so it holds at most one multiple of ten, which is then the answer, and
 * otherwise at least one of the two whole numbers around the value. */
static __attribute__((noinline)) Decimal shortest_exactly(int biased, uint64_t fraction)
{
    uint64_t c = biased ? HIDDEN_BIT | fraction : fraction;
    int q = (biased ? biased : 1) - EXPONENT_BIAS;
    bool lower_is_closer = !fraction && biased > 1;
    int k = decimal_exponent(q, lower_is_closer), shift = q + power_of_ten_log2(-k) + 1;
    PowerOfTen power = power_of_ten(-k);

    /* These three are in quarters of 10^k. A midpoint rounds to the double only if c is even. */
    uint64_t lower = multiply_to_odd(power, (4 * c - 2 + lower_is_closer) << shift) + (c & 1);
    uint64_t value = multiply_to_odd(power, (4 * c) << shift);
    uint64_t upper = multiply_to_odd(power, (4 * c + 2) << shift) - (c & 1);

    uint64_t tens = upper / 40;
    if (40 * tens >= lower)
        return decimal_of(10 * tens, k);
    uint64_t nearest = (value + 1 + (value / 4 & 1)) / 4; /* Ties go to the even one. */
    return decimal_of(nearest + (4 * nearest < lower), k);
}

/* Whether a 64-bit binary fraction is within the rounding error of a whole number. */
INLINE bool is_borderline(uint64_t fraction)
{
    return fraction + 32 < 64;
}

/* For a finite value other than zero, whose sign is ignored. This makes the choice of
 * shortest_exactly() from one product in place of three, and leaves it the close calls. */
INLINE Decimal shortest(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t fraction = bits & (HIDDEN_BIT - 1);
    int biased = (int)(bits >> FRACTION_BITS) & 0x7ff, q = biased - EXPONENT_BIAS;
    if (__builtin_expect(!biased || !fraction, false))
        return shortest_exactly(biased, fraction);

    /* In units of 10^k the value is `tens` plus `rest` / 2^64, and the interval extends by
     * `reach` / 2^64 to each side. The shift is from 1 to 4. */
    int k = decimal_exponent(q, false) + 1, shift = q + power_of_ten_log2(-k) + 5;
    PowerOfTen power = power_of_ten(-k);
    Wide scaled = power_of_ten_multiply(power, (HIDDEN_BIT | fraction) << shift) >> 4;
    uint64_t tens = (uint64_t)(scaled >> 64), rest = (uint64_t)scaled;
    uint64_t reach = power.high >> (5 - shift);
    Wide ones = (Wide)rest * 10;
    uint64_t past_half = (uint64_t)ones ^ UINT64_C(1) << 63;
    if (__builtin_expect(is_borderline(rest - reach) || is_borderline(rest + reach) ||
                             is_borderline(past_half),
                         false))
        return shortest_exactly(biased, fraction);

    uint64_t reaches_down = rest < reach, reaches_up = rest + reach < rest;
    uint64_t last = (uint64_t)(ones >> 64) + ((uint64_t)ones >> 63);
    last &= (reaches_down | reaches_up) - 1;
    tens += reaches_up;
    uint64_t is_short = tens < TEN_TO_15, if_short = -is_short;
    return (Decimal){tens + ((9 * tens + last) & if_short), last & ~if_short,
                     k + 15 - (int)is_short};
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
    uint64_t first_eight = decimal.leading / TEN_TO_8;
    uint64_t first = spread_digits(first_eight);
    uint64_t second = spread_digits(decimal.leading - first_eight * TEN_TO_8);
    int count = second ? 8 + significant_count(second) : significant_count(first);
    count += (MOST_DIGITS - count) & -(int)(decimal.last != 0);

    *text = '-';
    text += is_negative;
    int exponent = decimal.exponent;
    bool is_small = exponent < 0 && exponent >= -4, is_plain = exponent >= 0 && exponent < 16;
    if (is_small) {
        static const char leading_zeros[8] = "0.00000";
        memcpy(text, leading_zeros, sizeof leading_zeros);
        text += 1 - exponent;
    }
    store_words(text, first | ZERO_CHARACTERS, second | ZERO_CHARACTERS);
    text[16] = (char)('0' + decimal.last);
    if (is_small)
        return text + count;

    int before_point = is_plain ? exponent + 1 : 1;
    memmove(text + before_point + 1, text + before_point, 16);
    text[before_point] = '.';
    text += count > before_point ? count + 1 : before_point;
    return is_plain ? text : write_exponent(text, exponent);
}

char *number_write(char *text, double value)
{
    if (value == 0) {
        *text = '0';
        return text + 1;
    }
    return write_decimal(text, value < 0, shortest(value));
}

char *number_write_rounded(char *text, double value, int digits)
{
    if (value == 0 || digits >= MOST_DIGITS)
        return number_write(text, value);
    uint64_t unit = 1;
    for (int place = digits; place < MOST_DIGITS; place++)
        unit *= 10;
    Decimal decimal = shortest(value);
    uint64_t all = 10 * decimal.leading + decimal.last, dropped = all % unit;
    if (dropped == unit / 2) {
        /* Only the exact value can settle this: 0.15 is a little less than it reads. */
        snprintf(text, NUMBER_ROOM, "%.*e", digits - 1, value);
        return number_write(text, strtod(text, NULL));
    }
    all += (dropped > unit / 2 ? unit : 0) - dropped;
    return write_decimal(text, value < 0, decimal_of(all, decimal.exponent - (MOST_DIGITS - 1)));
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
