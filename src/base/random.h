/* Random draws without state: each is a hash of what it belongs to, so no draw can disturb
 * another. The hash is SplitMix64 (Steele, Lea and Flood, 2014). */
#pragma once

#include <stdint.h>

/* A new stream from a stream and a number. */
uint64_t random_mix(uint64_t stream, uint64_t value);

uint64_t random_mix_text(uint64_t stream, const char *text);

/* Uniform, strictly between 0 and 1. */
double random_uniform(uint64_t stream, uint64_t draw, uint64_t index);
