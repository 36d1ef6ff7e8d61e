/* Allocation that never returns NULL, so that callers need no failure path for it. */
#pragma once

#include <stddef.h>

/* Says how the program ends when the system refuses memory. The handler may be called on any
 * thread, and must not return. Without one, the program aborts. */
void memory_on_exhaustion(void (*handler)(void));

/* For an allocation that failed. */
_Noreturn void memory_exhausted(void);

/* Zeroed room for `count` items of `size` bytes. Release it with free(). */
void *memory_allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* As realloc(): new room is not zeroed. */
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
