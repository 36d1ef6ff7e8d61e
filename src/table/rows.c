/* libcsv pushes rows and cannot pause, so it is fed one line at a time. That also counts lines. */
#include "table/rows.h"

#include "base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum {
    CHUNK_SIZE = 64 << 10,
    LONGEST_FIELD = 1 << 20,
    LONGEST_ROW = 16 << 20,
    MOST_FIELDS = 16384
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

static void end_row(int terminator, void *context)
{
    (void)terminator;
    ((TextRows *)context)->is_complete = true;
}

void rows_start(TextRows *rows, RowSource source)
{
    *rows = (TextRows){.source = source, .next = source.start};
    int strictness = source.is_lenient ? 0 : CSV_STRICT | CSV_STRICT_FINI;
    csv_init(&rows->parser, strictness | CSV_APPEND_NULL | CSV_REPALL_NL);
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

/* Parses up to the next line end, or to the end of the text in hand. */
static bool feed_line(TextRows *rows, Error *error)
{
    const char *text = rows->source.text + rows->next.offset;
    size_t size = strcspn(text, "\r\n");
    char ending = text[size];
    if (!ending && rows->next.offset + size < rows->source.size)
        return FAIL_INPUT(error, "a NUL byte: this is not CSV text");
    rows->next.line += ending == '\r' || (ending == '\n' && (size || !rows->follows_return));
    rows->follows_return = ending == '\r';
    size += ending != '\0';
    rows->next.offset += size;
    if (csv_parse(&rows->parser, text, size, take_field, end_row, rows) == size)
        return true;
    if (csv_error(&rows->parser) != CSV_EPARSE)
        memory_exhausted();
    return FAIL_INPUT(error,
                      "field %d has a stray quote; put the whole field in quotes, and double "
                      "each quote inside it",
                      rows_width(rows) + 1);
}

ReadResult rows_next(TextRows *rows, Error *error)
{
    for (rows->count = 0; rows->count == 0;) {
        if (rows->has_ended)
            return READ_END;
        rows->start = rows->next;
        rows->fields.size = rows->offsets.size = 0;
        for (rows->is_complete = false; !rows->is_complete && !rows->has_ended;) {
            bool has_text = rows->next.offset < rows->source.size;
            if (!(has_text ? feed_line(rows, error) : refill(rows, error)) ||
                !check_limits(rows, error)) {
                error_prefix(error, "line %" PRId64, rows->start.line);
                return READ_FAILED;
            }
        }
    }
    return READ_ROW;
}

void rows_free(TextRows *rows)
{
    csv_free(&rows->parser);
    buffer_free(&rows->chunk);
    buffer_free(&rows->fields);
    buffer_free(&rows->offsets);
}
