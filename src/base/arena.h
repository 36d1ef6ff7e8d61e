/* Many allocations with one owner and one release. A zeroed Arena is empty and ready. */
#pragma once

#include <stddef.h>
#include <string.h>

typedef struct {
    struct ArenaBlock *newest;
    char *next;
    size_t room;
} Arena;

/* Zeroed room for `count` items. Sizes that are multiples of a cache line are aligned to one. */
void *arena_allocate(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
char *arena_text(Arena *arena, const char *text);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))

/* A growing array in an arena. Pushing may move the items. */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        int count;                                                                                 \
    }

#define LIST_PUSH(arena, list, ...)                                                                \
    ((list).items = arena_grow(arena, (list).items, (list).count, sizeof *(list).items),           \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

/* Declares `item`, a pointer to each of a list's items in turn. */
#define FOR_EACH(item, list)                                                                       \
    for (__typeof__ (&*(list).items)(item) = (list).items;                                         \
         (item) && (item) < (list).items + (list).count; (item)++)

/* For LIST_PUSH: the list's items, with room for one more. */
void *arena_grow(Arena *arena, void *items, int count, size_t size)
    __attribute__((returns_nonnull));

/* Like a LIST, for one that is emptied and filled again. It keeps the room that it has had. */
#define ROOM(Type)                                                                                 \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        int count, capacity;                                                                       \
    }

/* Sets the count, keeps the items that there were, and gives the first. */
#define ROOM_RESERVE(arena, room, wanted)                                                          \
    ((room).items = arena_reserve(arena, (room).items, &(room).capacity, (room).count = (wanted),  \
                                  sizeof *(room).items))

#define ROOM_PUSH(arena, room, ...)                                                                \
    (ROOM_RESERVE(arena, room, (room).count + 1),                                                  \
     (void)((room).items[(room).count - 1] = (__VA_ARGS__)))

static inline void *arena_reserve(Arena *arena, void *items, int *capacity, int count, size_t size)
{
    if (items && count <= *capacity)
        return items;
    void *grown = arena_allocate(arena, count + count / 2 + 8, size);
    if (items)
        memcpy(grown, items, *capacity * size);
    *capacity = count + count / 2 + 8;
    return grown;
}
