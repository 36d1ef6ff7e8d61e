#include "base/text.h"

#include <ctype.h>
#include <string.h>

bool text_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool text_ends_with(const char *text, const char *end)
{
    size_t length = strlen(text), end_length = strlen(end);
    return length >= end_length && strcmp(text + length - end_length, end) == 0;
}

size_t text_digit_count(const char *text)
{
    return strspn(text, "0123456789");
}

const char *text_number_end(const char *text)
{
    const char *end = text + text_digit_count(text);
    if (*end == '.')
        end += 1 + text_digit_count(end + 1);
    if (*end == 'e' || *end == 'E') {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        if (isdigit((unsigned char)*exponent))
            end = exponent + text_digit_count(exponent);
    }
    return end;
}

const char *text_item_end(const char *text, char separator)
{
    for (int depth = 0; *text && (*text != separator || depth > 0); text++)
        depth += (*text == '(') - (*text == ')');
    return text;
}

char *text_between(Arena *arena, const char *start, const char *end)
{
    return memcpy(arena_allocate(arena, end - start + 1, 1), start, end - start);
}

char *text_trimmed(Arena *arena, const char *start, const char *end)
{
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    return text_between(arena, start, end);
}

bool text_is_dash(const char *path)
{
    return strcmp(path, "-") == 0;
}

bool text_check_encoding(const char *start, size_t size, Error *error)
{
    bool has_mark = text_starts_with(start, "\xff\xfe") || text_starts_with(start, "\xfe\xff");
    bool is_padded = size >= 2 && !start[0] != !start[1];
    return !(has_mark || is_padded) || FAIL_INPUT(error, "the file is UTF-16; save it as UTF-8");
}

int text_character_length(const char *text)
{
    static const unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char first = *text;
    if (first < 0x80)
        return 1;
    if (first < 0xc0 || first >= 0xf8)
        return 0;
    int length = 2 + (first >= 0xe0) + (first >= 0xf0);
    unsigned code = first & (0x7fU >> length);
    for (int index = 1; index < length; index++) {
        if (!text_is_continuation(text[index]))
            return 0;
        code = code << 6 | (text[index] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

int text_xml_character_length(const char *text)
{
    bool is_forbidden =
        text_starts_with(text, "\xef\xbf\xbe") || text_starts_with(text, "\xef\xbf\xbf");
    return is_forbidden ? 0 : text_character_length(text);
}
