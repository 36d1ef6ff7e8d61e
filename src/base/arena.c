#include "base/arena.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* To AddressSanitizer a block is one object. So the fuzzers' build leaves a gap after each
 * allocation, and has the sanitizer watch all that is not handed out. */
#ifdef ARENA_WATCHES_GAPS
#include <sanitizer/asan_interface.h>
enum { GAP = 32 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) (void)0
#define ASAN_UNPOISON_MEMORY_REGION(start, size) (void)0
enum { GAP = 0 };
#endif

enum { BLOCK_SIZE = 32 << 10, CACHE_LINE = 64, WORD = 8 };

typedef struct ArenaBlock {
    struct ArenaBlock *older;
    char bytes[];
} ArenaBlock;

static void add_block(Arena *arena, size_t least)
{
    size_t room = least > BLOCK_SIZE ? least : BLOCK_SIZE;
    ArenaBlock *block = memory_resize(NULL, 1, sizeof *block + room);
    block->older = arena->newest;
    *arena = (Arena){block, block->bytes, room};
    ASAN_POISON_MEMORY_REGION(block->bytes, room);
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        memory_exhausted();
    size_t alignment = bytes % CACHE_LINE == 0 ? CACHE_LINE : WORD;
    if (!arena->next || bytes + alignment + GAP > arena->room)
        add_block(arena, bytes + alignment + GAP);
    size_t padding = -(uintptr_t)arena->next % alignment;
    char *start = arena->next + padding;
    arena->next = start + bytes + GAP;
    arena->room -= padding + bytes + GAP;
    ASAN_UNPOISON_MEMORY_REGION(start, bytes);
    /* Zeroing only what is handed out leaves the rest of a block's pages untouched. */
    return memset(start, 0, bytes);
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_allocate(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *arena_text(Arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text) + 1, 1);
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_allocate(arena, size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_grow(Arena *arena, void *items, int count, size_t size)
{
    /* The capacity is not stored: it is the count rounded up to a power of two. */
    if (items && (count & (count - 1)))
        return items;
    void *grown = arena_allocate(arena, count ? 2 * (size_t)count : 1, size);
    return items ? memcpy(grown, items, count * size) : grown;
}

void arena_free(Arena *arena)
{
    for (ArenaBlock *block = arena->newest, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *arena = (Arena){0};
}
