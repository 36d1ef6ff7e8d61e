#include "table/field.h"

#include <csv.h>
#include <string.h>

const char *field_quote(Arena *arena, const char *text)
{
    size_t length = strlen(text);
    /* Readers trim spaces that are outside quotes. */
    int has_outer_space = length && (text[0] == ' ' || text[length - 1] == ' ');
    if (!has_outer_space && !strpbrk(text, ",\"\r\n"))
        return text;
    size_t size = csv_write(NULL, 0, text, length);
    char *quoted = arena_allocate(arena, size + 1, 1);
    csv_write(quoted, size, text, length);
    return quoted;
}
