#include "base/buffer.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void buffer_grow(Buffer *buffer, size_t extra)
{
    size_t needed = buffer->size + extra;
    buffer->capacity = needed + needed / 2 + 64;
    buffer->bytes = memory_resize(buffer->bytes, buffer->capacity, 1);
}

void *buffer_append(Buffer *buffer, const void *bytes, size_t size)
{
    char *copy = buffer_reserve(buffer, size);
    buffer->size += size;
    return size ? memcpy(copy, bytes, size) : copy;
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf(buffer_reserve(buffer, length + 1), length + 1, format, arguments);
    va_end(arguments);
    buffer->size += length;
}

void buffer_free(Buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (Buffer){0};
}
