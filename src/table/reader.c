#include "table/reader.h"

#include "base/arena.h"
#include "base/memory.h"
#include "base/order.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "table/alignment.h"
#include "table/headings.h"
#include "table/marks.h"
#include "table/notes.h"
#include "table/sample.h"
#include "table/spelling.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_SIZE = 256 << 10 };

struct Reader {
    Arena arena;
    const char *name;
    FILE *owned_stream;
    ReaderPurpose purpose;
    Layout layout;
    Alignment alignment;
    Marks marks;
    TextRows rows;
    Headings headings;
    RowStart notes;     /* Where the table ends in the sample. */
    bool has_rows;      /* Some have been handed out. */
    bool may_end_early; /* Spaces separate its fields, and its first row has only numbers. */
};

static bool require_text(const char *sample, size_t size, Error *error)
{
    if (!text_check_encoding(sample, size, error))
        return false;
    if (memchr(sample, '\0', size))
        return FAIL_INPUT(error, "the file has NUL bytes, so it is not text; if it is a "
                                 "spreadsheet or an archive, export or unpack it as CSV");
    return true;
}

static void take_names(Reader *reader, RowSource source)
{
    Layout *layout = &reader->layout;
    const TextRows *rows = &reader->rows;
    const char *first = rows_field(rows, 0);
    const char *unmarked = layout->kind == HEADER_COMMENTED ? first + strspn(first, "#;") : first;
    int skipped = layout->kind == HEADER_COMMENTED && !*unmarked && rows->count > 1 &&
                  (rows->count > layout->width || layout->delimiter == ' ');
    for (int column = skipped; column < rows->count; column++)
        headings_add(&reader->arena, &reader->headings,
                     column || !*unmarked ? rows_field(rows, column) : unmarked);
    layout->header = rows->start;
    source.size = reader->notes.offset;
    if (layout->delimiter == ' ')
        reader->alignment = alignment_measure(&reader->arena, source, skipped);
}

static bool has_namesake(Reader *reader, int column)
{
    const Headings *headings = &reader->headings;
    return headings_find(&reader->arena, headings, headings->names.items[column]).second >= 0;
}

/* A column goes by its number too where its name may not serve: the name is repeated, or comes
 * from a comment, which may be as wide as the data by chance. */
static void number_columns(Reader *reader)
{
    for (int column = 0; column < reader->layout.width; column++) {
        const char *name = arena_format(&reader->arena, "c%d", column + 1);
        if (reader->layout.kind == HEADER_NONE)
            headings_add(&reader->arena, &reader->headings, name);
        else if (column < reader->headings.names.count &&
                 (reader->layout.kind != HEADER_PLAIN || has_namesake(reader, column)))
            headings_add_alias(&reader->arena, &reader->headings, name, column);
    }
}

static bool start_rows(Reader *reader, RowSource source, Error *error)
{
    const Layout *layout = &reader->layout;
    reader->marks = (Marks){layout->delimiter, .mark = layout->decimal_mark};
    rows_start(&reader->rows, source);
    if (layout->kind != HEADER_NONE && rows_next(&reader->rows, error) == READ_FAILED)
        return false;
    if (layout->kind == HEADER_UNCLEAR)
        return FAIL_INPUT(error, "there is no header, and no first row that is surely data; put "
                                 "names that are not numbers directly above the numbers");
    if (layout->stray_data_line)
        return FAIL_INPUT(error,
                          "line %" PRId64 " looks like data, but the first row of names is line "
                          "%" PRId64 "; put the names above all the data",
                          layout->stray_data_line, layout->header.line);
    if (layout->kind != HEADER_NONE)
        take_names(reader, source);
    if (layout->names_comment.line && reader->purpose != FOR_COMPARING) {
        source.start = layout->names_comment;
        source.rest = NULL;
        headings_take_comment(&reader->arena, &reader->headings, source);
    }
    number_columns(reader);
    return reader->headings.names.count || FAIL_INPUT(error, "the file has no columns");
}

static bool read_header(Reader *reader, FILE *stream, Error *error)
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

    reader->notes = notes_find(sample, size);
    reader->layout =
        spelling_is_motor(reader->name)
            ? layout_of_motor(sample, size)
            : layout_detect(sample, reader->notes.offset, reader->purpose == FOR_NUMBERS);
    return start_rows(reader,
                      (RowSource){.text = sample,
                                  .size = size,
                                  .rest = stream,
                                  .start = reader->layout.header,
                                  .delimiter = reader->layout.delimiter},
                      error);
}

Reader *reader_open_stream(FILE *stream, const char *name, ReaderPurpose purpose, Error *error)
{
    Reader *reader = memory_allocate(1, sizeof *reader);
    reader->name = arena_text(&reader->arena, name);
    reader->purpose = purpose;
    if (read_header(reader, stream, error))
        return reader;
    error_prefix(error, "%s", name);
    reader_close(reader);
    return NULL;
}

Reader *reader_open(const char *path, ReaderPurpose purpose, Error *error)
{
    if (text_is_dash(path))
        return reader_open_stream(stdin, "standard input", purpose, error);
    FILE *stream = fopen(path, "r");
    if (!stream) {
        error_set(error, ERROR_INPUT, "%s: cannot read: %s", path, strerror(errno));
        return NULL;
    }
    Reader *reader = reader_open_stream(stream, path, purpose, error);
    if (reader)
        reader->owned_stream = stream;
    else
        fclose(stream);
    return reader;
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

bool reader_has_header(const Reader *reader)
{
    return reader->layout.kind != HEADER_NONE;
}

int64_t reader_header_line(const Reader *reader)
{
    return reader->layout.header.line;
}

int reader_column_count(const Reader *reader)
{
    return reader->headings.names.count;
}

const char *reader_column_name(const Reader *reader, int column)
{
    return reader->headings.names.items[column];
}

bool reader_find(Reader *reader, const char *name, int *column, Error *error)
{
    Namesakes found = headings_find(&reader->arena, &reader->headings, name);
    *column = found.first < 0 ? NO_COLUMN : found.first;
    return found.second < 0 ||
           FAIL_INPUT(error,
                      "%s: line %" PRId64
                      ": columns %d and %d are both \"%s\"; rename one, or ask for c%d or c%d",
                      reader->name, reader->layout.header.line, found.first + 1, found.second + 1,
                      name, found.first + 1, found.second + 1);
}

bool reader_require(Reader *reader, const char *name, int *column, Error *error)
{
    if (!reader_find(reader, name, column, error))
        return false;
    if (*column != NO_COLUMN)
        return true;
    Suggestion suggestion = {.typed = name};
    Buffer known = {0};
    FOR_EACH (heading, reader->headings.names) {
        suggestion_offer(&suggestion, *heading);
        if (known.size < sizeof error->message / 4)
            buffer_format(&known, "%s\"%.60s\"", known.size ? ", " : "", *heading);
    }
    const char *advice = suggestion_text(&suggestion);
    if (reader->headings.names.count == 1 && strpbrk(reader->headings.names.items[0], " |"))
        advice = "; separate the fields with commas, tabs or semicolons";
    else if (reader->layout.kind == HEADER_NONE)
        advice = "";
    else if (!*advice && reader->layout.words_line > reader->layout.header.line)
        advice = "; if that is a title, remove it, as it is as wide as the data";
    else if (!*advice && reader->layout.header.line > 1)
        advice = "; if that is not the header, put the names directly above the numbers, or "
                 "above units in brackets";
    const char *source = reader->layout.kind == HEADER_NONE
                             ? "there is no header, so the columns are"
                             : arena_format(&reader->arena, "the header, on line %" PRId64 ", has",
                                            reader->layout.header.line);
    error_set(error, ERROR_INPUT, "%s: no column \"%s\"; %s %s%s", reader->name, name, source,
              known.bytes, advice);
    buffer_free(&known);
    return false;
}

/* In a row of the wrong width, no field can be trusted to lie under its name. Only notes at the
 * end of a row may be left off. */
static bool check_width(Reader *reader, Error *error)
{
    TextRows *rows = &reader->rows;
    const Layout *layout = &reader->layout;
    int named = reader->headings.names.count;
    bool is_long = rows->count > named, is_spaced = layout->delimiter == ' ';
    int least = is_spaced ? named : (int)lesser_whole(layout->width_of_numbers, named);
    if (!is_long &&
        (rows_width(rows) >= least || (is_spaced && alignment_place(&reader->alignment, rows))))
        return true;
    const char *advice = "keep an empty field for a missing value, and start a note with #";
    if (spelling_is_motor(reader->name))
        advice = "a motor's file has one motor, with a time and a thrust on each line";
    else if (is_long && layout->delimiter == ',')
        advice = "with decimal commas, separate the fields with semicolons";
    else if (is_long)
        advice = "name every column in the header";
    else if (is_spaced)
        advice = "write NA for a missing value, or line the columns up under their names";
    return FAIL_INPUT(error, "line %" PRId64 ": %d field%s under %s of %d (line %" PRId64 "); %s",
                      rows->start.line, rows_width(rows), text_plural(rows_width(rows)),
                      layout->kind == HEADER_NONE ? "a table" : "a header", named,
                      layout->header.line, advice);
}

static bool is_skipped(const Reader *reader)
{
    return layout_is_comment(&reader->layout, &reader->rows) ||
           (reader->purpose != FOR_COMPARING && reader_line(reader) == reader->layout.units_line);
}

/* A row of words that fits the table is data, unless the sample shows that notes start there. */
static bool is_at_notes(Reader *reader)
{
    TextRows *rows = &reader->rows;
    if (!reader->has_rows && reader_line(reader) != reader->layout.units_line) {
        reader->has_rows = true;
        reader->may_end_early = reader->layout.delimiter == ' ' &&
                                !spelling_is_motor(reader->name) && !shape_of(rows).word_bits;
    }
    if (!reader->may_end_early || !isalpha((unsigned char)*rows_field(rows, 0)) ||
        !notes_may_begin(rows))
        return false;
    Error ignored;
    return reader_line(reader) == reader->notes.line || !check_width(reader, &ignored);
}

ReadResult reader_next(Reader *reader, Error *error)
{
    ReadResult result;
    do
        result = rows_next(&reader->rows, error);
    while (result == READ_ROW && is_skipped(reader));
    if (result == READ_ROW && is_at_notes(reader))
        result = notes_skip(&reader->rows, error) ? READ_END : READ_FAILED;
    if (result != READ_FAILED && (result == READ_END || check_width(reader, error)) &&
        marks_follow(&reader->marks, &reader->rows, result == READ_END, error))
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

bool reader_cell(Reader *reader, int column, Cell *cell, Error *error)
{
    const char *text = reader_text(reader, column);
    char mark;
    if (!spelling_number(text, &cell->number, &mark) ||
        (isnan(cell->number) && reader->purpose != FOR_COMPARING)) {
        *cell = (Cell){NAN, spelling_is_gap(text) ? "" : text};
        return true;
    }
    cell->text = NULL;
    return marks_check(&reader->marks, text, mark, reader_line(reader), error) ||
           blame(reader, column, error);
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
    else if (cell.text && !*cell.text)
        error_set(error, ERROR_INPUT, "\"%s\" is a gap; fill it in or remove the row", text);
    else if (cell.text)
        error_set(error, ERROR_INPUT,
                  "\"%.60s\" is not a number; write one like -1234.5, without "
                  "units or thousands separators",
                  text);
    else
        error_set(error, ERROR_INPUT, "\"%.60s\" is not a finite number", text);
    return blame(reader, column, error);
}
