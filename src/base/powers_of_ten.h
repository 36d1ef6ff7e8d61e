/* The leading 128 bits of each power of ten that printing a double needs, rounded up. */
#pragma once

#include <stdint.h>

enum { POWER_OF_TEN_LEAST = -293, POWER_OF_TEN_MOST = 324 };

typedef struct {
    uint64_t high, low;
} PowerOfTen;

/* 10^k is at k - POWER_OF_TEN_LEAST. */
extern const PowerOfTen powers_of_ten[POWER_OF_TEN_MOST - POWER_OF_TEN_LEAST + 1];
