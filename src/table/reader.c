#include "table/reader.h"

#include "base/arena.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/order.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "table/layout.h"
#include "table/spelling.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_SIZE = 256 << 10 };

/* The first two columns that have a name. */
typedef struct {
    int first, second;
} Namesakes;

typedef struct {
    Names names;
    LIST(Namesakes) columns; /* For each of the names. */
} HeaderIndex;

struct Reader {
    Arena arena;
    const char *name;
    FILE *owned_stream;
    Layout layout;
    TextRows rows;
    LIST(const char *) headings;
    HeaderIndex as_spelled, as_plain;
};

static void index_column(Arena *arena, HeaderIndex *index, const char *name, int column)
{
    index->names.arena = arena;
    int number = names_index(&index->names, name);
    if (number == index->columns.count)
        LIST_PUSH(arena, index->columns, (Namesakes){column, NO_COLUMN});
    else if (index->columns.items[number].second == NO_COLUMN)
        index->columns.items[number].second = column;
}

static bool require_text(const char *sample, size_t size, Error *error)
{
    if (!text_check_encoding(sample, size, error))
        return false;
    if (memchr(sample, '\0', size))
        return FAIL_INPUT(error, "the file has NUL bytes, so it is not text; if it is a "
                                 "spreadsheet or an archive, export or unpack it as CSV");
    return true;
}

static bool read_header(Reader *reader, FILE *stream, bool needs_numbers, Error *error)
{
    char *sample = arena_allocate(&reader->arena, SAMPLE_SIZE + 1, 1);
    size_t size = fread(sample, 1, SAMPLE_SIZE, stream);
    if (ferror(stream))
        return FAIL_INPUT(error, "cannot read: %s", strerror(errno));
    if (!require_text(sample, size, error))
        return false;
    for (; text_starts_with(sample, TEXT_BYTE_ORDER_MARK); size -= 3)
        sample += 3;
    if (!sample[strspn(sample, " \t\r\n")])
        return FAIL_INPUT(error, "the file is empty");

    Layout layout = reader->layout = layout_detect(sample, size, needs_numbers);
    RowStart start = layout.header.line ? layout.header : (RowStart){.line = 1};
    rows_start(&reader->rows, (RowSource){.text = sample,
                                          .size = size,
                                          .rest = stream,
                                          .start = start,
                                          .delimiter = layout.delimiter});
    if (rows_next(&reader->rows, error) == READ_FAILED)
        return false;
    if (!layout.header.line)
        return FAIL_INPUT(error, "there is no header; add a first row that names the columns");
    if (layout.stray_data_line)
        return FAIL_INPUT(error,
                          "line %" PRId64 " looks like data, but the first row of names is line "
                          "%" PRId64 "; put the names above all the data",
                          layout.stray_data_line, layout.header.line);
    reader->layout.header = reader->rows.start;
    for (int column = 0; column < reader->rows.count; column++) {
        Arena *arena = &reader->arena;
        const char *name = arena_text(arena, rows_field(&reader->rows, column));
        LIST_PUSH(arena, reader->headings, name);
        index_column(arena, &reader->as_spelled, name, column);
        index_column(arena, &reader->as_plain, spelling_plain_name(arena, name), column);
    }
    return true;
}

static Reader *open_stream(FILE *stream, const char *name, bool needs_numbers, Error *error)
{
    Reader *reader = memory_allocate(1, sizeof *reader);
    reader->name = arena_text(&reader->arena, name);
    if (read_header(reader, stream, needs_numbers, error))
        return reader;
    error_prefix(error, "%s", name);
    reader_close(reader);
    return NULL;
}

static Reader *open_path(const char *path, bool needs_numbers, Error *error)
{
    if (text_is_dash(path))
        return open_stream(stdin, "standard input", needs_numbers, error);
    FILE *stream = fopen(path, "r");
    if (!stream) {
        error_set(error, ERROR_INPUT, "%s: cannot read: %s", path, strerror(errno));
        return NULL;
    }
    Reader *reader = open_stream(stream, path, needs_numbers, error);
    if (reader)
        reader->owned_stream = stream;
    else
        fclose(stream);
    return reader;
}

Reader *reader_open(const char *path, Error *error)
{
    return open_path(path, false, error);
}

Reader *reader_open_numeric(const char *path, Error *error)
{
    return open_path(path, true, error);
}

Reader *reader_open_stream(FILE *stream, const char *name, Error *error)
{
    return open_stream(stream, name, false, error);
}

void reader_close(Reader *reader)
{
    if (!reader)
        return;
    if (reader->owned_stream)
        fclose(reader->owned_stream);
    rows_free(&reader->rows);
    arena_free(&reader->arena);
    free(reader);
}

const char *reader_name(const Reader *reader)
{
    return reader->name;
}

const char *reader_titles_note(Reader *reader)
{
    int count = reader->layout.title_count;
    if (!count)
        return NULL;
    return arena_format(&reader->arena,
                        "%d title row%s skipped in %s, above the header on line %" PRId64, count,
                        text_plural(count), reader->name, reader->layout.header.line);
}

int reader_column_count(const Reader *reader)
{
    return reader->headings.count;
}

const char *reader_column_name(const Reader *reader, int column)
{
    return reader->headings.items[column];
}

static bool find_in(const Reader *reader, const HeaderIndex *index, const char *name, int *column,
                    Error *error)
{
    int number = *name ? names_find(&index->names, name) : -1;
    Namesakes found = number < 0 ? (Namesakes){NO_COLUMN, NO_COLUMN} : index->columns.items[number];
    *column = found.first;
    return found.second == NO_COLUMN ||
           FAIL_INPUT(error, "%s: line %" PRId64 ": columns %d and %d are both \"%s\"; rename one",
                      reader->name, reader->layout.header.line, found.first + 1, found.second + 1,
                      name);
}

bool reader_find(Reader *reader, const char *name, int *column, Error *error)
{
    if (!find_in(reader, &reader->as_spelled, name, column, error))
        return false;
    return *column != NO_COLUMN ||
           find_in(reader, &reader->as_plain, spelling_plain_name(&reader->arena, name), column,
                   error);
}

bool reader_require(Reader *reader, const char *name, int *column, Error *error)
{
    if (!reader_find(reader, name, column, error))
        return false;
    if (*column != NO_COLUMN)
        return true;
    Suggestion suggestion = {.typed = name};
    Buffer known = {0};
    FOR_EACH (heading, reader->headings) {
        suggestion_offer(&suggestion, *heading);
        if (known.size < sizeof error->message / 4)
            buffer_format(&known, "%s\"%.60s\"", known.size ? ", " : "", *heading);
    }
    const char *advice = suggestion_text(&suggestion);
    if (reader->headings.count == 1 && strpbrk(reader->headings.items[0], " |"))
        advice = "; separate the fields with commas, tabs or semicolons";
    else if (!*advice && reader->layout.words_line > reader->layout.header.line)
        advice = "; if that is a title, remove it, as it is as wide as the data";
    else if (!*advice && reader->layout.header.line > 1)
        advice = "; if that is not the header, put the names directly above the numbers";
    error_set(error, ERROR_INPUT, "%s: no column \"%s\"; the header, on line %" PRId64 ", has %s%s",
              reader->name, name, reader->layout.header.line, known.bytes, advice);
    buffer_free(&known);
    return false;
}

/* In a row of the wrong width, no field can be trusted to lie under its name. Only notes at the
 * end of a row may be left off. */
static bool check_width(const Reader *reader, Error *error)
{
    const TextRows *rows = &reader->rows;
    int named = reader->headings.count, numeric = reader->layout.width_of_numbers;
    bool is_long = rows->count > named;
    if (!is_long && rows_width(rows) >= lesser_whole(numeric, named))
        return true;
    const char *advice =
        "keep an empty field for a missing value, and remove any notes below the header";
    if (is_long && reader->layout.delimiter == ',')
        advice = "with decimal commas, separate the fields with semicolons";
    else if (is_long)
        advice = "name every column in the header";
    return FAIL_INPUT(error,
                      "line %" PRId64 ": %d field%s under a header of %d (line %" PRId64 "); %s",
                      rows->start.line, rows_width(rows), text_plural(rows_width(rows)), named,
                      reader->layout.header.line, advice);
}

ReadResult reader_next(Reader *reader, Error *error)
{
    ReadResult result = rows_next(&reader->rows, error);
    if (result == READ_END || (result == READ_ROW && check_width(reader, error)))
        return result;
    error_prefix(error, "%s", reader->name);
    return READ_FAILED;
}

int64_t reader_line(const Reader *reader)
{
    return reader->rows.start.line;
}

const char *reader_text(const Reader *reader, int column)
{
    return rows_field(&reader->rows, column);
}

/* Puts the file, the current line and the column before an error's message. Returns false. */
static bool blame(const Reader *reader, int column, Error *error)
{
    return FAIL_AT(error, "%s: line %" PRId64 ", column \"%.60s\"", reader->name,
                   reader_line(reader), reader_column_name(reader, column));
}

/* "1,250" and "1.250" each have two readings, so they must follow the rest of the file. */
static bool check_mark(Layout *layout, const char *text, char mark, Error *error)
{
    if (!mark || mark == layout->decimal_mark)
        return true;
    if (layout->decimal_mark)
        return !spelling_could_group(text) ||
               FAIL_INPUT(error,
                          "\"%s\" is in doubt, as other numbers have a decimal %s; write "
                          "numbers without thousands separators",
                          text, mark == ',' ? "point" : "comma");
    if (mark == ',' && layout->delimiter != ';' && spelling_could_group(text))
        return FAIL_INPUT(error,
                          "\"%s\" could have a decimal comma or a thousands separator; "
                          "use a decimal point and no separator",
                          text);
    layout->decimal_mark = mark;
    return true;
}

bool reader_cell(Reader *reader, int column, Cell *cell, Error *error)
{
    const char *text = reader_text(reader, column);
    char mark;
    if (!spelling_number(text, &cell->number, &mark)) {
        *cell = (Cell){NAN, text};
        return true;
    }
    cell->text = NULL;
    return check_mark(&reader->layout, text, mark, error) || blame(reader, column, error);
}

bool reader_number(Reader *reader, int column, double *value, Error *error)
{
    Cell cell;
    if (!reader_cell(reader, column, &cell, error))
        return false;
    *value = cell.number;
    if (isfinite(cell.number))
        return true;
    const char *text = reader_text(reader, column);
    if (!*text)
        error_set(error, ERROR_INPUT, "the field is empty; fill it in or remove the row");
    else if (cell.text)
        error_set(error, ERROR_INPUT,
                  "\"%.60s\" is not a number; write one like -1234.5, without "
                  "units or thousands separators",
                  text);
    else
        error_set(error, ERROR_INPUT, "\"%.60s\" is not a finite number", text);
    return blame(reader, column, error);
}
