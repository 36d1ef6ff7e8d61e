#include "formula/token.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

static bool is_letter(char letter)
{
    return isalpha((unsigned char)letter) || letter == '_';
}

static int symbol_length(const char *text)
{
    static const char *const pairs[] = {"<=", ">=", "==", "!=", "&&", "||", "**"};
    for (int index = 0; index < COUNT_OF(pairs); index++)
        if (text[0] == pairs[index][0] && text[1] == pairs[index][1])
            return 2;
    int length = 1;
    while (text_is_continuation(text[length]))
        length++;
    return length;
}

Token token_scan(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    if (!*text)
        return (Token){TOKEN_END, text, 0};
    if (isdigit((unsigned char)text[*text == '.']))
        return (Token){TOKEN_NUMBER, text, (int)(text_number_end(text) - text)};
    if (!is_letter(*text))
        return (Token){TOKEN_SYMBOL, text, symbol_length(text)};
    int length = 1;
    while (is_letter(text[length]) || isdigit((unsigned char)text[length]))
        length++;
    return (Token){TOKEN_NAME, text, length};
}

Token token_with_dots(Token name)
{
    for (const char *end = name.start + name.length;
         *end == '.' && (is_letter(end[1]) || isdigit((unsigned char)end[1]));) {
        for (end++; is_letter(*end) || isdigit((unsigned char)*end);)
            end++;
        name.length = (int)(end - name.start);
    }
    return name;
}

bool token_is(Token token, const char *text)
{
    return *token.start == *text && strncmp(token.start, text, token.length) == 0 &&
           !text[token.length];
}

const char *token_hint(Token token)
{
    static const char *const hints[][2] = {
        {"=", "; to compare, write =="},
        {"&", "; write &&"},
        {"and", "; write &&"},
        {"|", "; write ||, or abs() for a size"},
        {"or", "; write ||"},
        {"if", "; write condition ? a : b"},
        {",", "; write a decimal point, not a decimal comma"},
        {"\u2212", "; that is a typographic minus: write -"},
        {"\u2013", "; that is a dash: write -"},
        {"\u00a0", "; that is a no-break space: write a plain one"},
        {"\u00d7", "; write *"},
        {"\u00b7", "; write *"},
        {"\u00b2", "; write ^2"},
        {"\u00b0", "; write * deg"},
        {"\u03c0", "; write pi"},
    };
    for (int index = 0; index < COUNT_OF(hints); index++)
        if (token_is(token, hints[index][0]))
            return hints[index][1];
    if (token.kind == TOKEN_NAME || token.kind == TOKEN_NUMBER || token_is(token, "("))
        return "; a product needs *, and a number takes no unit";
    return "";
}
