/* Allocation that never returns NULL, so that callers need no failure path for it. */
#pragma once

#include <stddef.h>

/* Called when the system refuses memory. Each program that links this code defines it. */
_Noreturn void memory_exhausted(void);

/* Zeroed room for `count` items of `size` bytes. Release it with free(). */
void *memory_allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* As realloc(): new room is not zeroed. */
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
