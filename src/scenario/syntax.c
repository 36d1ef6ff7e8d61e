/* cJSON parses the text. It says where it stopped and never why, and it misreads a few slips: it
 * takes 1,05 in a list for two numbers, and cuts "C:\users" short. So the tokens that it accepted
 * are checked for those, and the token at which it stopped gets a hint. */
#include "base/memory.h"
#include "base/text.h"
#include "scenario/value.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

enum { DEEPEST_NESTING = 100 };

static const char COMMENT[] = "JSON has no comments; use a \"description\" key";
static const char DECIMAL_COMMA[] = "a decimal comma; write a decimal point, as in 0.5";
static const char BARE_POINT[] = "a number needs a digit before its point, as in 0.5";
static const char UNQUOTED[] =
    "a formula or a text needs double quotes, as in \"1/60\", and a number takes no unit";

typedef enum { AT_VALUE, AT_KEY, AT_COLON, AT_SEPARATOR } Expected;

typedef struct {
    const char *text;
    const char *next, *last_end; /* The next token's start, and the end of the one before. */
    Expected expected;
    const char *open[DEEPEST_NESTING]; /* The brackets around it, outermost first. */
    int depth;
    Error *error;
} Tokens;

typedef struct {
    int line, column;
} Position;

static Position position_of(const Tokens *tokens, const char *place)
{
    Position position = {1, 1};
    for (const char *text = tokens->text; text < place; text++) {
        bool ends_line = *text == '\n' || (*text == '\r' && text[1] != '\n');
        position.line += ends_line;
        position.column = ends_line ? 1 : position.column + !text_is_continuation(*text);
    }
    return position;
}

static bool blame(const Tokens *tokens, const char *place)
{
    Position position = position_of(tokens, place);
    return FAIL_AT(tokens->error, "line %d, column %d", position.line, position.column);
}

static bool fail_at(const Tokens *tokens, const char *place, const char *cause)
{
    error_set(tokens->error, ERROR_INPUT, "%s", cause);
    return blame(tokens, place);
}

/* Some marks have one cause wherever they stand. Any other gets `cause`. */
static bool fail_here(const Tokens *tokens, const char *cause)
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
        if (text_starts_with(tokens->next, causes[index][0]))
            cause = causes[index][1];
    return fail_at(tokens, tokens->next, cause);
}

static void move_past(Tokens *tokens, const char *end)
{
    tokens->next = tokens->last_end = end;
    while (*tokens->next && (unsigned char)*tokens->next <= ' ')
        tokens->next++;
}

static bool follows_decimal_comma(const char *digit)
{
    return isdigit((unsigned char)*digit) && digit[-1] == ',' && isdigit((unsigned char)digit[-2]);
}

static bool check_text(Tokens *tokens)
{
    const char *start = tokens->next, *next = start + 1;
    for (; *(next += strcspn(next, "\"\\\r\n")) == '\\'; next += 2) {
        if (text_starts_with(next, "\\u0000"))
            return fail_at(tokens, next, "a text cannot hold \\u0000");
        bool is_code = next[1] == 'u' && strspn(next + 2, "0123456789abcdefABCDEF") >= 4;
        if (!is_code && (!next[1] || !strchr("\"\\/bfnrt", next[1])))
            return fail_at(tokens, next,
                           "a backslash in a text must be doubled; a path can use / instead");
    }
    if (*next != '"')
        return fail_at(tokens, start, "this quote is not closed on its line");
    move_past(tokens, next + 1);
    return true;
}

static bool check_number(Tokens *tokens)
{
    const char *start = tokens->next, *digits = start + (*start == '-');
    if (*digits == '.')
        return fail_at(tokens, digits, BARE_POINT);
    if (*digits == '0' && text_digit_count(digits) > 1)
        return follows_decimal_comma(start)
                   ? fail_at(tokens, start - 1, DECIMAL_COMMA)
                   : fail_at(tokens, start, "a number cannot start with a needless 0");
    const char *end = text_number_end(digits);
    move_past(tokens, end);
    return (*end != '.' && *end != '_') ||
           fail_here(tokens, "a number takes no separator between its thousands");
}

/* Moves past a token that cJSON has accepted, so its place in the grammar needs no check. */
static bool check_token(Tokens *tokens)
{
    const char *start = tokens->next;
    char mark = *start;
    if (mark == '{' || mark == '[') {
        if (tokens->depth == DEEPEST_NESTING)
            return fail_at(tokens, start, "the brackets are nested too deeply");
        tokens->open[tokens->depth++] = start;
    }
    assert(tokens->depth > 0);
    if (mark == '{' || mark == '[' || mark == ',')
        tokens->expected = *tokens->open[tokens->depth - 1] == '{' ? AT_KEY : AT_VALUE;
    else if (mark == ':')
        tokens->expected = AT_VALUE;
    else
        tokens->expected = tokens->expected == AT_KEY && mark == '"' ? AT_COLON : AT_SEPARATOR;
    tokens->depth -= mark == '}' || mark == ']';
    if (mark == '"')
        return check_text(tokens);
    if (mark == '-' || isdigit((unsigned char)mark))
        return check_number(tokens);
    move_past(tokens, start + (mark == 'f'          ? strlen("false")
                               : strchr("tn", mark) ? strlen("true")
                                                    : 1));
    return true;
}

static bool is_word(const char *text, const char *word)
{
    return strncasecmp(text, word, strlen(word)) == 0 &&
           !isalpha((unsigned char)text[strlen(word)]);
}

static bool hint_at_value(const Tokens *tokens)
{
    const char *start = tokens->next;
    if (is_word(start, "true") || is_word(start, "false") || is_word(start, "null"))
        return fail_here(tokens, "write true and false in lower case");
    if (text_starts_with(start, "NaN") || text_starts_with(start + (*start == '-'), "Infinity"))
        return fail_here(tokens, "a number must be finite; for no limit, leave the key out");
    if (text_starts_with(start, "None"))
        return fail_here(tokens, "JSON has no None; leave the key out");
    if (*start == '.' && isdigit((unsigned char)start[1]))
        return fail_here(tokens, BARE_POINT);
    if (*start == '+')
        return fail_here(tokens, "a number takes no + before it");
    if (*start == '(')
        return fail_here(tokens, "a vector goes in [ ], and a formula in double quotes");
    return fail_here(tokens, strchr(",:]}", *start) ? "a value is missing here" : UNQUOTED);
}

static bool hint_at_key(const Tokens *tokens)
{
    const char *start = tokens->next;
    if (follows_decimal_comma(start))
        return fail_at(tokens, start - 1, DECIMAL_COMMA);
    if (*start == '{')
        return fail_here(tokens, "a key is missing before this {, or a } before the comma");
    if (*start == ',')
        return fail_here(tokens, "this comma is one too many");
    return fail_here(tokens,
                     isalpha((unsigned char)*start)
                         ? "a key needs double quotes"
                         : "{ } holds \"key\": value pairs; a list or a vector goes in [ ]");
}

static bool hint_at_separator(const Tokens *tokens, const char *opening)
{
    const char *next = tokens->next, *item_end = tokens->last_end;
    if (!*next || *next == ']' || *next == '}') {
        Position position = position_of(tokens, opening);
        error_set(tokens->error, ERROR_INPUT, "the %c at line %d, column %d is not closed; add %c",
                  *opening, position.line, position.column, *opening == '[' ? ']' : '}');
        return blame(tokens, next);
    }
    if (*next == ':')
        return fail_here(tokens, *opening == '[' ? "a key belongs in { }, not in [ ]; or a ] is "
                                                   "missing before this key"
                                                 : "a value is missing before this key");
    bool is_negative = *next == '-' && next > item_end && next[1] != ' ';
    if (strchr("\"[{", *next) || isdigit((unsigned char)*next) || is_negative)
        return fail_at(tokens, item_end, "a comma is missing here");
    return fail_here(tokens, item_end[-1] == '"'
                                 ? "a quote is missing before this, or is one too many"
                                 : UNQUOTED);
}

/* Says why cJSON stopped at the next token. Always false. */
static bool hint(const Tokens *tokens)
{
    if (!tokens->depth)
        return fail_here(tokens, "there is more after the scenario's end; a } may be one too many");
    const char *opening = tokens->open[tokens->depth - 1];
    char mark = *tokens->next, last = tokens->last_end[-1];
    if (last == ',' && mark == (*opening == '[' ? ']' : '}'))
        return fail_at(tokens, tokens->last_end - 1,
                       "JSON allows no trailing comma before a closing bracket; remove it");
    if (tokens->expected == AT_COLON)
        return fail_here(tokens, isalpha((unsigned char)mark)
                                     ? "a closing quote is missing before this"
                                     : "a key is followed by a colon");
    if (tokens->expected == AT_SEPARATOR || (!mark && last != ':'))
        return hint_at_separator(tokens, opening);
    return tokens->expected == AT_KEY ? hint_at_key(tokens) : hint_at_value(tokens);
}

/* Where a key should be, cJSON blames the byte after the one that is not a quote. */
static bool lacks_key(const Tokens *tokens)
{
    bool is_empty_object = *tokens->next == '}' && tokens->last_end[-1] == '{';
    return tokens->expected == AT_KEY && *tokens->next != '"' && !is_empty_object;
}

/* Checks the tokens before `stop`, which is how far cJSON came. */
static bool check_tokens(Tokens *tokens, const char *stop)
{
    while (tokens->next < stop && !lacks_key(tokens))
        if (!check_token(tokens))
            return false;
    return tokens->last_end <= stop ||
           fail_at(tokens, stop, "half of a \\u pair, or a number with too many digits");
}

static bool check_start(Tokens *tokens, size_t size)
{
    const char *text = tokens->text;
    if (!text_check_encoding(text, size, tokens->error))
        return false;
    if (strlen(text) < size)
        return fail_at(tokens, text + strlen(text), "a NUL byte; this is not a text file");
    move_past(tokens, text);
    if (!*tokens->next)
        return FAIL_INPUT(tokens->error, "it is empty; a scenario is a JSON object");
    return *tokens->next == '{' ||
           fail_here(tokens, "a scenario is a JSON object, which starts with {");
}

cJSON *syntax_parse(const char *text, size_t size, Error *error)
{
    assert(text[size] == '\0');
    const char *end = text + size, *stop = end;
    text += text_starts_with(text, TEXT_BYTE_ORDER_MARK) ? 3 : 0;
    Tokens tokens = {.text = text, .error = error};
    if (!check_start(&tokens, end - text))
        return NULL;
    errno = 0;
    cJSON *tree = cJSON_ParseWithLengthOpts(text, end - text + 1, &stop, true);
    if (!tree && errno == ENOMEM)
        memory_exhausted();
    if (check_tokens(&tokens, stop < end ? stop : end) && (tree || hint(&tokens)))
        return tree;
    cJSON_Delete(tree);
    return NULL;
}
