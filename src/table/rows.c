/* libcsv pushes rows and cannot pause, so it is fed one line at a time. That also counts lines. */
#include "table/rows.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum {
    CHUNK_SIZE = 64 << 10,
    LONGEST_FIELD = 1 << 20,
    LONGEST_ROW = 16 << 20,
    MOST_FIELDS = 16384,
    TAB_STOP = 8
};

static void take_field(void *bytes, size_t size, void *context)
{
    TextRows *rows = context;
    const char *text = bytes;
    rows->has_long_field |= size > LONGEST_FIELD;
    /* libcsv trims only outside quotes. */
    for (; size && isspace((unsigned char)*text); size--)
        text++;
    while (size && isspace((unsigned char)text[size - 1]))
        size--;
    *(size_t *)buffer_reserve(&rows->offsets, sizeof(size_t)) = rows->fields.size;
    rows->offsets.size += sizeof(size_t);
    char *copy = buffer_reserve(&rows->fields, size + 1);
    memcpy(copy, text, size);
    copy[size] = '\0';
    rows->fields.size += size + 1;
    if (size)
        rows->count = rows_width(rows);
}

/* A unit in brackets, one space after a name, is part of that name. */
static bool continues_name(const TextRows *rows, const char *text, Stretch stretch)
{
    return rows->count && (*text == '(' || *text == '[') &&
           rows_stretch(rows, rows->count - 1).end + 1 == stretch.first &&
           isalpha((unsigned char)*rows_field(rows, rows->count - 1));
}

/* To libcsv every space ends a field, so the empty ones only count the way along the line. */
static void take_word(void *bytes, size_t size, void *context)
{
    TextRows *rows = context;
    const char *text = bytes;
    Stretch stretch = {rows->position, rows->position};
    for (size_t index = 0; index < size; index++)
        stretch.end += !text_is_continuation(text[index]);
    rows->position = stretch.end + 1;
    if (!size || !text[strspn(text, " \f\v")])
        return;
    if (continues_name(rows, text, stretch)) {
        rows->fields.bytes[rows->fields.size - 1] = ' ';
        buffer_append(&rows->fields, text, size + 1);
        ((Stretch *)rows->stretches.bytes)[rows->count - 1].end = stretch.end;
        return;
    }
    buffer_append(&rows->stretches, &stretch, sizeof stretch);
    take_field(bytes, size, context);
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    ((TextRows *)context)->is_complete = true;
}

static void set_lenience(TextRows *rows, bool is_lenient)
{
    int strictness = is_lenient ? 0 : CSV_STRICT | CSV_STRICT_FINI;
    csv_set_opts(&rows->parser, strictness | CSV_APPEND_NULL | CSV_REPALL_NL);
}

void rows_start(TextRows *rows, RowSource source)
{
    *rows = (TextRows){.source = source, .next = source.start};
    csv_init(&rows->parser, 0);
    set_lenience(rows, source.is_lenient);
    csv_set_delim(&rows->parser, source.delimiter);
    csv_set_blk_size(&rows->parser, CHUNK_SIZE);
}

static bool refill(TextRows *rows, Error *error)
{
    RowSource *source = &rows->source;
    char *chunk = buffer_reserve(&rows->chunk, CHUNK_SIZE + 1);
    source->size = source->rest ? fread(chunk, 1, CHUNK_SIZE, source->rest) : 0;
    source->text = chunk;
    chunk[source->size] = '\0';
    rows->next.offset = 0;
    if (source->rest && ferror(source->rest))
        return FAIL_INPUT(error, "cannot read: %s", strerror(errno));
    rows->has_ended = source->size == 0;
    return !rows->has_ended || csv_fini(&rows->parser, take_field, end_row, rows) == 0 ||
           FAIL_INPUT(error, "a quote is never closed");
}

static bool check_limits(TextRows *rows, Error *error)
{
    if (rows->has_long_field || csv_get_buffer_size(&rows->parser) > LONGEST_FIELD + 2 * CHUNK_SIZE)
        return FAIL_INPUT(error, "a field is over 1 MiB; is a closing quote missing?");
    /* A lenient reading must see a wide row, or another delimiter would be taken for the file's. */
    if (rows_width(rows) > MOST_FIELDS && !rows->source.is_lenient)
        return FAIL_INPUT(error, "a row has over %d fields", MOST_FIELDS);
    return rows->fields.size <= LONGEST_ROW || FAIL_INPUT(error, "a row is over 16 MiB");
}

/* Moves past the next line end, or to the end of the text in hand. */
static bool pass_line(TextRows *rows, Error *error)
{
    const char *text = rows->source.text + rows->next.offset;
    size_t size = strcspn(text, "\r\n");
    char ending = text[size];
    if (!ending && rows->next.offset + size < rows->source.size)
        return FAIL_INPUT(error, "a NUL byte: this is not CSV text");
    rows->next.line += ending == '\r' || (ending == '\n' && (size || !rows->follows_return));
    rows->follows_return = ending == '\r';
    rows->next.offset += size + (ending != '\0');
    return true;
}

static bool feed_line(TextRows *rows, Error *error)
{
    const char *text = rows->source.text + rows->next.offset;
    if (!pass_line(rows, error))
        return false;
    size_t size = rows->source.text + rows->next.offset - text;
    if (csv_parse(&rows->parser, text, size, take_field, end_row, rows) == size)
        return true;
    if (csv_error(&rows->parser) != CSV_EPARSE)
        memory_exhausted();
    return FAIL_INPUT(error,
                      "field %d has a stray quote; put the whole field in quotes, and double "
                      "each quote inside it",
                      rows_width(rows) + 1);
}

/* Copies the rest of the line to `rows->line`. Among spaces, a tab goes to the next tab stop. */
static bool gather_line(TextRows *rows, Error *error)
{
    Buffer *line = &rows->line;
    line->size = 0;
    for (bool is_whole = false; !is_whole && !rows->has_ended;) {
        const char *text = rows->source.text + rows->next.offset;
        if (!(rows->next.offset < rows->source.size ? pass_line(rows, error) : refill(rows, error)))
            return false;
        for (; rows->next.offset && *text && !is_whole; text++) {
            is_whole = *text == '\r' || *text == '\n';
            if (*text == '\t' && rows->source.delimiter == ' ')
                buffer_format(line, "%*s", (int)(TAB_STOP - line->size % TAB_STOP), "");
            else if (!is_whole)
                buffer_append(line, text, 1);
        }
        if (line->size > LONGEST_ROW)
            return FAIL_INPUT(error, "a row is over 16 MiB");
    }
    *buffer_reserve(line, 1) = '\0';
    return true;
}

static bool is_rule(const char *line)
{
    return !line[strspn(line, "-=+|,; \t")] && (strstr(line, "--") || strstr(line, "==="));
}

static bool is_marker(char letter)
{
    return letter == '#' || letter == ';';
}

/* A row that ends with its line, so that a quote in a comment cannot swallow the rows below. */
static bool read_line_alone(TextRows *rows, Error *error)
{
    if (!gather_line(rows, error))
        return false;
    const char *line = rows->line.bytes;
    bool has_spaces = rows->source.delimiter == ' ';
    rows->is_marked = is_marker(line[strspn(line, has_spaces ? " \t" : " ")]);
    rows->position = 0;
    if (is_rule(line))
        return true;
    set_lenience(rows, true);
    void (*take)(void *, size_t, void *) = has_spaces ? take_word : take_field;
    if (csv_parse(&rows->parser, line, rows->line.size, take, end_row, rows) != rows->line.size)
        memory_exhausted();
    csv_fini(&rows->parser, take, end_row, rows);
    set_lenience(rows, rows->source.is_lenient);
    return check_limits(rows, error);
}

static bool read_row(TextRows *rows, Error *error)
{
    if (rows->next.offset == rows->source.size && !refill(rows, error))
        return false;
    const char *text = rows->source.text + rows->next.offset;
    text += strspn(text, " ");
    bool may_be_rule = (*text == '-' && (text[1] == '-' || !text[1])) || *text == '=';
    if (rows->source.delimiter == ' ' || is_marker(*text) || may_be_rule)
        return read_line_alone(rows, error);
    for (rows->is_complete = false; !rows->is_complete && !rows->has_ended;) {
        bool has_text = rows->next.offset < rows->source.size;
        if (!(has_text ? feed_line(rows, error) : refill(rows, error)) ||
            !check_limits(rows, error))
            return false;
    }
    return true;
}

ReadResult rows_next(TextRows *rows, Error *error)
{
    for (rows->count = 0; rows->count == 0;) {
        if (rows->has_ended)
            return READ_END;
        rows->start = rows->next;
        rows->fields.size = rows->offsets.size = rows->stretches.size = 0;
        rows->is_marked = false;
        if (!read_row(rows, error)) {
            error_prefix(error, "line %" PRId64, rows->start.line);
            return READ_FAILED;
        }
    }
    return READ_ROW;
}

void rows_spread(TextRows *rows, const int *columns, int width)
{
    buffer_reserve(&rows->offsets, width * sizeof(size_t));
    rows->offsets.size = width * sizeof(size_t);
    size_t *offsets = (size_t *)rows->offsets.bytes, empty = rows->fields.size - 1;
    int field = rows->count - 1;
    rows->count = columns[field] + 1;
    for (int column = width - 1; column >= 0; column--)
        offsets[column] = field >= 0 && columns[field] == column ? offsets[field--] : empty;
}

void rows_free(TextRows *rows)
{
    csv_free(&rows->parser);
    buffer_free(&rows->chunk);
    buffer_free(&rows->line);
    buffer_free(&rows->stretches);
    buffer_free(&rows->fields);
    buffer_free(&rows->offsets);
}
