/* Random draws without state: each is a hash of what it belongs to, so no draw can disturb
 * another. The hash is SplitMix64 (Steele, Lea and Flood, 2014). */
#pragma once

#include "base/lanes.h"

#include <stdint.h>
#include <string.h>

/* A new stream from a stream and a number. */
LANE_INLINE uint64_t random_mix(uint64_t stream, uint64_t value)
{
    uint64_t bits = stream + (value + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

uint64_t random_mix_text(uint64_t stream, const char *text);

/* Uniform, strictly between 0 and 1. */
double random_uniform(uint64_t stream, uint64_t draw, uint64_t index);

/* Uniform between -1 and 1, from the bits of any two numbers. It can be the key of another. */
LANE_INLINE double random_hash(double key, double number)
{
    uint64_t key_bits, number_bits;
    memcpy(&key_bits, &key, sizeof key_bits);
    memcpy(&number_bits, &number, sizeof number_bits);
    /* Under the exponent of 2, the random bits make a number from 2 to 4. */
    uint64_t bits = random_mix(random_mix(key_bits, 0), number_bits) >> 12 | 0x4000000000000000U;
    double result;
    memcpy(&result, &bits, sizeof result);
    return result - 3;
}
