/* A growing run of bytes on the heap. A zeroed Buffer is empty and ready. */
#pragma once

#include <stddef.h>

typedef struct {
    char *bytes;
    size_t size, capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t extra);

/* Room for `extra` more bytes at the end. The caller adds what it wrote to `size`. */
static inline char *buffer_reserve(Buffer *buffer, size_t extra)
{
    if (!buffer->bytes || buffer->capacity - buffer->size < extra)
        buffer_grow(buffer, extra);
    return buffer->bytes + buffer->size;
}

/* Returns where the copy lies, until the buffer next grows. */
void *buffer_append(Buffer *buffer, const void *bytes, size_t size);

/* Appends text, and keeps a NUL after it that `size` does not count. */
void buffer_format(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

void buffer_free(Buffer *buffer);
