#include "base/names.h"

#include <stdint.h>
#include <string.h>

static int *bucket_of(const Names *names, const char *text)
{
    uint64_t hash = 0xcbf29ce484222325; /* FNV-1a. */
    for (const char *letter = text; *letter; letter++)
        hash = (hash ^ (unsigned char)*letter) * 0x100000001b3;
    for (hash ^= hash >> 32;; hash++) {
        int *bucket = &names->buckets[hash & (names->bucket_count - 1)];
        if (!*bucket || strcmp(names->texts.items[*bucket - 1], text) == 0)
            return bucket;
    }
}

int names_find(const Names *names, const char *text)
{
    return names->bucket_count ? *bucket_of(names, text) - 1 : -1;
}

int names_index(Names *names, const char *text)
{
    if (names->texts.count >= names->bucket_count / 2) {
        names->bucket_count = names->bucket_count ? 2 * names->bucket_count : 16;
        names->buckets = ARENA_NEW(names->arena, int, names->bucket_count);
        for (int index = 0; index < names->texts.count; index++)
            *bucket_of(names, names->texts.items[index]) = index + 1;
    }
    int *bucket = bucket_of(names, text);
    if (!*bucket) {
        LIST_PUSH(names->arena, names->texts, arena_text(names->arena, text));
        *bucket = names->texts.count;
    }
    return *bucket - 1;
}
