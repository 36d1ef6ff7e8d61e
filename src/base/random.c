#include "base/random.h"

uint64_t random_mix_text(uint64_t stream, const char *text)
{
    for (; *text; text++)
        stream = random_mix(stream, (unsigned char)*text);
    /* The end counts too, so that "ab" then "c" differs from "a" then "bc". */
    return random_mix(stream, 0);
}

double random_uniform(uint64_t stream, uint64_t draw, uint64_t index)
{
    uint64_t bits = random_mix(random_mix(stream, draw), index);
    return ((double)(bits >> 12) + 0.5) * 0x1p-52;
}
