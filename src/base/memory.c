#include "base/memory.h"

#include <stdlib.h>

static void (*on_exhaustion)(void);

void memory_on_exhaustion(void (*handler)(void))
{
    on_exhaustion = handler;
}

void memory_exhausted(void)
{
    if (on_exhaustion)
        on_exhaustion();
    abort();
}

void *memory_allocate(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size ? size : 1);
    if (!block)
        memory_exhausted();
    return block;
}

void *memory_resize(void *block, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        memory_exhausted();
    void *resized = realloc(block, bytes ? bytes : 1);
    if (!resized)
        memory_exhausted();
    return resized;
}
