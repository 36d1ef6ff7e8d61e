/* cJSON says roughly where a text goes wrong, and never why. It also takes 1,05 in a list for two
 * numbers. So the text's grammar is walked here first, only to name the mistake. */
#include "scenario/value.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

enum { DEEPEST_NESTING = 100 };

static const char COMMENT[] = "JSON has no comments; use a \"description\" key";
static const char DECIMAL_COMMA[] = "a decimal comma; write a decimal point, as in 0.5";
static const char UNQUOTED[] =
    "a formula or a text needs double quotes, as in \"1/60\", and a number takes no unit";

typedef struct {
    const char *text, *next;
    Error *error;
} Walk;

typedef struct {
    int line, column;
} Position;

static Position position_of(const Walk *walk, const char *place)
{
    Position position = {1, 1};
    for (const char *text = walk->text; text < place; text++) {
        bool ends_line = *text == '\n' || (*text == '\r' && text[1] != '\n');
        position.line += ends_line;
        position.column = ends_line ? 1 : position.column + !text_is_continuation(*text);
    }
    return position;
}

static bool blame(const Walk *walk, const char *place)
{
    Position position = position_of(walk, place);
    return FAIL_AT(walk->error, "line %d, column %d", position.line, position.column);
}

static bool fail_at(const Walk *walk, const char *place, const char *cause)
{
    error_set(walk->error, ERROR_INPUT, "%s", cause);
    return blame(walk, place);
}

/* Some marks have one cause wherever they stand. Any other gets `cause`. */
static bool fail_here(const Walk *walk, const char *cause)
{
    static const char *const causes[][2] = {
        {"//", COMMENT},
        {"/*", COMMENT},
        {"#", COMMENT},
        {"'", "JSON needs double quotes, not single ones"},
        {"\u2018", "JSON needs straight double quotes, not curly ones"},
        {"\u201c", "JSON needs straight double quotes, not curly ones"},
        {"\u201d", "JSON needs straight double quotes, not curly ones"},
        {"\u201e", "JSON needs straight double quotes, not curly ones"},
        {"\u2212", "that is a typographic minus; write -"},
        {"\u2013", "that is a dash; write -"},
        {"\u00a0", "that is a no-break space; write a plain one"},
        {"\u200b", "there is an invisible character here; delete it"},
        {"\ufeff", "there is an invisible character here; delete it"},
        {"\\rtf", "the file is rich text; save it as plain text"},
        {"```", "that is a Markdown fence; delete the line"},
        {";", "JSON separates with commas, not semicolons"},
    };
    for (int index = 0; index < COUNT_OF(causes); index++)
        if (text_starts_with(walk->next, causes[index][0]))
            cause = causes[index][1];
    return fail_at(walk, walk->next, cause);
}

static char next_mark(Walk *walk)
{
    while (*walk->next && (unsigned char)*walk->next <= ' ')
        walk->next++;
    return *walk->next;
}

static bool walk_text(Walk *walk)
{
    const char *start = walk->next, *next = start + 1;
    for (; *(next += strcspn(next, "\"\\\r\n")) == '\\'; next += 2) {
        if (text_starts_with(next, "\\u0000")) /* cJSON would cut the text short there. */
            return fail_at(walk, next, "a text cannot hold \\u0000");
        bool is_code = next[1] == 'u' && strspn(next + 2, "0123456789abcdefABCDEF") >= 4;
        if (!is_code && (!next[1] || !strchr("\"\\/bfnrt", next[1])))
            return fail_at(walk, next,
                           "a backslash in a text must be doubled; a path can use / instead");
    }
    walk->next = next + 1;
    return *next == '"' || fail_at(walk, start, "this quote is not closed on its line");
}

static bool walk_number(Walk *walk)
{
    const char *start = walk->next, *digits = start + (*start == '-');
    if (*digits == '0' && text_digit_count(digits) > 1)
        return start[-1] == ',' && isdigit((unsigned char)start[-2])
                   ? fail_at(walk, start - 1, DECIMAL_COMMA)
                   : fail_at(walk, start, "a number cannot start with a needless 0");
    walk->next = text_number_end(digits);
    return (*walk->next != '.' && *walk->next != '_') ||
           fail_here(walk, "a number takes no separator between its thousands");
}

static bool walk_word(Walk *walk)
{
    static const char *const words[] = {"true", "false", "null"};
    const char *start = walk->next;
    size_t length = 0;
    while (isalpha((unsigned char)start[length]))
        length++;
    for (int index = 0; index < COUNT_OF(words); index++) {
        if (length != strlen(words[index]) || strncasecmp(start, words[index], length) != 0)
            continue;
        walk->next += length;
        return text_starts_with(start, words[index]) ||
               fail_at(walk, start, "write true and false in lower case");
    }
    if (text_starts_with(start, "NaN") || text_starts_with(start + (*start == '-'), "Infinity"))
        return fail_here(walk, "a number must be finite; for no limit, leave the key out");
    if (text_starts_with(start, "None"))
        return fail_here(walk, "JSON has no None; leave the key out");
    if (*start == '.' && isdigit((unsigned char)start[1]))
        return fail_here(walk, "a number needs a digit before its point, as in 0.5");
    if (*start == '+')
        return fail_here(walk, "a number takes no + before it");
    if (*start == '(')
        return fail_here(walk, "a vector goes in [ ], and a formula in double quotes");
    return fail_here(walk, strchr(",:]}", *start) ? "a value is missing here" : UNQUOTED);
}

static bool walk_key(Walk *walk)
{
    const char *start = walk->next;
    if (isdigit((unsigned char)*start) && start[-1] == ',' && isdigit((unsigned char)start[-2]))
        return fail_at(walk, start - 1, DECIMAL_COMMA);
    if (*start == '{')
        return fail_here(walk, "a key is missing before this {, or a } before the comma");
    if (*start == ',')
        return fail_here(walk, "this comma is one too many");
    if (isalpha((unsigned char)*start))
        return fail_here(walk, "a key needs double quotes");
    if (*start != '"')
        return fail_here(walk, "{ } holds \"key\": value pairs; a list or a vector goes in [ ]");
    if (!walk_text(walk))
        return false;
    if (next_mark(walk) != ':')
        return fail_here(walk, isalpha((unsigned char)*walk->next)
                                   ? "a closing quote is missing before this"
                                   : "a key is followed by a colon");
    walk->next++;
    return true;
}

/* After an item, there is neither a comma nor the bracket that matches `opening`. */
static bool fail_after_item(const Walk *walk, const char *opening, const char *item_end)
{
    char mark = *walk->next;
    if (!mark || mark == ']' || mark == '}') {
        Position position = position_of(walk, opening);
        error_set(walk->error, ERROR_INPUT, "the %c at line %d, column %d is not closed; add %c",
                  *opening, position.line, position.column, *opening == '[' ? ']' : '}');
        return blame(walk, walk->next);
    }
    if (mark == ':')
        return fail_here(walk, *opening == '[' ? "a key belongs in { }, not in [ ]; or a ] is "
                                                 "missing before this key"
                                               : "a value is missing before this key");
    bool is_negative = mark == '-' && walk->next > item_end && walk->next[1] != ' ';
    if (strchr("\"[{", mark) || isdigit((unsigned char)mark) || is_negative)
        return fail_at(walk, item_end, "a comma is missing here");
    return fail_here(walk, item_end[-1] == '"'
                               ? "a quote is missing before this, or is one too many"
                               : UNQUOTED);
}

static bool walk_value(Walk *walk, int depth);

static bool walk_items(Walk *walk, int depth)
{
    const char *opening = walk->next++, *comma = NULL;
    char closing = *opening == '[' ? ']' : '}';
    if (depth == DEEPEST_NESTING)
        return fail_at(walk, opening, "the brackets are nested too deeply");
    while (next_mark(walk) != closing) {
        if (!*walk->next)
            return fail_after_item(walk, opening, walk->next);
        if ((closing == '}' && !walk_key(walk)) || !walk_value(walk, depth + 1))
            return false;
        const char *item_end = walk->next;
        char mark = next_mark(walk);
        if (mark != ',' && mark != closing)
            return fail_after_item(walk, opening, item_end);
        comma = mark == ',' ? walk->next++ : NULL;
    }
    walk->next++;
    return !comma || fail_at(walk, comma,
                             "JSON allows no trailing comma before a closing bracket; remove it");
}

static bool walk_value(Walk *walk, int depth)
{
    char mark = next_mark(walk);
    if (mark == '{' || mark == '[')
        return walk_items(walk, depth);
    if (mark == '"')
        return walk_text(walk);
    const char *digits = walk->next + (mark == '-');
    if (isdigit((unsigned char)*digits))
        return walk_number(walk);
    if (*digits == '.')
        walk->next = digits;
    return walk_word(walk);
}

static bool walk_document(Walk *walk, size_t size)
{
    const char *text = walk->text;
    if (text_starts_with(text, "\xff\xfe") || text_starts_with(text, "\xfe\xff") ||
        (size >= 4 && !text[0] != !text[1] && !text[2] != !text[3]))
        return FAIL_INPUT(walk->error, "the file is UTF-16; save it as UTF-8");
    if (strlen(text) < size)
        return fail_at(walk, text + strlen(text), "a NUL byte; this is not a text file");
    if (!next_mark(walk))
        return FAIL_INPUT(walk->error, "it is empty; a scenario is a JSON object");
    if (*walk->next != '{')
        return fail_here(walk, "a scenario is a JSON object, which starts with {");
    if (!walk_items(walk, 0))
        return false;
    return !next_mark(walk) ||
           fail_here(walk, "there is more after the scenario's end; a } may be one too many");
}

cJSON *syntax_parse(const char *text, size_t size, Error *error)
{
    const char *end = text + size, *place = NULL;
    text += text_starts_with(text, TEXT_BYTE_ORDER_MARK) ? 3 : 0;
    Walk walk = {text, text, error};
    if (!walk_document(&walk, end - text))
        return NULL;
    errno = 0;
    cJSON *tree = cJSON_ParseWithLengthOpts(text, end - text + 1, &place, true);
    if (!tree && errno == ENOMEM)
        memory_exhausted();
    if (!tree)
        fail_at(&walk, place < end ? place : end,
                "half of a \\u pair, or a number with too many digits");
    return tree;
}
