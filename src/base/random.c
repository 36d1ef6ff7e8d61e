#include "base/random.h"

uint64_t random_mix(uint64_t stream, uint64_t value)
{
    uint64_t bits = stream + (value + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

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
