#include "scenario/syntax.h"

#include "base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool fail_at(const char *text, const char *place, const char *cause, Error *error)
{
    int line = 1, column = 1;
    for (; text < place; text++) {
        bool ends_line = *text == '\n' || (*text == '\r' && text[1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + ((*text & 0xc0) != 0x80);
    }
    return FAIL_INPUT(error, "line %d, column %d: %s", line, column, cause);
}

/* The last character before `place` that is not a space, or `text` itself. */
static const char *previous_mark(const char *text, const char *place)
{
    while (place > text && isspace((unsigned char)*--place))
        ;
    return place;
}

static const char *cause_of_mark(const char *place)
{
    static const char *const causes[][2] = {
        {"//", "JSON has no comments; use a \"description\" key"},
        {"/*", "JSON has no comments; use a \"description\" key"},
        {"#", "JSON has no comments; use a \"description\" key"},
        {"'", "JSON needs double quotes, not single ones"},
        {"\u201c", "JSON needs straight double quotes, not curly ones"},
        {"\u201d", "JSON needs straight double quotes, not curly ones"},
        {"\u2212", "that is a typographic minus; write -"},
        {"\u00a0", "that is a no-break space; write a plain one"},
        {"\\", "a backslash in a text must be doubled; a path can use / instead"},
        {".", "a number needs a digit before its point, as in 0.5"},
        {"True", "write true in lower case"},
        {"False", "write false in lower case"},
        {"=", "a key is followed by a colon"},
    };
    for (int index = 0; index < COUNT_OF(causes); index++)
        if (starts_with(place, causes[index][0]))
            return causes[index][1];
    return NULL;
}

static const char *cause_at(const char *text, const char *place)
{
    const char *previous = previous_mark(text, place);
    if (cause_of_mark(place))
        return cause_of_mark(place);
    if (!*place)
        return "the text ends too soon; a closing bracket or quote is missing";
    if (*previous == ',' && strchr("]}", *place))
        return "JSON allows no trailing comma before a closing bracket; remove it";
    if (*previous == ',' && previous > text && isdigit((unsigned char)previous[-1]) &&
        isdigit((unsigned char)*place))
        return "a decimal comma; write a decimal point, as in 0.5";
    if (strchr("{,", *previous) && isalpha((unsigned char)*place))
        return "a key or a formula needs double quotes";
    if (strchr("+*/^(-", *place) || isalpha((unsigned char)*place))
        return "a formula or a text needs double quotes, as in \"1/60\", and a number takes no "
               "unit";
    if (strchr("]}", *place))
        return "this bracket does not match, or a value is missing before it";
    return "not valid JSON; a comma or a colon may be missing, or be one too many";
}

/* Where cJSON wanted a key, it reports the byte after the one at fault. */
static const char *true_place(const char *text, const char *end, const char *place)
{
    place = place > end ? end : place;
    if (place - text < 2 || isspace((unsigned char)place[-1]) || strchr("\"[{,:", place[-1]))
        return place;
    return strchr("{,", *previous_mark(text, place - 1)) &&
                   !(isdigit((unsigned char)place[-1]) && *place == '/')
               ? place - 1
               : place;
}

/* cJSON would cut a text short there. */
static const char *find_escaped_nul(const char *text)
{
    for (; (text = strchr(text, '\\')) && text[1]; text += 2)
        if (starts_with(text, "\\u0000"))
            return text;
    return NULL;
}

static bool check_bytes(const char *text, size_t size, Error *error)
{
    if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff") ||
        (size >= 4 && !text[0] != !text[1] && !text[2] != !text[3]))
        return FAIL_INPUT(error, "the file is UTF-16; save it as UTF-8");
    if (strlen(text) < size)
        return fail_at(text, text + strlen(text), "a NUL byte; this is not a text file", error);
    if (!text[strspn(text, " \t\r\n")])
        return FAIL_INPUT(error, "it is empty; a scenario is a JSON object");
    const char *nul = find_escaped_nul(text);
    return !nul || fail_at(text, nul, "a text cannot hold \\u0000", error);
}

cJSON *syntax_parse(const char *text, size_t size, Error *error)
{
    const char *end = text + size, *place = NULL;
    text += starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    if (!check_bytes(text, end - text, error))
        return NULL;
    errno = 0;
    cJSON *tree = cJSON_ParseWithLengthOpts(text, end - text + 1, &place, true);
    if (tree)
        return tree;
    if (errno == ENOMEM)
        memory_exhausted();
    place = true_place(text, end, place);
    fail_at(text, place, cause_at(text, place), error);
    return NULL;
}
