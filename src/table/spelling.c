#include "table/spelling.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <csv.h>
#include <ctype.h>
#include <stdio.h>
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
    static const char *const words[] = {"", "#N/A", "NaN", "-NaN", "null"};
    if (isdigit((unsigned char)text[*text == '-']))
        return false;
    for (int index = 0; index < COUNT_OF(words); index++)
        if (strcasecmp(text, words[index]) == 0)
            return true;
    return strcmp(text, "NA") == 0; /* "Na" is sodium. */
}

static bool is_unit_word(const char *word, size_t length)
{
    static const char known[] =
        " s ms us sec secs second seconds min h hr hour hours m mm cm km um meter "
        "meters metre metres in inch inches ft feet yd yards mi nmi gpm kg g mg lb lbs lbm oz gr "
        "slug n kn ns newton newtons lbf kgf pa hpa kpa mpa bar mb mbar psi psf atm inhg mmhg k c "
        "f "
        "degc degf degk kelvin celsius deg degree degrees rad radians mrad mil moa knot knots kt "
        "kts mph kph kmh fps mps rpm hz j kj w kw v mv l ml mach percent pct ppm cal unitless "
        "dimensionless nd volt volts amps joules watts grams kilograms pounds minutes pascals ";
    char padded[24];
    snprintf(padded, sizeof padded, " %.*s ", (int)length, word);
    return strstr(known, padded) != NULL;
}

bool spelling_is_unit(const char *text)
{
    static const char joints[] = "#; /*^.-_%()0123456789\xc2\xb0\xb2\xb3\xb5\xb7";
    char lower[64] = {0};
    if (*text == '(' || *text == '[')
        return true;
    if (!*text || isdigit((unsigned char)text[*text == '1' && text[1] == '/']) ||
        strlen(text) >= sizeof lower)
        return false;
    for (int index = 0; text[index]; index++)
        lower[index] = (char)tolower((unsigned char)text[index]);
    for (const char *word = lower; *(word += strspn(word, joints)); word += strcspn(word, joints))
        if (!is_unit_word(word, strcspn(word, joints)))
            return false;
    return true;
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

/* The length of a character that shows as nothing, or 0. `is_wide` says whether it leaves room. */
static int blank_length(const char *text, bool *is_wide)
{
    static const struct {
        const char *first, *last;
        bool is_wide;
    } blanks[] = {
        {"\xc2\xa0", "\xc2\xa0", true},          /* No-break space. */
        {"\xc2\xad", "\xc2\xad", false},         /* Soft hyphen. */
        {"\xe2\x80\x80", "\xe2\x80\x8a", true},  /* Typographers' spaces. */
        {"\xe2\x80\x8b", "\xe2\x80\x8f", false}, /* Zero-width spaces and joiners. */
        {"\xe2\x80\xaa", "\xe2\x80\xae", false}, /* NOLINT: marks of direction. */
        {"\xe2\x80\xaf", "\xe2\x80\xaf", true},  /* Narrow no-break space. */
        {"\xe2\x81\xa0", "\xe2\x81\xa4", false}, /* Word joiner and invisible operators. */
        {TEXT_BYTE_ORDER_MARK, TEXT_BYTE_ORDER_MARK, false},
    };
    for (int index = 0; (unsigned char)*text >= 0x80 && index < COUNT_OF(blanks); index++) {
        size_t length = strlen(blanks[index].first);
        *is_wide = blanks[index].is_wide;
        if (strncmp(text, blanks[index].first, length) >= 0 &&
            strncmp(text, blanks[index].last, length) <= 0)
            return (int)length;
    }
    return 0;
}

const char *spelling_visible_name(Arena *arena, const char *name)
{
    char *visible = arena_allocate(arena, strlen(name) + 1, 1), *end = visible;
    while (*name) {
        bool is_wide = false;
        int length = blank_length(name, &is_wide);
        if (!length)
            *end++ = *name++;
        else if (is_wide)
            *end++ = ' ';
        name += length;
    }
    return text_trimmed(arena, visible, end);
}

const char *spelling_plain_name(Arena *arena, const char *name)
{
    name = spelling_visible_name(arena, name);
    char *plain = arena_allocate(arena, strlen(name) + 1, 1), *end = plain;
    for (bool follows_gap = false; *name; name++) {
        unsigned char letter = *name;
        bool is_gap = isspace(letter) || ispunct(letter);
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
