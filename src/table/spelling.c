#include "table/spelling.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <csv.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool spelling_number(const char *text, double *value, char *mark)
{
    /* Tables copied from a typeset page have the real minus sign. */
    static const char MINUS_SIGN[] = "\xe2\x88\x92";
    if (*text == *MINUS_SIGN && strncmp(text, MINUS_SIGN, 3) == 0 &&
        isdigit((unsigned char)text[3])) {
        bool is_number = spelling_number(text + 3, value, mark);
        *value = is_number ? -*value : 0;
        return is_number;
    }
    const char *after_whole = text + (*text == '-' || *text == '+');
    while (isdigit((unsigned char)*after_whole))
        after_whole++;
    /* strtod() would read hexadecimal. */
    if (*after_whole == 'x' || *after_whole == 'X')
        return false;
    *mark = *after_whole == '.' || *after_whole == ',' ? *after_whole : '\0';
    if (decimal_read(text, *mark ? *mark : '.', value))
        return true;
    char with_point[128];
    if (*mark == ',') {
        size_t size = strlen(text) + 1;
        if (size > sizeof with_point)
            return false;
        memcpy(with_point, text, size);
        with_point[after_whole - text] = '.';
        text = with_point;
    }
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end;
}

bool spelling_is_gap(const char *text)
{
    static const char *const words[] = {"", "NA", "#N/A", "NaN", "-NaN", "null"};
    if (isdigit((unsigned char)text[*text == '-']))
        return false;
    for (int index = 0; index < COUNT_OF(words); index++)
        if (strcasecmp(text, words[index]) == 0)
            return true;
    return false;
}

bool spelling_is_motor(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".eng") == 0;
}

bool spelling_could_group(const char *number)
{
    number += strcspn(number, "0123456789.,");
    size_t whole = text_digit_count(number);
    return *number != '0' && whole >= 1 && whole <= 3 && strlen(number) == whole + 4 &&
           text_digit_count(number + whole + 1) == 3;
}

const char *spelling_plain_name(Arena *arena, const char *name)
{
    static const char NO_BREAK_SPACE[] = "\xc2\xa0";
    char *plain = arena_allocate(arena, strlen(name) + 1, 1), *end = plain;
    for (bool follows_gap = false; *name; name++) {
        bool is_no_break_space = strncmp(name, NO_BREAK_SPACE, 2) == 0;
        name += is_no_break_space;
        unsigned char letter = *name;
        bool is_gap = is_no_break_space || isspace(letter) || ispunct(letter);
        if (!is_gap && follows_gap && end > plain)
            *end++ = '_';
        if (!is_gap)
            *end++ = (char)tolower(letter);
        follows_gap = is_gap;
    }
    return plain;
}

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
