/* The leading 128 bits of each power of ten that printing a double needs, rounded up. */
#pragma once

#include <stdint.h>

enum { POWER_OF_TEN_LEAST = -293, POWER_OF_TEN_MOST = 324 };

typedef struct {
    uint64_t high, low;
} PowerOfTen;

extern const PowerOfTen powers_of_ten[POWER_OF_TEN_MOST - POWER_OF_TEN_LEAST + 1];

__extension__ typedef unsigned __int128 Wide;

static inline PowerOfTen power_of_ten(int k)
{
    return powers_of_ten[k - POWER_OF_TEN_LEAST];
}

/* floor(log2(10^k)). */
static inline int power_of_ten_log2(int k)
{
    return (k * 1741647) >> 19;
}

/* floor(power * factor / 2^64). */
static inline Wide power_of_ten_multiply(PowerOfTen power, uint64_t factor)
{
    return (Wide)power.high * factor + (uint64_t)(((Wide)power.low * factor) >> 64);
}
